//! Where a model's files come from: a folder, or Hugging Face.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use dayshift_api::{Code, Error, Result};
use ureq::Agent;
use ureq::tls::{Certificate, TlsConfig};

use crate::config::variable;
use crate::terminal;

const HUB: &str = "https://huggingface.co";
/// A larger model would be too slow to run on each report.
const MAX_BYTES: u64 = 500 << 20;
const NEEDS: &str = "A model has config.json, tokenizer.json and model.safetensors";

pub(super) enum Source {
    Folder(PathBuf),
    Hub(String),
}

impl Source {
    /// A folder that exists wins. A name with no owner is one of sentence-transformers'.
    pub(super) fn parse(given: &str) -> Result<Self> {
        if Path::new(given).is_dir() {
            return Ok(Self::Folder(std::path::absolute(given).unwrap_or(given.into())));
        }
        let (owner, name) = given.split_once('/').unwrap_or(("sentence-transformers", given));
        let is_name = |part: &str| {
            part.starts_with(|sign: char| sign.is_ascii_alphanumeric())
                && part.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_.".contains(sign))
        };
        if is_name(owner) && is_name(name) {
            return Ok(Self::Hub(format!("{owner}/{name}")));
        }
        Err(Error::invalid("model", format!("{given:?} is neither a folder nor a model's name"))
            .with_hint("A name looks like sentence-transformers/all-MiniLM-L6-v2"))
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Hub(name) => name.clone(),
        }
    }

    pub(super) fn read(&self, file: &str) -> Result<Vec<u8>> {
        match self {
            Self::Folder(folder) => {
                let path = folder.join(file);
                File::open(&path).and_then(within_limit).map_err(|error| {
                    terminal::failure(&format!("Cannot read {}", path.display()), &error)
                        .with_hint(NEEDS)
                })
            }
            Self::Hub(name) => download(name, file),
        }
    }
}

fn download(name: &str, file: &str) -> Result<Vec<u8>> {
    let hub = variable("HF_ENDPOINT").unwrap_or(HUB.to_owned());
    let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
    terminal::note(&format!("Downloading {file} of {name}"));
    let content = match agent().get(&url).call() {
        // The hub does not tell a missing model from a private one.
        Err(ureq::Error::StatusCode(401 | 403 | 404)) => {
            let message = format!("Hugging Face has no public {file} for {name}");
            return Err(
                Error::new(Code::NotFound, message).with_hint(format!("Check the name. {NEEDS}"))
            );
        }
        reply => reply
            .map_err(ureq::Error::into_io)
            .and_then(|reply| within_limit(reply.into_body().into_reader())),
    };
    content.map_err(|error| {
        terminal::failure(&format!("Cannot download {file} of {name}"), &error).with_hint(
            "Try again, or get the files elsewhere and run `dayshift model install FOLDER`",
        )
    })
}

/// A client that trusts what the system trusts, as a company's proxy needs.
#[expect(deprecated, reason = "ring is the one provider that is built")]
fn agent() -> Agent {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(roots.into());
    let seconds = |seconds| Some(Duration::from_secs(seconds));
    let config = Agent::config_builder().tls_config(tls.build()).timeout_connect(seconds(15));
    config.timeout_recv_response(seconds(60)).timeout_recv_body(seconds(1800)).build().into()
}

fn within_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut content)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    Ok(content)
}
