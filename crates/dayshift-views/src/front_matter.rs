//! A Markdown file that starts with fields, for a person's own editor.

use dayshift_api::{Error, Result};

const FENCE: &str = "---";
const GUIDE: &str = "The details go below, in Markdown. Quit without saving to change nothing.";

/// A field of one line.
pub(crate) trait Head: Sized + PartialEq {
    /// The one that a line starts with.
    fn named(name: &str) -> Option<Self>;

    fn caption(&self) -> String;

    /// All of them, in words.
    fn listed() -> String;
}

/// The fields, and the details that follow them.
pub(crate) struct FrontMatter<H> {
    pub(crate) fields: Vec<(H, String)>,
    pub(crate) body: String,
}

impl<H: Head> FrontMatter<H> {
    /// The file to edit. `guide` and the captions and texts of `theirs` stand in it as comments.
    pub(crate) fn write<'a>(
        &self,
        guide: &str,
        theirs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        let mut file = format!("{FENCE}\n");
        for (head, value) in &self.fields {
            file += &format!("{}: {value}\n", head.caption());
        }
        file.extend(guide.lines().chain([GUIDE]).map(|line| format!("# {line}\n")));
        for (caption, text) in theirs {
            file += &format!("#\n# Meanwhile someone else changed {caption} to:\n");
            file.extend(text.split(['\n', '\r']).map(|line| format!("#   {line}\n")));
        }
        format!("{file}{FENCE}\n{}\n", self.body)
    }

    /// What a saved file says.
    pub(crate) fn read(file: &[u8]) -> Result<Self> {
        let text = decode(file).ok_or_else(|| {
            Error::invalid("file", "The file is not UTF-8 text").with_hint("Save it as UTF-8")
        })?;
        let refusal = |message: String| {
            let fields = H::listed();
            Error::invalid("file", message)
                .with_hint(format!("The fields are {fields}. The details follow a line of {FENCE}"))
        };
        let mut fields: Vec<(H, String)> = Vec::new();
        // An editor that is handed its own file again may add a second byte order mark.
        let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n').zip(1..);
        while let Some((line, number)) = lines.next() {
            let line = line.trim();
            if line == FENCE && !fields.is_empty() {
                return Ok(Self { fields, body: lines.map(|(line, _)| line).collect() });
            }
            if line.is_empty() || line == FENCE || line.starts_with('#') {
                continue;
            }
            let (name, value) = line.split_once(':').unwrap_or_default();
            let head = H::named(name.trim())
                .ok_or_else(|| refusal(format!("Line {number} names no field")))?;
            if fields.iter().any(|(other, _)| *other == head) {
                return Err(refusal(format!("Line {number} gives {} again", head.caption())));
            }
            fields.push((head, value.trim().to_owned()));
        }
        Err(refusal(format!("No line of {FENCE} ends the fields")))
    }
}

/// The text of a file that is in UTF-8 or has a byte order mark.
fn decode(file: &[u8]) -> Option<String> {
    let decoded = dayshift_api::encoding::decode(file);
    if decoded.is_malformed {
        return None;
    }
    // A file's lines may all end in a lone carriage return.
    let text = decoded.text;
    Some(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
}
