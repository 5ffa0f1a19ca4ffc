//! Speech recognition: a source of sound, cut at its pauses, and a model that writes it down.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use dayshift_api::Result;

use crate::audio::RATE;
use crate::audio::segment::{FRAME, Segment, Segmenter};
use crate::services::{Attention, Focus, Heard, SpeechRecognition, Utterance};

/// The frames to wait for someone to start speaking: eight seconds.
const SILENCE_TIMEOUT: usize = 500;

/// Where sound comes from.
pub(crate) trait Source {
    /// What comes next. It may be no samples at all.
    fn read(&mut self) -> Result<Chunk>;

    /// Stops until the next read, and tells whether that leaves a gap in the sound.
    fn close(&mut self) -> bool;
}

pub(crate) enum Chunk {
    /// Samples at [`RATE`].
    Sound(Vec<f32>),
    /// The end of one recording.
    Break,
    End,
}

/// Writes speech down.
pub(crate) trait Transcriber {
    /// The words in samples at [`RATE`], unless they seem to be no words at all.
    fn transcribe(&mut self, samples: &[f32]) -> Result<Option<String>>;
}

pub(crate) struct Recognizer {
    source: Box<dyn Source>,
    transcriber: Result<Box<dyn Transcriber>>,
    segmenter: Segmenter,
    waiting: VecDeque<f32>,
    /// Whether the recording so far has had an outcome. One with no speech must have one too.
    has_outcome: bool,
}

impl Recognizer {
    /// If there is no transcriber, listening fails with the reason.
    pub(crate) fn new(source: Box<dyn Source>, transcriber: Result<Box<dyn Transcriber>>) -> Self {
        Self {
            source,
            transcriber,
            segmenter: Segmenter::default(),
            waiting: VecDeque::new(),
            has_outcome: false,
        }
    }

    fn transcriber(&mut self) -> Result<&mut Box<dyn Transcriber>> {
        self.transcriber.as_mut().map_err(|error| error.clone())
    }

    fn recognise(&mut self, segment: Option<Segment>) -> Result<Heard> {
        let samples = match segment {
            None => return Ok(Heard::Nothing),
            Some(Segment::TooLong) => return Ok(Heard::TooLong),
            Some(Segment::Speech(samples)) => samples,
        };
        let length = Duration::from_secs_f64(samples.len() as f64 / f64::from(RATE));
        let ended = Instant::now();
        let text = self.transcriber()?.transcribe(&samples)?;
        Ok(text.map_or(Heard::Nothing, |text| Heard::Words(Utterance { text, length, ended })))
    }
}

impl SpeechRecognition for Recognizer {
    fn listen(&mut self, attention: Attention, focus: &dyn Focus) -> Result<Heard> {
        self.transcriber()?;
        let mut waited = 0;
        while !focus.is_lost() {
            while self.waiting.len() >= FRAME {
                let frame: Vec<f32> = self.waiting.drain(..FRAME).collect();
                let segment = self.segmenter.push(&frame);
                waited += 1;
                if segment.is_some() || (waited > SILENCE_TIMEOUT && !self.segmenter.is_in_speech())
                {
                    self.has_outcome = true;
                    return self.recognise(segment);
                }
            }
            match self.source.read()? {
                Chunk::Sound(samples) => self.waiting.extend(samples),
                Chunk::End => return Ok(Heard::End),
                Chunk::Break => {
                    let segment = std::mem::take(&mut self.segmenter).finish();
                    self.waiting.clear();
                    if !std::mem::take(&mut self.has_outcome) || segment.is_some() {
                        return self.recognise(segment);
                    }
                    waited = 0;
                }
            }
        }
        let segment = self.segmenter.finish().filter(|_| attention == Attention::Full);
        self.stop();
        self.recognise(segment)
    }

    fn stop(&mut self) {
        if self.source.close() {
            self.segmenter = Segmenter::default();
            self.waiting.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::platform::wav;

    /// Its pieces, and whether it is a microphone.
    struct Script(VecDeque<Chunk>, bool);

    impl Source for Script {
        fn read(&mut self) -> Result<Chunk> {
            Ok(self.0.pop_front().unwrap_or(Chunk::End))
        }

        fn close(&mut self) -> bool {
            self.1
        }
    }

    struct Gullible;

    impl Transcriber for Gullible {
        fn transcribe(&mut self, _: &[f32]) -> Result<Option<String>> {
            Ok(Some("yes".into()))
        }
    }

    /// Focus that is lost after so many looks.
    impl Focus for Cell<usize> {
        fn is_lost(&self) -> bool {
            self.replace(self.get().saturating_sub(1)) == 0
        }
    }

    fn word() -> Vec<f32> {
        wav::read(include_bytes!("../../../../tests/voice/clips/yes.wav")).unwrap().samples
    }

    fn silence(seconds: usize) -> Vec<f32> {
        vec![0.0; seconds * RATE as usize]
    }

    fn recognizer(recordings: Vec<Vec<f32>>, is_live: bool) -> Recognizer {
        let pieces = recordings.into_iter().flat_map(|sound| [Chunk::Sound(sound), Chunk::Break]);
        Recognizer::new(Box::new(Script(pieces.collect(), is_live)), Ok(Box::new(Gullible)))
    }

    /// Whether each outcome was words, resting between them as for a reply.
    fn outcomes(mut recognizer: Recognizer) -> Vec<bool> {
        let next = || {
            let heard = recognizer.listen(Attention::Full, &false).unwrap();
            recognizer.stop();
            (!matches!(heard, Heard::End)).then_some(matches!(heard, Heard::Words(_)))
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn each_utterance_and_each_silent_recording_has_one_outcome() {
        let two = [word(), silence(2), word(), silence(2)].concat();
        let recordings = vec![two, silence(1), word(), vec![], [silence(9), word()].concat()];
        let expected = [true, true, false, true, false, false, true];
        assert_eq!(outcomes(recognizer(recordings, false)), expected);
    }

    #[test]
    fn what_a_microphone_caught_before_a_reply_is_forgotten() {
        assert_eq!(outcomes(recognizer(vec![[word(), silence(2), word()].concat()], true)), [true]);
    }

    #[test]
    fn speech_that_is_cut_short_counts_only_if_it_was_asked_for() {
        for (attention, counts) in [(Attention::Full, true), (Attention::Background, false)] {
            let source = Script([Chunk::Sound(word()), Chunk::Sound(vec![])].into(), true);
            let mut recognizer = Recognizer::new(Box::new(source), Ok(Box::new(Gullible)));
            let heard = recognizer.listen(attention, &Cell::new(2)).unwrap();
            assert_eq!(matches!(heard, Heard::Words(_)), counts);
        }
    }
}
