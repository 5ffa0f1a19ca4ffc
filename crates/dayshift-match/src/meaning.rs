//! What a report means, as a sentence-embedding model sees it.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::{Tokenizer, TruncationParams};

/// A report says what it is about at its start, and the model's cost grows with its input.
const MAX_TOKENS: usize = 128;
const MAX_CHARS: usize = 2000;
/// The part of a similarity that comes from meaning. The rest comes from shared words.
const SHARE: f64 = 1.0 / 3.0;

/// Why a model cannot be used.
pub type ModelError = Box<dyn std::error::Error + Send + Sync>;

/// A BERT sentence-embedding model with mean pooling, such as all-MiniLM-L6-v2.
pub struct Model {
    tokenizer: Tokenizer,
    bert: BertModel,
}

impl Model {
    /// The files that make a model, in the order in which [`Self::load`] takes them.
    pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

    /// Reads a model from the contents of its files.
    pub fn load([config, tokenizer, weights]: &[Vec<u8>; 3]) -> Result<Self, ModelError> {
        let blame =
            |file: usize, error: &dyn fmt::Display| format!("{}: {error}", Self::FILES[file]);
        guarded(|| {
            let config: Config =
                serde_json::from_slice(config).map_err(|error| blame(0, &error))?;
            let mut tokenizer =
                Tokenizer::from_bytes(tokenizer).map_err(|error| blame(1, &error))?;
            let cut = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
            tokenizer.with_padding(None).with_truncation(Some(cut))?;
            let bert = VarBuilder::from_slice_safetensors(weights, DType::F32, &Device::Cpu)
                .and_then(|weights| BertModel::load(weights, &config))
                .map_err(|error| blame(2, &error))?;
            Ok(Self { tokenizer, bert })
        })
    }

    /// What a report means.
    pub fn embed(&self, title: &str, body: &str) -> Result<Meaning, ModelError> {
        let text: String =
            title.chars().chain(['\n']).chain(body.chars()).take(MAX_CHARS).collect();
        guarded(|| {
            let tokens = self.tokenizer.encode_fast(text, true)?;
            let tokens = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
            let states = self.bert.forward(&tokens, &tokens.zeros_like()?, None)?;
            let mean: Vec<f32> = states.squeeze(0)?.mean(0)?.to_vec1()?;
            let largest = mean.iter().fold(0.0, |largest, value| value.abs().max(largest));
            Ok(Meaning(mean.iter().map(|value| (value / largest * 127.0).round() as i8).collect()))
        })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

/// The libraries trust a model's files, and panic on some that make no sense.
fn guarded<T>(act: impl FnOnce() -> Result<T, ModelError>) -> Result<T, ModelError> {
    catch_unwind(AssertUnwindSafe(act))
        .unwrap_or_else(|_| Err("its files do not fit together".into()))
}

/// A direction in a model's space, with a byte for each dimension.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meaning(Vec<i8>);

impl Meaning {
    /// As hexadecimal text, to store.
    pub fn encode(&self) -> String {
        let bytes: Vec<u8> = self.0.iter().copied().map(i8::cast_unsigned).collect();
        hex::encode(bytes)
    }

    /// Reads what [`Self::encode`] wrote. Damaged text is close to nothing.
    pub fn decode(text: &str) -> Self {
        let bytes = hex::decode(text).unwrap_or_default();
        Self(bytes.into_iter().map(u8::cast_signed).collect())
    }

    /// The cosine between the two, or 0 if that is negative.
    pub fn closeness(&self, other: &Self) -> f64 {
        let dot = |a: &Self, b: &Self| {
            a.0.iter().zip(&b.0).map(|(a, b)| i64::from(*a) * i64::from(*b)).sum::<i64>() as f64
        };
        (dot(self, other) / (dot(self, self) * dot(other, other)).sqrt().max(1.0)).max(0.0)
    }

    /// One similarity from that of two reports' words and their [`Self::closeness`].
    pub fn blend(words: f64, closeness: f64) -> f64 {
        (1.0 - SHARE) * words + SHARE * closeness
    }
}
