//! From Hugging Face's safetensors to whisper.cpp's file, in one pass as the weights arrive.

use std::collections::HashMap;
use std::io::{self, Read, Write};

use dayshift_api::{Error, Result};
use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use zerocopy::IntoBytes;

use super::invalid_model;
use super::shape::{Shape, Tensor};

const MAGIC: usize = 0x6767_6d6c;
const WEIGHTS: &str = "model.safetensors";
const LARGEST_INDEX: u64 = 1 << 22;
/// The frequencies of Whisper's spectrum, evenly spread from 0 to 8,000 Hz.
const BINS: usize = 201;
/// The numbers converted at a time.
const BATCH: usize = 1 << 16;

pub(super) enum ConvertError {
    Read(io::Error),
    Write(io::Error),
    Invalid(Error),
}

/// A tensor in the index of a safetensors file.
#[derive(Deserialize)]
struct Stored {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

pub(super) fn json<T: DeserializeOwned>(file: &str, bytes: &[u8]) -> Result<T> {
    let text = dayshift_api::encoding::decode(bytes).text;
    serde_json::from_str(&text).map_err(|error| invalid_model(file, error))
}

/// The bytes of each token, in order.
pub(super) fn vocabulary(tokenizer: &[u8], shape: &Shape) -> Result<Vec<Vec<u8>>> {
    #[derive(Deserialize)]
    struct Tokenizer {
        model: Model,
    }
    #[derive(Deserialize)]
    struct Model {
        vocab: HashMap<String, usize>,
    }
    // The tokenizer writes a byte that does not print as a character from U+0100 on.
    let prints = |byte: &u8| matches!(byte, 33..=126 | 161..=172 | 174..=255);
    let (plain, moved): (Vec<u8>, Vec<u8>) = (0..=255).partition(prints);
    let plain = plain.into_iter().map(|byte| (char::from(byte), byte));
    let bytes: HashMap<char, u8> = plain.chain(('\u{100}'..).zip(moved)).collect();

    let tokenizer: Tokenizer = json("tokenizer.json", tokenizer)?;
    let mut tokens: Vec<_> = tokenizer.model.vocab.into_iter().collect();
    tokens.sort_unstable_by_key(|(_, id)| *id);
    let decode = |(index, (token, id)): (usize, (String, usize))| {
        let token: Option<Vec<u8>> =
            token.chars().map(|character| bytes.get(&character).copied()).collect();
        token.filter(|_| index == id && id < shape.vocab_size)
    };
    let tokens: Option<_> = tokens.into_iter().enumerate().map(decode).collect();
    tokens.ok_or_else(|| invalid_model("tokenizer.json", "its tokens are unknown"))
}

pub(super) fn write(
    shape: &Shape,
    vocabulary: &[Vec<u8>],
    weights: &mut dyn Read,
    mut out: impl Write,
) -> Result<(), ConvertError> {
    let tensors = index(shape, weights)?;
    // The 1 says that matrices have 16 bits.
    let mut start =
        numbers(&[&[MAGIC][..], &shape.header(), &[1, shape.num_mel_bins, BINS]].concat());
    start.extend(mel_filters(shape.num_mel_bins).as_bytes());
    start.extend(numbers(&[vocabulary.len()]));
    for token in vocabulary {
        start.extend(numbers(&[token.len()]));
        start.extend(token);
    }
    out.write_all(&start).map_err(ConvertError::Write)?;

    let mut offset = 0;
    for (stored, tensor) in tensors {
        let (from, to) = stored.data_offsets;
        let gap = from.checked_sub(offset).ok_or_else(|| invalid_weights("its tensors overlap"))?;
        io::copy(&mut weights.take(gap), &mut io::sink()).map_err(ConvertError::Read)?;
        copy_tensor(&tensor, stored.dtype == "F16", weights, &mut out)?;
        offset = to;
    }
    out.flush().map_err(ConvertError::Write)
}

fn invalid_weights(cause: impl std::fmt::Display) -> ConvertError {
    ConvertError::Invalid(invalid_model(WEIGHTS, cause))
}

/// Reads where each tensor that `shape` needs is, and gives them in the file's order.
fn index(shape: &Shape, weights: &mut dyn Read) -> Result<Vec<(Stored, Tensor)>, ConvertError> {
    let mut size = [0; 8];
    weights.read_exact(&mut size).map_err(ConvertError::Read)?;
    let size = u64::from_le_bytes(size);
    if size > LARGEST_INDEX {
        return Err(invalid_weights("it has no index. In a Git clone, run `git lfs pull`"));
    }
    let mut index = vec![0; size as usize];
    weights.read_exact(&mut index).map_err(ConvertError::Read)?;
    let index: Value = json(WEIGHTS, &index).map_err(ConvertError::Invalid)?;

    let mut tensors = Vec::new();
    for (name, tensor) in shape.tensors() {
        let stored = Stored::deserialize(&index[&name])
            .map_err(|_| invalid_weights(format!("it lacks {name}")))?;
        let width = match &*stored.dtype {
            "F16" => 2,
            "F32" => 4,
            other => {
                return Err(invalid_weights(format!("it holds {other:?}, and not F16 or F32")));
            }
        };
        let bytes = tensor.sizes.iter().product::<usize>() as u64 * width;
        let (from, to) = stored.data_offsets;
        if stored.shape != tensor.sizes || to.checked_sub(from) != Some(bytes) {
            return Err(invalid_weights(format!(
                "{name} is not of the size that config.json gives"
            )));
        }
        tensors.push((stored, tensor));
    }
    tensors.sort_by_key(|(stored, _)| stored.data_offsets);
    Ok(tensors)
}

fn copy_tensor(
    tensor: &Tensor,
    from_half: bool,
    weights: &mut dyn Read,
    out: &mut dyn Write,
) -> Result<(), ConvertError> {
    let name = &tensor.name;
    let mut sizes = tensor.sizes.clone();
    let to_half = sizes.len() > 1 && !name.ends_with("positional_embedding");
    if name.contains("conv") && sizes.len() == 1 {
        sizes.push(1);
    }
    sizes.reverse();
    let mut start = numbers(&[&[sizes.len(), name.len(), to_half.into()][..], &sizes].concat());
    start.extend(name.as_bytes());
    out.write_all(&start).map_err(ConvertError::Write)?;

    let mut left: usize = sizes.iter().product();
    let mut halves = vec![f16::ZERO; BATCH];
    let mut fulls = vec![0_f32; BATCH];
    while left > 0 {
        let count = left.min(BATCH);
        let halves = &mut halves[..count];
        let fulls = &mut fulls[..count];
        let buffer = if from_half { halves.as_mut_bytes() } else { fulls.as_mut_bytes() };
        weights.read_exact(buffer).map_err(ConvertError::Read)?;
        match (from_half, to_half) {
            (false, true) => halves.convert_from_f32_slice(fulls),
            (true, false) => halves.convert_to_f32_slice(fulls),
            _ => {}
        }
        let converted = if to_half { halves.as_bytes() } else { fulls.as_bytes() };
        out.write_all(converted).map_err(ConvertError::Write)?;
        left -= count;
    }
    Ok(())
}

fn numbers(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u32).to_le_bytes()).collect()
}

/// Triangles of equal area on Slaney's mel scale, which is linear up to 1,000 Hz, or 15 mels.
pub(super) fn mel_filters(bands: usize) -> Vec<f32> {
    let step = 6.4_f64.ln() / 27.0;
    let corner = |index: usize| {
        let mels = (15.0 + 8_f64.ln() / step) * index as f64 / (bands + 1) as f64;
        if mels < 15.0 { mels * 200.0 / 3.0 } else { 1000.0 * (step * (mels - 15.0)).exp() }
    };
    let triangle = |band: usize| {
        let low = corner(band);
        let peak = corner(band + 1);
        let high = corner(band + 2);
        (0..BINS).map(move |bin| {
            let hertz = bin as f64 * 8000.0 / (BINS - 1) as f64;
            let height = ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak));
            (height.max(0.0) * 2.0 / (high - low)) as f32
        })
    };
    (0..bands).flat_map(triangle).collect()
}
