//! An item of the inbox in full.

use dayshift_api::work::InboxKind;
use dayshift_views::inbox::InboxDetail;
use dayshift_views::label;

use super::Page;
use crate::draw::diff;
use crate::draw::text::{BOLD, Line, Span, dim, dotted, plain, span, toned};

impl Page<'_, '_> {
    pub(super) fn inbox(&mut self, detail: &InboxDetail) {
        let row = &detail.row;
        let item = &row.item;
        self.add(span(&item.title, BOLD));
        let ago = self.ago(item.since);
        let priority = toned(&label::priority(item.priority));
        self.add(dotted([toned(&row.kind()), plain(&item.workspace), priority, ago]));
        if matches!(item.kind, InboxKind::Question | InboxKind::Review) {
            self.heading(&row.heading(), Span::default());
            self.markdown(row.text());
        } else {
            self.verbatim(&row.heading(), Some(&row.text().to_owned()));
        }
        for (option, number) in item.options.iter().zip(1..) {
            self.add_after(dim(format!("{number}. ")), plain(option));
        }
        if row.actions().is_empty() {
            self.add(dim(row.why_no_actions()));
        }
        self.verbatim("It was sent back before", detail.rejection.as_ref());
        for (heading, note) in &detail.attempts {
            self.heading(heading, Span::default());
            self.markdown(note);
        }
        self.evidence(detail);
        if !detail.body.is_empty() {
            self.heading("What the TODO asks for", Span::default());
            self.markdown(&detail.body);
        }
        match &detail.diff {
            Some(Ok(changes)) => {
                self.heading("Changes", dim(changes.summary()));
                self.lines.extend(diff::lines(changes, self.width));
            }
            Some(Err(why)) => {
                self.heading("Changes", Span::default());
                self.add(dim(why));
            }
            None => {}
        }
    }

    fn evidence(&mut self, detail: &InboxDetail) {
        if let Some((verdict, command)) = detail.verdict() {
            self.lines.push(Line::default());
            self.add(dotted([toned(&verdict), dim(command)]));
        }
        for (name, value) in &detail.facts {
            self.fact(name, Some(value));
        }
        self.fact("Then", detail.consequence());
        // What a check that passed printed would only push the diff out of sight.
        if !detail.check.as_ref().is_some_and(|check| check.passed) {
            self.verbatim("What it printed", detail.output.as_ref());
        }
    }
}
