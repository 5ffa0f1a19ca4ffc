//! Whisper, through whisper.cpp.

use std::path::Path;

use dayshift_api::Result;
use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState,
    WhisperTokenId,
};

use super::recognizer::Transcriber;
use crate::audio::RATE;
use crate::report::failure;

/// What Whisper is told was said before, so that it expects such words. It tends to repeat them
/// when unsure, so there is no "yes". It skips what ends the prompt, so the wake phrase goes first.
const PROMPT: &str = "what's due today? Add a task to fix it by Friday. Mark T-12 done. No. \
    Report a bug. What are the agents doing? Switch workspace.";
/// The least geometric mean of the words' probabilities. Below it Whisper is guessing.
const LEAST_CONFIDENCE: f32 = 0.45;

pub(crate) struct Whisper {
    state: WhisperState,
    prompt: Vec<WhisperTokenId>,
    /// Tokens from this one up are not words.
    first_special: WhisperTokenId,
}

impl Whisper {
    pub(crate) fn load(path: &Path, wake_phrase: Option<&str>) -> Result<Self> {
        check_processor()?;
        // With no logger set up, this silences the library.
        whisper_rs::install_logging_hooks();
        let load = || {
            let model = WhisperContext::new_with_params(path, WhisperContextParameters::default())?;
            let prompt = format!(" {}, {PROMPT}", wake_phrase.unwrap_or("Dayshift"));
            let prompt = model.tokenize(&prompt, prompt.len())?;
            Ok(Self { state: model.create_state()?, prompt, first_special: model.token_eot() })
        };
        load().map_err(|_: whisper_rs::WhisperError| {
            failure(
                format!("Cannot load {path:?}"),
                "it is damaged, or too large for this computer",
            )
            .with_hint("Run `dayshift-voice model install`")
        })
    }
}

impl Transcriber for Whisper {
    fn transcribe(&mut self, samples: &[f32]) -> Result<Option<String>> {
        let seconds = samples.len().div_ceil(RATE as usize);
        let mut padded = samples.to_vec();
        padded.resize((seconds + 1) * RATE as usize, 0.0);

        let mut settings = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        settings.set_language(Some("en"));
        settings.set_tokens(&self.prompt);
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(4);
        settings.set_n_threads(threads as i32);
        // The work grows with the window, which has 50 steps a second. One much shorter than the
        // 30 seconds that Whisper was trained on makes it repeat itself.
        settings.set_audio_ctx((seconds as i32 * 50 + 256).clamp(512, 1500));
        settings.set_single_segment(true);
        settings.set_max_tokens(seconds as i32 * 8 + 8);
        // No second guesses at random: the same sound gives the same words, in a bounded time.
        settings.set_temperature_inc(0.0);
        self.state.full(settings, &padded).map_err(|error| failure("Whisper failed", error))?;

        let mut text = String::new();
        let mut logs = Vec::new();
        for segment in self.state.as_iter() {
            text += &segment.to_str_lossy().unwrap_or_default();
            let tokens = (0..segment.n_tokens()).filter_map(|index| segment.get_token(index));
            let words = tokens.filter(|token| token.token_id() < self.first_special);
            logs.extend(words.map(|token| token.token_probability().ln()));
        }
        let confidence = (logs.iter().sum::<f32>() / logs.len() as f32).exp();
        Ok(spoken_words(&text).filter(|_| confidence >= LEAST_CONFIDENCE))
    }
}

/// A transcript without Whisper's remarks, such as `[BLANK_AUDIO]` and `(coughs)`.
fn spoken_words(transcript: &str) -> Option<String> {
    let mut kept = String::new();
    let mut closer = None;
    for character in transcript.chars() {
        match (closer, character) {
            (Some(_), _) => closer = closer.filter(|closer| *closer != character),
            (None, '[') => closer = Some(']'),
            (None, '(') => closer = Some(')'),
            (None, '*' | '♪') => closer = Some(character),
            (None, _) => kept.push(character),
        }
    }
    let words: Vec<_> = kept.split_whitespace().collect();
    kept.contains(char::is_alphanumeric).then(|| said_once(&words.join(" ")).to_owned())
}

/// Whisper sometimes writes a sentence again and again, until it is stopped in the middle of one.
fn said_once(text: &str) -> &str {
    let repeats = |start: &&str| {
        start.trim_end().ends_with(['.', '?', '!'])
            && text.len() + 1 >= 2 * start.len()
            && text.bytes().zip(start.bytes().cycle()).all(|(one, other)| one == other)
    };
    text.match_indices(' ').map(|(at, _)| &text[..=at]).find(repeats).map_or(text, str::trim_end)
}

/// Refuses a processor without the instructions that `.cargo/config.toml` builds whisper.cpp for.
fn check_processor() -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if !(has!("avx2") && has!("fma") && has!("f16c") && has!("bmi2")) {
            return Err(failure("Cannot recognise speech", "this processor has no AVX2")
                .with_hint("You can still type"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn remarks_and_repeats_are_not_words() {
        for (transcript, words) in [
            (" Add a  task. ", Some("Add a task.")),
            ("(coughs) No [laughs] thanks", Some("No thanks")),
            ("Close it. Close it. Clo", Some("Close it.")),
            ("No. No.", Some("No.")),
            ("Yes. Yes. No.", Some("Yes. Yes. No.")),
            ("Add one. Add", Some("Add one. Add")),
            ("bye bye", Some("bye bye")),
            ("[BLANK_AUDIO]", None),
            ("*yes* ♪ yes ♪ ...", None),
            ("(yes", None),
            ("", None),
        ] {
            assert_eq!(super::spoken_words(transcript).as_deref(), words);
        }
    }
}
