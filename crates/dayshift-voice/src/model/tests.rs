//! Installing, with a model of the smallest sizes that are allowed.

use half::f16;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

struct Files {
    config: Value,
    vocab: Value,
    index: Value,
    weights: Vec<u8>,
}

const BIAS: &str = "model.encoder.conv1.bias";

/// A model in which every number is a half.
fn files(dtype: &str) -> Files {
    let config = json!({
        "vocab_size": 51_865, "num_mel_bins": 80, "d_model": 64,
        "max_source_positions": 1500, "max_target_positions": 448,
        "encoder_layers": 1, "encoder_attention_heads": 1,
        "decoder_layers": 1, "decoder_attention_heads": 1,
    });
    let full = 0.5_f32.to_le_bytes();
    let half = f16::from_f32(0.5).to_le_bytes();
    let number = if dtype == "F16" { &half[..] } else { &full };
    let shape = shape::Shape::read(config.to_string().as_bytes()).unwrap();
    let mut tensors: Vec<_> = shape.tensors().into_iter().collect();
    tensors.sort_by(|one, other| one.0.cmp(&other.0));
    // A tensor that whisper.cpp has no use for comes first.
    let mut index = json!({"__metadata__": {}});
    let mut weights = vec![9; 16];
    for (name, tensor) in tensors {
        let from = weights.len();
        weights.extend_from_slice(&number.repeat(tensor.sizes.iter().product()));
        index[name] =
            json!({"dtype": dtype, "shape": tensor.sizes, "data_offsets": [from, weights.len()]});
    }
    Files { config, vocab: json!({"Ġhi": 1, "!": 0}), index, weights }
}

impl Files {
    fn save(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
        write("config.json", format!("\u{feff}{}", self.config).as_bytes());
        write("tokenizer.json", json!({"model": {"vocab": self.vocab}}).to_string().as_bytes());
        let index = self.index.to_string();
        let size = (index.len() as u64).to_le_bytes();
        write("model.safetensors", &[&size[..], index.as_bytes(), &self.weights].concat());
        folder
    }
}

fn install(store: &Store, folder: &TempDir) -> Result<()> {
    store.install(folder.path().to_str().unwrap(), &|_| Ok(()))
}

#[test]
fn either_precision_gives_the_same_file() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::new(&home.path().join("voice"));
    let [full, half] = ["F32", "F16"].map(|dtype| {
        install(&store, &files(dtype).save()).unwrap();
        fs::read(store.installed().unwrap()).unwrap()
    });
    assert!(full == half && full.starts_with(b"lmgg"));
    let vocabulary = b"\x02\0\0\0\x01\0\0\0!\x03\0\0\0 hi";
    assert!(full[14 * 4 + 80 * 201 * 4..].starts_with(vocabulary));
    assert_eq!((store.remove().unwrap(), store.remove().unwrap()), (true, false));
    assert_eq!(store.installed().unwrap_err().code, Code::NotFound);
}

#[test]
fn a_failed_install_names_the_cause_and_keeps_the_old_model() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::new(home.path());
    fs::write(&store.model, "old").unwrap();
    let refused = |result: Result<()>, cause: &str| {
        let message = result.unwrap_err().message;
        assert!(message.contains(cause), "{message}");
        assert_eq!(fs::read(&store.model).unwrap(), b"old");
        assert!(!home.path().join("whisper.partial").exists());
    };
    type Damage = fn(&mut Files);
    let damages: [(Damage, _); 10] = [
        (|files| files.config = json!({"model_type": "bert"}), "missing field"),
        (|files| files.config["d_model"] = json!(u64::MAX), "sizes are unknown"),
        (|files| files.config["encoder_attention_heads"] = json!(u64::MAX), "sizes are unknown"),
        (|files| files.vocab["日"] = json!(2), "tokens are unknown"),
        (|files| files.vocab["a"] = json!(7), "tokens are unknown"),
        (|files| files.index[BIAS] = Value::Null, "lacks model.encoder.conv1.bias"),
        (|files| files.index[BIAS]["dtype"] = json!("I8"), "not F16 or F32"),
        (|files| files.index[BIAS]["shape"] = json!([8, 8]), "not of the size"),
        (|files| files.index[BIAS]["data_offsets"] = json!([0, 128]), "overlap"),
        (|files| files.weights.truncate(1000), "Cannot read"),
    ];
    for (damage, cause) in damages {
        let mut files = files("F16");
        damage(&mut files);
        refused(install(&store, &files.save()), cause);
    }

    let folder = files("F16").save();
    let unloadable = |_: &Path| Err(failure("Cannot load", "no"));
    refused(store.install(folder.path().to_str().unwrap(), &unloadable), "Cannot load");
    let weights = folder.path().join("model.safetensors");
    fs::write(&weights, "version https://git-lfs.github.com/spec/v1").unwrap();
    refused(install(&store, &folder), "git lfs pull");
    File::create(&weights).unwrap().set_len(4001 << 20).unwrap();
    refused(install(&store, &folder), "larger than 4000 MB");
    fs::remove_file(&weights).unwrap();
    refused(install(&store, &folder), "model.safetensors");
    refused(store.install("a b", &unloadable), "neither a folder nor");

    let busy = Store::new(&home.path().join("busy"));
    let _other = busy.lock().unwrap();
    refused(install(&busy, &folder), "another install is running");
    refused(install(&Store::new(&store.model), &folder), "Cannot install");
    refused(Store::new(&store.model).remove().map(drop), "Cannot remove");
}

#[test]
fn the_mel_filters_are_whispers() {
    // From `mel_filters` in openai/whisper-base's preprocessor_config.json.
    let filters = convert::mel_filters(80);
    for (band, bin, weight) in
        [(0, 0, 0.0), (0, 1, 0.024_862_595), (1, 2, 0.022_871_772), (79, 195, 0.002_243_795)]
    {
        assert!((filters[band * 201 + bin] - weight).abs() < 1e-7);
    }
}
