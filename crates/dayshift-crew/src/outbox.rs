//! The logs, diffs and check outputs that are yet to be published.
//!
//! Logs and diffs wait in their files, so an outage costs no memory, and nobody who adds to them waits.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use dayshift_api::TodoId;
use dayshift_api::crew::OutputPiece;
use dayshift_api::semaphore::lock;
use dayshift_api::work::{Check, OutputKind};

use crate::job::Held;

/// No piece is added to a batch that is so long in JSON. With the longest, it stays under a server's 1 MiB.
const FULL_BYTES: usize = 400_000;
const MAX_PIECES: usize = 500;

#[derive(Default)]
pub(crate) struct Outbox(Mutex<Vec<Arc<Output>>>);

struct Output {
    id: TodoId,
    attempt: u32,
    source: Source,
    /// How many of its bytes have arrived.
    sent: AtomicU32,
    /// Whether nothing more will be added to it.
    is_closed: AtomicBool,
}

enum Source {
    Log(PathBuf),
    Diff { path: PathBuf, is_whole: bool },
    Check { check: Check, text: String },
}

/// What one call carries.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) pieces: Vec<OutputPiece>,
    /// Whether more is ready than fitted.
    pub(crate) has_more: bool,
    /// How far each output has come once this has arrived, and whether that is its end.
    progress: Vec<(Arc<Output>, u32, bool)>,
}

impl Outbox {
    /// Follows a log as it grows, until it is closed.
    pub(crate) fn open_log(&self, claim: &Held, path: PathBuf) {
        self.add(claim, Source::Log(path));
    }

    pub(crate) fn close_log(&self, claim: &Held) {
        for output in lock(&self.0).iter().filter(|output| output.is_of(claim, OutputKind::Log)) {
            output.is_closed.store(true, Ordering::SeqCst);
        }
    }

    pub(crate) fn add_diff(&self, claim: &Held, path: PathBuf, is_whole: bool) {
        self.add(claim, Source::Diff { path, is_whole });
    }

    pub(crate) fn add_check(&self, claim: &Held, check: Check, text: String) {
        self.add(claim, Source::Check { check, text });
    }

    fn add(&self, claim: &Held, source: Source) {
        let kind = source.kind();
        let mut outputs = lock(&self.0);
        outputs.retain(|output| !output.is_of(claim, kind));
        outputs.push(Arc::new(Output {
            id: claim.id,
            attempt: claim.attempt,
            source,
            sent: AtomicU32::new(0),
            is_closed: AtomicBool::new(kind != OutputKind::Log),
        }));
    }

    /// What to send next. Diffs and checks come first, since a review waits for them, and then the
    /// shortest logs, so that one agent's flood does not hold up the others.
    pub(crate) fn next_batch(&self) -> Batch {
        let mut outputs = lock(&self.0).clone();
        outputs.sort_by_key(|output| {
            (output.source.kind() == OutputKind::Log, output.sent.load(Ordering::SeqCst))
        });
        let mut batch = Batch::default();
        let mut bytes = 0;
        for output in outputs {
            // Before it is read, so that nothing that is written meanwhile is lost.
            let is_closed = output.is_closed.load(Ordering::SeqCst);
            let mut from = output.sent.load(Ordering::SeqCst);
            let mut is_last = false;
            while !is_last {
                if bytes >= FULL_BYTES || batch.pieces.len() >= MAX_PIECES {
                    batch.has_more = true;
                    break;
                }
                let (text, has_more) = output.source.read(from);
                is_last = !has_more;
                if text.is_empty() && !is_closed {
                    break;
                }
                let piece = output.piece(from, text, is_last && is_closed);
                from += piece.text.len() as u32;
                bytes += serde_json::json!(piece).to_string().len();
                batch.pieces.push(piece);
            }
            batch.progress.push((output, from, is_last && is_closed));
        }
        batch
    }

    /// Takes note that `batch` has arrived.
    pub(crate) fn acknowledge(&self, batch: Batch) {
        for (output, sent, is_finished) in batch.progress {
            output.sent.store(sent, Ordering::SeqCst);
            if is_finished {
                lock(&self.0).retain(|other| !Arc::ptr_eq(other, &output));
            }
        }
    }
}

impl Output {
    fn is_of(&self, claim: &Held, kind: OutputKind) -> bool {
        self.id == claim.id && self.attempt == claim.attempt && self.source.kind() == kind
    }

    fn piece(&self, from: u32, text: String, is_last: bool) -> OutputPiece {
        let is_cut = matches!(self.source, Source::Diff { is_whole: false, .. });
        let check = match &self.source {
            Source::Check { check, .. } => Some(check.clone()),
            Source::Log(_) | Source::Diff { .. } => None,
        };
        OutputPiece {
            id: self.id,
            attempt: self.attempt,
            kind: self.source.kind(),
            from,
            text,
            complete: is_last && !is_cut,
            check,
        }
    }
}

impl Source {
    fn kind(&self) -> OutputKind {
        match self {
            Self::Log(_) => OutputKind::Log,
            Self::Diff { .. } => OutputKind::Diff,
            Self::Check { .. } => OutputKind::Check,
        }
    }

    /// A piece's worth from the offset `from`, and whether there is more. A file that cannot be read is empty.
    fn read(&self, from: u32) -> (String, bool) {
        let path = match self {
            Self::Log(path) | Self::Diff { path, .. } => path,
            Self::Check { text, .. } => return (text.clone(), false),
        };
        let mut bytes = Vec::new();
        let _ = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(from.into()))?;
            file.take(OutputPiece::MAX_CHARS as u64).read_to_end(&mut bytes)
        });
        let has_more = bytes.len() == OutputPiece::MAX_CHARS;
        (as_text(&bytes), has_more)
    }
}

/// `bytes` as text in which each keeps its offset. A character that is cut off is left for the next piece.
fn as_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        if text.len() + chunk.invalid().len() < bytes.len() {
            text += &"?".repeat(chunk.invalid().len());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_arrives_whole_in_batches_that_fit_a_message_though_some_are_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        let text = format!("a{}{}", "é".repeat(100_000), "\u{1}".repeat(300_000));
        std::fs::write(&path, [b"\xff", text.as_bytes()].concat()).unwrap();
        let claim = Held {
            id: TodoId::new(1),
            title: String::new(),
            created: jiff::Timestamp::UNIX_EPOCH,
            attempt: 1,
            agent: String::new(),
            lease: String::new(),
        };
        let outbox = Outbox::default();
        outbox.open_log(&claim, path);
        let mut arrived = String::new();
        let mut has_more = true;
        while has_more {
            let lost = outbox.next_batch();
            let batch = outbox.next_batch();
            assert_eq!(batch.pieces, lost.pieces);
            assert!(serde_json::json!(batch.pieces).to_string().len() < 800_000);
            for piece in &batch.pieces {
                assert_eq!((piece.from as usize, piece.complete), (arrived.len(), false));
                arrived += &piece.text;
            }
            has_more = batch.has_more;
            outbox.acknowledge(batch);
        }
        assert!(arrived == format!("?{text}"));
        assert_eq!(outbox.next_batch().pieces, []);
        outbox.close_log(&claim);
        let last = outbox.next_batch();
        assert!(last.pieces[0].complete);
        outbox.acknowledge(last);
        assert_eq!(outbox.next_batch().pieces, []);
    }
}
