//! Sound as numbers. Nothing here touches a device or a file.

pub(crate) mod resample;
pub(crate) mod segment;

/// The samples in a second of what Whisper and the voice detector hear.
pub(crate) const RATE: u32 = 16_000;

/// One channel, from -1 to 1.
#[derive(Debug, PartialEq)]
pub(crate) struct Sound {
    pub(crate) rate: u32,
    pub(crate) samples: Vec<f32>,
}

impl Sound {
    /// The samples at another rate.
    pub(crate) fn at_rate(&self, rate: u32) -> Vec<f32> {
        resample::Resampler::new(self.rate, rate).convert(&self.samples)
    }
}

/// How a sample is stored, least byte first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    U8,
    I16,
    I24,
    I32,
    F32,
    F64,
}

impl Encoding {
    pub(crate) fn width(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::I16 => 2,
            Self::I24 => 3,
            Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// Mixes interleaved channels into one.
    pub(crate) fn mono(self, bytes: &[u8], channels: usize) -> Vec<f32> {
        let mix = |frame: &[u8]| {
            let sum: f32 = frame.chunks_exact(self.width()).map(|one| self.decode(one)).sum();
            sum / channels as f32
        };
        bytes.chunks_exact(self.width() * channels).map(mix).collect()
    }

    fn decode(self, sample: &[u8]) -> f32 {
        let mut wide = [0; 8];
        wide[8 - sample.len()..].copy_from_slice(sample);
        let value = match self {
            Self::U8 => f32::from(sample[0]) / 128.0 - 1.0,
            Self::I16 | Self::I24 | Self::I32 => i64::from_le_bytes(wide) as f32 / i64::MAX as f32,
            Self::F32 => f32::from_le_bytes([wide[4], wide[5], wide[6], wide[7]]),
            Self::F64 => f64::from_le_bytes(wide) as f32,
        };
        if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) }
    }

    /// Stores `value` in `sample`, which is [`Self::width`] long.
    pub(crate) fn encode(self, value: f32, sample: &mut [u8]) {
        match self {
            Self::U8 => sample[0] = (value * 128.0 + 128.0) as u8,
            Self::I16 | Self::I24 | Self::I32 => {
                let wide = ((value * i64::MAX as f32) as i64).to_le_bytes();
                sample.copy_from_slice(&wide[8 - self.width()..]);
            }
            Self::F32 => sample.copy_from_slice(&value.to_le_bytes()),
            Self::F64 => sample.copy_from_slice(&f64::from(value).to_le_bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;

    #[test]
    fn each_encoding_stores_and_reads_a_sample() {
        for (encoding, stored) in [
            (U8, &[0x40][..]),
            (I16, &[0, 0xc0]),
            (I24, &[0, 0, 0xc0]),
            (I32, &[0, 0, 0, 0xc0]),
            (F32, &[0, 0, 0, 0xbf]),
            (F64, &[0, 0, 0, 0, 0, 0, 0xe0, 0xbf]),
        ] {
            let mut sample = vec![0; encoding.width()];
            encoding.encode(-0.5, &mut sample);
            assert_eq!(sample, stored);
            assert_eq!(encoding.mono(stored, 1), [-0.5]);
        }
    }

    #[test]
    fn channels_are_mixed_and_wild_values_tamed() {
        let values = [0.5, 0.0, f32::NAN, 9.0, f32::NEG_INFINITY, -1.0, 0.3];
        assert_eq!(F32.mono(&values.map(f32::to_le_bytes).concat(), 2), [0.25, 0.5, -1.0]);
    }
}
