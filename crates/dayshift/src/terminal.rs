//! Writing to standard output and standard error.

use std::io::{self, IsTerminal, Write};

use dayshift_api::terminal::escape_json;
use dayshift_api::{Code, Error, Result};
pub(crate) use dayshift_views::label::escape_controls;

/// Prints text and a line break. A reader that has left, as `head` does, is no failure.
///
/// JSON is made safe for a terminal here, so that no command can forget. Text for people has been
/// through [`escape_controls`], which leaves nothing to escape.
pub(crate) fn print(text: &str) -> Result<()> {
    print_if_read(text)?;
    Ok(())
}

/// Like [`print()`], but tells whether anyone is still reading.
pub(crate) fn print_if_read(text: &str) -> Result<bool> {
    write_line(escape_json(text).as_bytes())
}

/// Prints a document exactly, unless it is a terminal that reads it.
pub(crate) fn print_document(text: &str) -> Result<()> {
    let shown = if io::stdout().is_terminal() { escape_controls(text) } else { text.into() };
    write_line(shown.as_bytes())?;
    Ok(())
}

/// The same for one line of a file, which need not be text. Tells whether anyone is still reading.
pub(crate) fn print_line_of_document(line: &[u8]) -> Result<bool> {
    if io::stdout().is_terminal() {
        return write_line(escape_controls(&String::from_utf8_lossy(line)).as_bytes());
    }
    write_line(line)
}

fn write_line(text: &[u8]) -> Result<bool> {
    let mut output = io::stdout().lock();
    match output.write_all(&[text, b"\n"].concat()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(failure("Cannot write to standard output", &error))
        }
        written => Ok(written.is_ok()),
    }
}

/// Tells the person something on standard error.
pub(crate) fn note(text: &str) {
    // If standard error is gone, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{}", escape_controls(text));
}

/// The error for something that the operating system would not do.
pub(crate) fn failure(what: &str, cause: &io::Error) -> Error {
    Error::new(Code::Unavailable, format!("{what}: {cause}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_characters_are_shown_and_not_obeyed() {
        for (text, shown) in [
            ("é\t😀\n", "é\t😀\n"),
            ("a\u{1b}[2J\u{9b}\r\nb\r", "a\\u{1b}[2J\\u{9b}\nb\\r"),
            ("\u{202e}txt", "\\u{202e}txt"),
        ] {
            assert_eq!(super::escape_controls(text), shown);
        }
    }
}
