//! Changing the sample rate of one channel.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

/// A stream is converted 40 ms at a time.
const BLOCKS_PER_SECOND: usize = 25;

pub(crate) struct Resampler {
    /// There is none between equal rates.
    fft: Option<Fft<f32>>,
    /// Input that does not yet fill a block.
    pending: Vec<f32>,
}

impl Resampler {
    pub(crate) fn new(from: u32, to: u32) -> Self {
        let from = from as usize;
        let to = to as usize;
        let fft = (from != to).then(|| {
            let block = from.div_ceil(BLOCKS_PER_SECOND);
            Fft::new(from, to, block, 1, FixedSync::Both).expect("no sample rate is 0")
        });
        Self { fft, pending: Vec::new() }
    }

    /// The next output of a stream, which lags half a block behind the input.
    pub(crate) fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        let Some(fft) = &mut self.fft else { return samples.to_vec() };
        self.pending.extend(samples);
        let mut blocks = self.pending.chunks_exact(fft.input_frames_next());
        let mut output = Vec::new();
        for block in &mut blocks {
            let converted = fft.process(&mono(block), None).expect("the block is whole");
            output.extend(converted.take_data());
        }
        self.pending = blocks.remainder().to_vec();
        clipped(output)
    }

    /// A whole recording, with no lag.
    pub(crate) fn convert(self, samples: &[f32]) -> Vec<f32> {
        let Some(mut fft) = self.fft else { return samples.to_vec() };
        let converted = fft.process_all(&mono(samples), samples.len(), None);
        clipped(converted.expect("the length is the input's own").take_data())
    }
}

/// `samples` as the audio libraries take them.
pub(crate) fn mono(samples: &[f32]) -> InterleavedSlice<&[f32]> {
    InterleavedSlice::new(samples, 1, samples.len()).expect("each sample is a frame")
}

/// A filter overshoots at a loud sound's edges, and the voice detector takes only -1 to 1.
fn clipped(samples: Vec<f32>) -> Vec<f32> {
    samples.into_iter().map(|sample| sample.clamp(-1.0, 1.0)).collect()
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;
    use crate::audio::Sound;

    /// A tenth of a second.
    fn tone(hertz: f32, rate: u32) -> Vec<f32> {
        (0..rate / 10).map(|n| 0.5 * (2.0 * PI * hertz * n as f32 / rate as f32).sin()).collect()
    }

    #[test]
    fn a_tone_keeps_its_pitch_and_one_too_high_is_dropped() {
        for (hertz, from, to, kept) in [
            (440.0, 48_000, 16_000, 440.0),
            (3000.0, 44_100, 16_000, 3000.0),
            (1000.0, 8000, 16_000, 1000.0),
            (1000.0, 22_050, 48_000, 1000.0),
            (1000.0, 384_000, 16_000, 1000.0),
            (1000.0, 16_000, 16_000, 1000.0),
            (12_000.0, 48_000, 16_000, 0.0),
        ] {
            let output = Sound { rate: from, samples: tone(hertz, from) }.at_rate(to);
            let wanted = tone(kept, to);
            assert_eq!(output.len(), wanted.len(), "{from} to {to}");
            let errors = output.iter().zip(&wanted).map(|(got, wanted)| (got - wanted).abs());
            let worst = errors.skip(50).take(wanted.len() - 100).fold(0.0, f32::max);
            assert!(worst < 0.01, "{hertz} Hz from {from} to {to} is off by {worst}");
        }
    }

    #[test]
    fn pieces_give_the_same_as_the_whole() {
        let samples = tone(700.0, 44_100);
        let mut resampler = Resampler::new(44_100, 16_000);
        let mut output: Vec<_> = samples.chunks(7).flat_map(|few| resampler.push(few)).collect();
        output.extend(resampler.push(&[0.0; 4410]));
        let lag = 16_000 / BLOCKS_PER_SECOND / 2;
        let whole = Sound { rate: 44_100, samples }.at_rate(16_000);
        assert_eq!(output[lag..][..whole.len()], whole);
    }

    #[test]
    fn an_empty_or_loud_recording_at_an_odd_rate_stays_in_range() {
        assert!(Resampler::new(44_100, 16_000).convert(&[]).is_empty());
        let output = Resampler::new(4001, 16_000).convert(&[1.0; 100]);
        assert_eq!(output.iter().copied().fold(0.0, f32::max), 1.0);
    }
}
