//! WAV files, as recorders and editors really write them.

use super::{Encoding, Sound};

pub(crate) const LONGEST_MINUTES: usize = 5;
const EXTENSIBLE: u16 = 0xfffe;

/// The sound in a file, or why it cannot be used, as the end of a sentence that starts with "it".
pub(crate) fn read(file: &[u8]) -> Result<Sound, String> {
    if !matches!((file.get(..4), file.get(8..12)), (Some(b"RIFF" | b"RF64"), Some(b"WAVE"))) {
        return Err("is not a WAV file".into());
    }
    let mut rest = &file[12..];
    let mut format = None;
    while let Some(([name @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>() {
        // A program that writes to a pipe cannot go back, and leaves a size of 0 or a huge one.
        let size = (u32::from_le_bytes([*a, *b, *c, *d]) as usize).min(after.len());
        match (name, format) {
            (b"fmt ", _) => format = after[..size].first_chunk().map(|start| (start, after)),
            (b"data", Some((start, whole))) => {
                return decode(start, whole, if size == 0 { after } else { &after[..size] });
            }
            _ => {}
        }
        rest = after.get(size + size % 2..).unwrap_or_default();
    }
    Err("is damaged or cut short".into())
}

fn decode(format: &[u8; 16], extended: &[u8], data: &[u8]) -> Result<Sound, String> {
    let word = |at: usize| u16::from_le_bytes([format[at], format[at + 1]]);
    let kind = match (word(0), extended.get(24..26)) {
        (EXTENSIBLE, Some(&[low, high])) => u16::from_le_bytes([low, high]),
        (kind, _) => kind,
    };
    let encoding = match (kind, word(14).div_ceil(8)) {
        (1, 1) => Encoding::U8,
        (1, 2) => Encoding::I16,
        (1, 3) => Encoding::I24,
        (1, 4) => Encoding::I32,
        (3, 4) => Encoding::F32,
        (3, 8) => Encoding::F64,
        _ => return Err("is compressed, and not PCM or floating point".into()),
    };
    let channels = usize::from(word(2));
    let rate = u32::from(word(4)) | u32::from(word(6)) << 16;
    if channels == 0 || !(4000..=384_000).contains(&rate) {
        return Err(format!("claims {channels} channels at {rate} Hz"));
    }
    if data.len() / (channels * encoding.width()) > LONGEST_MINUTES * 60 * rate as usize {
        return Err(format!("is longer than {LONGEST_MINUTES} minutes"));
    }
    Ok(Sound { rate, samples: encoding.mono(data, channels) })
}

/// What goes before `bytes` bytes of 16-bit samples in one channel.
pub(crate) fn header(rate: u32, bytes: u32) -> Vec<u8> {
    let [whole, rate, byte_rate, bytes] =
        [bytes.saturating_add(36), rate, rate * 2, bytes].map(u32::to_le_bytes);
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0";
    [&b"RIFF"[..], &whole, format, &rate, &byte_rate, b"\x02\0\x10\0data", &bytes].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALVES: &[u8] = &[0, 0x40, 0, 0xc0];

    /// A file of two samples, with `patch` written at `at`.
    fn patched(at: usize, patch: &[u8]) -> Vec<u8> {
        let mut file = [&header(8000, 4), HALVES].concat();
        file[at..at + patch.len()].copy_from_slice(patch);
        file
    }

    #[test]
    fn headers_as_they_are_really_written_give_the_same_sound() {
        let plain = patched(0, b"");
        let mut extensible = patched(16, &[40, 0, 0, 0, 0xfe, 0xff]);
        extensible.splice(36..36, [&[22, 0, 16, 0, 4, 0, 0, 0, 1][..], &[0; 15]].concat());
        for file in [
            patched(0, b"RF64"),
            patched(4, &[0; 4]),
            patched(34, &[12]),
            patched(40, &[0; 4]),
            patched(40, &[0xff; 4]),
            [&plain[..12], b"JUNK\x03\0\0\0abc\0", &plain[12..]].concat(),
            [&plain[..], b"LIST\x04\0\0\0INFO"].concat(),
            [&patched(40, &[9])[..], &[7]].concat(),
            extensible,
        ] {
            assert_eq!(read(&file), Ok(Sound { rate: 8000, samples: vec![0.5, -0.5] }), "{file:?}");
        }
    }

    #[test]
    fn the_format_decides_how_many_samples_there_are() {
        for (kind, channels, bits, samples) in [
            (1, 1, 8, 24),
            (1, 2, 16, 6),
            (1, 2, 24, 4),
            (1, 6, 32, 1),
            (3, 1, 32, 6),
            (3, 1, 64, 3),
        ] {
            let mut file = [header(8000, 24), vec![0; 24]].concat();
            file[20] = kind;
            file[22] = channels;
            file[34] = bits;
            assert_eq!(read(&file).unwrap().samples.len(), samples);
        }
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        for (file, cause) in [
            (vec![], "not a WAV"),
            (patched(0, b"ID3"), "not a WAV"),
            (patched(8, b"AVI "), "not a WAV"),
            (patched(12, b"data"), "damaged"),
            (patched(16, &[2]), "damaged"),
            (patched(16, &[0xff; 4]), "damaged"),
            (patched(20, &[7]), "compressed"),
            (patched(20, &[0xfe, 0xff]), "compressed"),
            (patched(22, &[0]), "0 channels"),
            (patched(24, &[0; 4]), "at 0 Hz"),
            ([header(4000, 0), vec![0; 2_400_002]].concat(), "longer than 5 minutes"),
        ] {
            assert!(read(&file).unwrap_err().contains(cause), "{cause}");
        }
    }

    #[test]
    fn no_cut_or_changed_byte_panics() {
        let file = patched(0, b"");
        for at in 0..file.len() {
            assert_eq!(read(&file[..at]).is_ok(), at >= 44);
            for byte in [0, 1, 0x80, 0xff] {
                assert!(read(&patched(at, &[byte])).map_or(0, |sound| sound.samples.len()) <= 4);
            }
        }
    }
}
