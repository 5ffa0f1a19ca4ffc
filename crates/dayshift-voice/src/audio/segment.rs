//! Finding where speech starts and stops.

use earshot::Detector;

use super::RATE;
use crate::services::LONGEST_COMMAND_SECONDS;

/// The samples that the detector judges at a time: 16 ms.
pub(crate) const FRAME: usize = 256;
/// The pause that ends a command, in frames: a second.
const PAUSE: usize = 62;
/// The frames kept on each side, since words start and end too softly to detect.
const MARGIN: usize = 25;
/// The fewest frames in a row that can be a word. A click or a knock is shorter.
const SHORTEST: usize = 8;
const VOICE_SCORE: f32 = 0.5;

/// Sound that held a voice.
#[derive(Debug, PartialEq)]
pub(crate) enum Segment {
    Speech(Vec<f32>),
    TooLong,
}

/// Cuts a stream at its pauses.
#[derive(Default)]
pub(crate) struct Segmenter {
    detector: Box<Detector>,
    samples: Vec<f32>,
    /// The frames of voice in a row.
    run: usize,
    /// The frames since the last voice, once speech has started.
    quiet: Option<usize>,
    too_long: bool,
}

impl Segmenter {
    /// Takes [`FRAME`] samples at [`RATE`], and gives the speech that they end.
    pub(crate) fn push(&mut self, frame: &[f32]) -> Option<Segment> {
        let is_voice = self.detector.predict_f32(frame) > VOICE_SCORE;
        self.step(frame, is_voice)
    }

    fn step(&mut self, frame: &[f32], is_voice: bool) -> Option<Segment> {
        self.samples.extend(frame);
        self.run = if is_voice { self.run + 1 } else { 0 };
        self.quiet = match self.quiet {
            None => (self.run >= SHORTEST).then_some(0),
            Some(quiet) => Some(if is_voice { 0 } else { quiet + 1 }),
        };
        match self.quiet {
            None => {
                let stale = self.samples.len().saturating_sub((MARGIN + self.run) * FRAME);
                self.samples.drain(..stale);
            }
            Some(PAUSE) => return self.finish(),
            Some(0) if self.samples.len() > LONGEST_COMMAND_SECONDS * RATE as usize => {
                self.too_long = true;
                self.samples.clear();
            }
            Some(_) => {}
        }
        None
    }

    pub(crate) fn is_in_speech(&self) -> bool {
        self.quiet.is_some()
    }

    /// Gives the speech so far, if any.
    pub(crate) fn finish(&mut self) -> Option<Segment> {
        let mut samples = std::mem::take(&mut self.samples);
        self.run = 0;
        let spare = self.quiet.take()?.saturating_sub(MARGIN) * FRAME;
        samples.truncate(samples.len() - spare);
        if std::mem::take(&mut self.too_long) {
            return Some(Segment::TooLong);
        }
        Some(Segment::Speech(samples))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames in each segment, given runs of quiet and of voice by turns.
    fn cut(runs: &[usize]) -> Vec<Option<usize>> {
        let mut segmenter = Segmenter::default();
        let mut segments = Vec::new();
        for (index, frames) in runs.iter().enumerate() {
            segments
                .extend((0..*frames).flat_map(|_| segmenter.step(&[0.0; FRAME], index % 2 == 1)));
        }
        segments.extend(segmenter.finish());
        let frames = |segment| match segment {
            Segment::Speech(samples) => Some(samples.len() / FRAME),
            Segment::TooLong => None,
        };
        segments.into_iter().map(frames).collect()
    }

    #[test]
    fn speech_is_cut_at_pauses_with_a_margin() {
        assert_eq!(cut(&[500]), []);
        assert_eq!(cut(&[50, 3, 5, 3, 5, 3, 100]), [], "clicks");
        assert_eq!(cut(&[0, 40]), [Some(40)]);
        assert_eq!(cut(&[200, 40, 200]), [Some(90)]);
        assert_eq!(cut(&[200, 40, 50, 40, 200]), [Some(180)], "a breath");
        assert_eq!(cut(&[200, 40, 100, 20, 200]), [Some(90), Some(70)]);
        assert_eq!(cut(&[0, 1700, 100, 20]), [None, Some(45)], "no part of a long speech counts");
    }
}
