//! A draft as a Markdown file with front matter, for a person's own editor.

use dayshift_api::{Error, Result};

use super::{Clash, Draft, Field};

const FENCE: &str = "---";
const GUIDE: &str = "\
# Priority is critical, high, medium or low. Due takes a phrase: Friday 5pm.
# The details go below, in Markdown. Quit without saving to change nothing.
";

fn heads() -> impl Iterator<Item = Field> {
    Field::ALL.into_iter().filter(|field| !field.is_multiline())
}

impl Draft {
    /// The file to edit. What another person wrote in `clashes` stands in it as comments.
    pub fn to_file(&self, clashes: &[Clash]) -> String {
        let mut file = format!("{FENCE}\n");
        file.extend(heads().map(|field| format!("{}: {}\n", field.title(), self.get(field))));
        file += GUIDE;
        for clash in clashes {
            file += &format!("#\n# Meanwhile someone else changed {} to:\n", clash.field.title());
            file.extend(clash.theirs.split(['\n', '\r']).map(|line| format!("#   {line}\n")));
        }
        format!("{file}{FENCE}\n{}\n", self.get(Field::Body))
    }

    /// This draft with what a saved file says. A field whose line is gone stays as it is.
    pub fn with_file(&self, file: &[u8]) -> Result<Self> {
        let text = decode(file).ok_or_else(|| {
            Error::invalid("file", "The file is not UTF-8 text").with_hint("Save it as UTF-8")
        })?;
        let refusal = |message: String| {
            let fields = heads().map(Field::title).collect::<Vec<_>>().join(", ");
            Error::invalid("file", message)
                .with_hint(format!("The fields are {fields}. The details follow a line of {FENCE}"))
        };
        let mut draft = self.clone();
        let mut seen = Vec::new();
        // An editor that is handed its own file again may add a second byte order mark.
        let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n').zip(1..);
        while let Some((line, number)) = lines.next() {
            let line = line.trim();
            if line == FENCE && !seen.is_empty() {
                draft.set(Field::Body, &lines.map(|(line, _)| line).collect::<String>());
                return Ok(draft);
            }
            if line.is_empty() || line == FENCE || line.starts_with('#') {
                continue;
            }
            let (name, value) = line.split_once(':').unwrap_or_default();
            let names = |field: &Field| {
                [field.title(), field.name()].iter().any(|it| it.eq_ignore_ascii_case(name.trim()))
            };
            let field = heads()
                .find(names)
                .ok_or_else(|| refusal(format!("Line {number} names no field")))?;
            if seen.contains(&field) {
                return Err(refusal(format!("Line {number} gives {} again", field.title())));
            }
            seen.push(field);
            draft.set(field, value);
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
