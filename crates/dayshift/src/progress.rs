//! A progress bar on standard error.

use std::io::{self, IsTerminal, Stderr, Write};

const WIDTH: usize = 30;

/// A line that is redrawn in place, and wiped when it is dropped.
pub(crate) struct Bar<W: Write> {
    out: Option<W>,
    label: &'static str,
    shown: String,
}

impl Bar<Stderr> {
    /// A bar that shows nothing unless a person is watching.
    pub(crate) fn on_terminal(label: &'static str) -> Self {
        let out = Some(io::stderr()).filter(IsTerminal::is_terminal);
        let mut bar = Self { out, label, shown: String::new() };
        bar.show(0, 0);
        bar
    }
}

impl<W: Write> Bar<W> {
    /// Shows that `done` of `total` are done. A total of 0 is unknown.
    pub(crate) fn show(&mut self, done: u64, total: u64) {
        let line = match done.min(total).saturating_mul(100).checked_div(total) {
            None => format!("{}...", self.label),
            Some(percent) => {
                let filled = "#".repeat(percent as usize * WIDTH / 100);
                format!("{} [{filled:WIDTH$}] {percent:3}%", self.label)
            }
        };
        self.draw(line);
    }

    fn draw(&mut self, line: String) {
        if let Some(out) = self.out.as_mut().filter(|_| line != self.shown) {
            // A bar that cannot be drawn must not stop the work.
            let _ = write!(out, "\r{line:width$}\r", width = self.shown.len());
            self.shown = line;
        }
    }
}

impl<W: Write> Drop for Bar<W> {
    fn drop(&mut self) {
        self.draw(String::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_each_change_once_and_wipes_itself() {
        let mut out = Vec::new();
        let mut bar = Bar { out: Some(&mut out), label: "Go", shown: String::new() };
        for (done, total) in [(5, 0), (500, 1000), (501, 1000), (9, 8)] {
            bar.show(done, total);
        }
        drop(bar);
        let half = "#".repeat(15);
        let blank = " ".repeat(15);
        let lines = [
            "Go...".to_owned(),
            format!("Go [{half}{blank}]  50%"),
            format!("Go [{half}{half}] 100%"),
            " ".repeat(40),
        ];
        assert_eq!(String::from_utf8(out).unwrap(), format!("\r{}\r", lines.join("\r\r")));
    }
}
