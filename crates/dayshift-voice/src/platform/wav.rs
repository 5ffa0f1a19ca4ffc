//! WAV files, as recorders and editors really write them.

use std::io::Cursor;

use waveadapter::WavError;
use waveadapter::header::{FmtChunk, read_wav_header};

use crate::audio::{Encoding, Sound};

pub(super) const LONGEST_MINUTES: usize = 5;
const PCM: u16 = 1;
const FLOAT: u16 = 3;

/// The sound in a file, or why it cannot be used, as the end of a sentence that starts with "it".
pub(super) fn read(file: &[u8]) -> Result<Sound, String> {
    if !matches!((file.get(..4), file.get(8..12)), (Some(b"RIFF" | b"RF64"), Some(b"WAVE"))) {
        return Err("is not a WAV file".into());
    }
    let header = read_wav_header(Cursor::new(file)).map_err(|error| match error {
        WavError::InvalidHeader(why) if why == "zero channels" => "claims 0 channels",
        _ => "is damaged or cut short",
    })?;
    let encoding = encoding(&header.fmt).ok_or("is compressed, and not PCM or floating point")?;
    let channels = header.channels();
    let rate = header.fmt.sample_rate;
    if !(4000..=384_000).contains(&rate) {
        return Err(format!("claims {channels} channels at {rate} Hz"));
    }
    let mut data = &file[header.data_offset as usize..];
    // A program that writes to a pipe cannot go back, and leaves a length of 0 or a huge one.
    if (1..data.len() as u64).contains(&header.data_length) {
        data = &data[..header.data_length as usize];
    }
    if data.len() / (channels * encoding.width()) > LONGEST_MINUTES * 60 * rate as usize {
        return Err(format!("is longer than {LONGEST_MINUTES} minutes"));
    }
    Ok(Sound { rate, samples: encoding.mono(data, channels) })
}

/// Unlike the library's own answer, this takes samples of 12 or 20 bits too.
fn encoding(format: &FmtChunk) -> Option<Encoding> {
    let code = match format.sub_format() {
        Some([low, high, ..]) => u16::from_le_bytes([low, high]),
        None => format.format_code,
    };
    match (code, format.bits_per_sample.div_ceil(8)) {
        (PCM, 1) => Some(Encoding::U8),
        (PCM, 2) => Some(Encoding::I16),
        (PCM, 3) => Some(Encoding::I24),
        (PCM, 4) => Some(Encoding::I32),
        (FLOAT, 4) => Some(Encoding::F32),
        (FLOAT, 8) => Some(Encoding::F64),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALVES: &[u8] = &[0, 0x40, 0, 0xc0];

    /// What goes before `bytes` bytes of 16-bit samples in one channel.
    fn header(rate: u32, bytes: u32) -> Vec<u8> {
        let mut header = b"RIFF".to_vec();
        header.extend((bytes + 36).to_le_bytes());
        header.extend(b"WAVEfmt \x10\0\0\0\x01\0\x01\0");
        header.extend(rate.to_le_bytes());
        header.extend((rate * 2).to_le_bytes());
        header.extend(b"\x02\0\x10\0data");
        header.extend(bytes.to_le_bytes());
        header
    }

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
