//! Lines from standard input, read on a thread so that one can interrupt a reply.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};

use crate::services::Keyboard;

/// The bytes kept of a line. It is more than `voice_turn` takes, so a cut line is refused.
const LONGEST: u64 = 8192;

/// The default has no lines. Clones share theirs.
#[derive(Clone, Default)]
pub(crate) struct LineReader {
    incoming: Option<Rc<Receiver<String>>>,
    next: Rc<RefCell<Option<String>>>,
    /// A script's lines are all there at once, so they wait their turn.
    is_person: bool,
}

impl LineReader {
    pub(crate) fn read(input: impl Read + Send + 'static, is_person: bool) -> Self {
        let (sender, incoming) = mpsc::sync_channel(16);
        std::thread::spawn(move || {
            let mut input = BufReader::new(input);
            while let Some(line) = read_line(&mut input) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { incoming: Some(Rc::new(incoming)), next: Rc::default(), is_person }
    }

    /// Whether a person has pressed Enter, with or without words before it.
    pub(super) fn interrupts(&self) -> bool {
        self.next.replace(self.take());
        self.is_person && self.next.borrow().is_some()
    }
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    if input.take(LONGEST).read_until(b'\n', &mut line).ok()? == 0 {
        return None;
    }
    if line.len() as u64 == LONGEST && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(dayshift_api::encoding::decode(&line).text.trim().to_owned())
}

impl Keyboard for LineReader {
    fn wait(&self) -> Option<String> {
        self.next.take().or_else(|| self.incoming.as_ref()?.recv().ok())
    }

    fn take(&self) -> Option<String> {
        self.next.take().or_else(|| self.incoming.as_ref()?.try_recv().ok())
    }

    fn has_typed(&self) -> bool {
        while self.interrupts() {
            if self.next.borrow_mut().take_if(|line| line.is_empty()).is_none() {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn lines_are_trimmed_and_the_rest_of_a_long_one_is_no_command() {
        let text = format!("\u{feff}one \r\n\n{}yes\ntwo", "x".repeat(8192));
        let keys = LineReader::read(Cursor::new(text), false);
        let lines: Vec<_> = std::iter::from_fn(|| keys.wait()).collect();
        assert_eq!(lines, ["one", "", &"x".repeat(8192), "two"]);
        assert_eq!((LineReader::default().wait(), LineReader::default().take()), (None, None));
    }

    #[test]
    fn only_a_person_interrupts() {
        for (is_person, lines, has_typed, next) in [
            (true, &["", "", "no"][..], true, Some("no")),
            (true, &[""], false, None),
            (false, &["", "no"], false, Some("")),
        ] {
            let (sender, incoming) = mpsc::channel();
            for line in lines {
                sender.send(line.to_string()).unwrap();
            }
            let keys =
                LineReader { incoming: Some(incoming.into()), is_person, ..LineReader::default() };
            assert_eq!((keys.interrupts(), keys.has_typed()), (is_person, has_typed));
            assert_eq!(keys.take().as_deref(), next);
        }
    }
}
