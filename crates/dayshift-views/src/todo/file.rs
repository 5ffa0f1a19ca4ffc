//! A draft as a Markdown file with front matter, for a person's own editor.

use dayshift_api::Result;

use super::{Clash, Draft, Field};
use crate::front_matter::{FrontMatter, Head};

const GUIDE: &str = "Priority is critical, high, medium or low. Due takes a phrase: Friday 5pm.";

fn heads() -> impl Iterator<Item = Field> {
    Field::ALL.into_iter().filter(|field| !field.is_multiline())
}

impl Head for Field {
    fn named(name: &str) -> Option<Self> {
        let is_it = |text: &str| text.eq_ignore_ascii_case(name);
        heads().find(|field| is_it(field.title()) || is_it(field.name()))
    }

    fn caption(&self) -> String {
        self.title().to_owned()
    }

    fn listed() -> String {
        heads().map(Self::title).collect::<Vec<_>>().join(", ")
    }
}

impl Draft {
    /// The file to edit. What another person wrote in `clashes` stands in it as comments.
    pub fn to_file(&self, clashes: &[Clash]) -> String {
        let fields = heads().map(|field| (field, self.get(field).to_owned())).collect();
        let theirs = clashes.iter().map(|clash| (clash.field.title(), clash.theirs.as_str()));
        FrontMatter { fields, body: self.get(Field::Body).to_owned() }.write(GUIDE, theirs)
    }

    /// This draft with what a saved file says. A field whose line is gone stays as it is.
    pub fn with_file(&self, file: &[u8]) -> Result<Self> {
        let FrontMatter { fields, body } = FrontMatter::read(file)?;
        let mut draft = self.clone();
        for (field, value) in fields {
            draft.set(field, &value);
        }
        draft.set(Field::Body, &body);
        Ok(draft)
    }
}
