//! A Whisper model's sizes, and the tensors that follow from them.

use std::collections::HashMap;

use dayshift_api::Result;
use serde::Deserialize;

use super::invalid_model;

/// What `config.json` says.
#[derive(Deserialize)]
pub(super) struct Shape {
    pub(super) vocab_size: usize,
    pub(super) num_mel_bins: usize,
    d_model: usize,
    max_source_positions: usize,
    max_target_positions: usize,
    encoder_layers: usize,
    encoder_attention_heads: usize,
    decoder_layers: usize,
    decoder_attention_heads: usize,
}

/// A tensor as whisper.cpp wants it.
pub(super) struct Tensor {
    pub(super) name: String,
    /// Outermost first, as Hugging Face has them.
    pub(super) sizes: Vec<usize>,
}

impl Shape {
    /// Holds the sizes to those of real models, since whisper.cpp trusts them.
    pub(super) fn read(config: &[u8]) -> Result<Self> {
        let shape: Self = super::convert::json("config.json", config)?;
        let heads = [shape.encoder_attention_heads, shape.decoder_attention_heads];
        let fits = [
            (51_864..=51_866).contains(&shape.vocab_size),
            [80, 128].contains(&shape.num_mel_bins),
            shape.max_source_positions == 1500,
            shape.max_target_positions == 448,
            heads.iter().all(|heads| (1..=20).contains(heads) && heads * 64 == shape.d_model),
            [shape.encoder_layers, shape.decoder_layers].iter().all(|n| (1..=32).contains(n)),
        ];
        if fits.contains(&false) {
            return Err(invalid_model("config.json", "its sizes are unknown"));
        }
        Ok(shape)
    }

    /// The sizes in the order of whisper.cpp's header.
    pub(super) fn header(&self) -> [usize; 10] {
        [
            self.vocab_size,
            self.max_source_positions,
            self.d_model,
            self.encoder_attention_heads,
            self.encoder_layers,
            self.max_target_positions,
            self.d_model,
            self.decoder_attention_heads,
            self.decoder_layers,
            self.num_mel_bins,
        ]
    }

    /// Every tensor, by its name on Hugging Face.
    pub(super) fn tensors(&self) -> HashMap<String, Tensor> {
        let width = self.d_model;
        let mut all = HashMap::new();
        for (side, theirs, ours, rows) in [
            ("encoder", "embed_positions", "positional_embedding", self.max_source_positions),
            ("decoder", "embed_positions", "positional_embedding", self.max_target_positions),
            ("decoder", "embed_tokens", "token_embedding.weight", self.vocab_size),
        ] {
            let tensor = Tensor { name: format!("{side}.{ours}"), sizes: vec![rows, width] };
            all.insert(format!("model.{side}.{theirs}.weight"), tensor);
        }
        let mut layer = |theirs: &str, ours: &str, sizes: &[usize]| {
            let mut parts = vec![("weight", sizes)];
            // Attention's keys have no bias.
            if !ours.ends_with(".key") {
                parts.push(("bias", &sizes[..1]));
            }
            for (part, sizes) in parts {
                let tensor = Tensor { name: format!("{ours}.{part}"), sizes: sizes.to_vec() };
                all.insert(format!("model.{theirs}.{part}"), tensor);
            }
        };
        layer("encoder.conv1", "encoder.conv1", &[width, self.num_mel_bins, 3]);
        layer("encoder.conv2", "encoder.conv2", &[width, width, 3]);
        layer("encoder.layer_norm", "encoder.ln_post", &[width]);
        layer("decoder.layer_norm", "decoder.ln", &[width]);
        let attentions = [("self_attn", "attn"), ("encoder_attn", "cross_attn")];
        for (side, blocks, attentions) in [
            ("encoder", self.encoder_layers, &attentions[..1]),
            ("decoder", self.decoder_layers, &attentions[..]),
        ] {
            for block in 0..blocks {
                let mut layer = |theirs: &str, ours: &str, sizes: &[usize]| {
                    let theirs = format!("{side}.layers.{block}.{theirs}");
                    layer(&theirs, &format!("{side}.blocks.{block}.{ours}"), sizes);
                };
                layer("final_layer_norm", "mlp_ln", &[width]);
                layer("fc1", "mlp.0", &[4 * width, width]);
                layer("fc2", "mlp.2", &[width, 4 * width]);
                for (theirs, ours) in attentions {
                    layer(&format!("{theirs}_layer_norm"), &format!("{ours}_ln"), &[width]);
                    for (short, long) in
                        [("q", "query"), ("k", "key"), ("v", "value"), ("out", "out")]
                    {
                        layer(
                            &format!("{theirs}.{short}_proj"),
                            &format!("{ours}.{long}"),
                            &[width; 2],
                        );
                    }
                }
            }
        }
        all
    }
}
