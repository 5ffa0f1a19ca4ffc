//! Changing the sample rate of a stream, with a windowed sinc.

use std::f32::consts::PI;

/// The zero crossings on each side of the filter's middle.
const CROSSINGS: usize = 12;
/// The filter's values for each crossing.
const STEPS: usize = 512;

pub(crate) struct Resampler {
    from: u64,
    to: u64,
    /// The share of the input's band that the output can hold.
    band: f32,
    /// How many input samples on each side shape an output sample.
    reach: usize,
    filter: Vec<f32>,
    held: Vec<f32>,
    /// Where the next output sample falls in `held`, times `to`.
    place: u64,
}

impl Resampler {
    pub(crate) fn new(from: u32, to: u32) -> Self {
        let band = (to as f32 / from as f32).min(1.0);
        let reach = (CROSSINGS as f32 / band) as usize;
        let value = |step: usize| {
            let angle = (step as f32 * PI / STEPS as f32).max(f32::EPSILON);
            angle.sin() / angle * (0.5 + 0.5 * (angle / CROSSINGS as f32).cos())
        };
        let filter = (0..=CROSSINGS * STEPS).map(value).collect();
        let from = u64::from(from);
        let to = u64::from(to);
        Self { from, to, band, reach, filter, held: vec![0.0; reach], place: reach as u64 * to }
    }

    /// The output that `samples` complete.
    pub(crate) fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        if self.from == self.to {
            return samples.to_vec();
        }
        self.held.extend(samples);
        let mut output = Vec::new();
        let stride = self.band * STEPS as f32;
        let mut first = (self.place / self.to) as usize + 1 - self.reach;
        while let Some(near) = self.held.get(first..first + 2 * self.reach) {
            let middle = (self.reach - 1) as f32 + (self.place % self.to) as f32 / self.to as f32;
            let mut sum = 0.0;
            for (index, sample) in near.iter().enumerate() {
                sum += sample * self.filter[((index as f32 - middle).abs() * stride) as usize];
            }
            output.push((sum * self.band).clamp(-1.0, 1.0));
            self.place += self.from;
            first = (self.place / self.to) as usize + 1 - self.reach;
        }
        self.held.drain(..first);
        self.place -= first as u64 * self.to;
        output
    }

    /// The output that waited for more input.
    pub(crate) fn finish(mut self) -> Vec<f32> {
        let padding = if self.from == self.to { 0 } else { self.reach };
        self.push(&vec![0.0; padding])
    }
}

#[cfg(test)]
mod tests {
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
        output.extend(resampler.finish());
        assert_eq!(output, Sound { rate: 44_100, samples }.at_rate(16_000));
    }
}
