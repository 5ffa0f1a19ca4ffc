//! Markdown as styled lines.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use ratatui::style::{Modifier, Style};

use super::text::{ACCENT, BOLD, Cells, Line, PLAIN, Span, checkbox, dim, plain, span};
use super::wrap::{MIN_WIDTH, wrap};

/// Deeper lists and quotes are indented no further.
const MAX_DEPTH: usize = 8;

/// What starts the lines of a block.
struct Prefix {
    next: Span,
    later: Span,
}

#[derive(Default)]
struct Writer {
    width: usize,
    lines: Vec<Line>,
    line: Vec<Span>,
    styles: Vec<Style>,
    /// One for each open item, quote or code block.
    prefixes: Vec<Prefix>,
    /// The next number in each open list that has them.
    numbers: Vec<Option<u64>>,
    /// The address of each open link, and where in the line its text starts.
    links: Vec<(String, usize)>,
    table: Vec<Vec<Line>>,
    is_verbatim: bool,
    wants_gap: bool,
}

pub(super) fn lines(text: &str, width: usize) -> Vec<Line> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut writer = Writer { width, ..Writer::default() };
    for event in Parser::new_ext(text, options) {
        writer.write(event);
    }
    writer.end_line();
    writer.lines
}

impl Writer {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or(PLAIN)
    }

    fn restyle(&mut self, modifier: Modifier) {
        self.styles.push(self.style().add_modifier(modifier));
    }

    fn end_line(&mut self) {
        if self.line.is_empty() {
            return;
        }
        if std::mem::take(&mut self.wants_gap) {
            self.lines.push(Line::default());
        }
        let depth = self.prefixes.len().min(MAX_DEPTH);
        let prefixes = &mut self.prefixes[..depth];
        let indent: usize = prefixes.iter().map(|prefix| prefix.next.cells()).sum();
        let width = self.width.saturating_sub(indent).max(MIN_WIDTH);
        for text in wrap(std::mem::take(&mut self.line), width) {
            let mut line = Line::default();
            for prefix in prefixes.iter_mut() {
                line += std::mem::replace(&mut prefix.next, prefix.later.clone());
            }
            line.extend(text);
            self.lines.push(line);
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        self.wants_gap = self.numbers.is_empty() && !self.lines.is_empty();
    }

    fn write(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) if self.is_verbatim => {
                for line in text.lines() {
                    self.line.push(plain(line.replace('\t', "    ")));
                    self.end_line();
                }
            }
            Event::Code(text) => self.line.push(span(&*text, self.style().patch(ACCENT))),
            Event::Text(text) | Event::InlineHtml(text) => {
                self.line.push(span(&*text, self.style()))
            }
            Event::TaskListMarker(is_done) => self.line.extend([checkbox(is_done), plain(" ")]),
            // Agents paste logs and lists of facts, so a line break stays one, as in an issue.
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Rule => {
                self.line.push(dim("─".repeat(self.width.min(24))));
                self.end_block();
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong | Tag::TableHead => {
                self.styles.push(self.style().patch(BOLD))
            }
            Tag::Emphasis => self.restyle(Modifier::ITALIC),
            Tag::Strikethrough => self.restyle(Modifier::CROSSED_OUT),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push((dest_url.into_string(), self.line.len()));
                self.restyle(Modifier::UNDERLINED);
            }
            Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::HtmlBlock => {
                self.end_line();
                self.is_verbatim = !matches!(tag, Tag::BlockQuote(_));
                let mark = dim(if self.is_verbatim { "│ " } else { "> " });
                self.prefixes.push(Prefix { next: mark.clone(), later: mark });
            }
            Tag::List(first) => {
                self.end_line();
                self.numbers.push(first);
            }
            Tag::Item => {
                let mark = match self.numbers.last_mut() {
                    Some(Some(number)) => {
                        let mark = format!("{number}. ");
                        *number += 1;
                        mark
                    }
                    _ => "• ".to_owned(),
                };
                let later = plain(" ".repeat(mark.cells()));
                self.prefixes.push(Prefix { next: dim(mark), later });
            }
            Tag::Table(_) | Tag::TableRow => {
                self.end_line();
                self.table.push(Vec::new());
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(_) => {
                self.styles.pop();
                self.end_block();
            }
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::TableHead => {
                self.styles.pop();
            }
            TagEnd::Link | TagEnd::Image => {
                self.styles.pop();
                // The address is shown, so that the words cannot hide where it leads.
                let (address, start) = self.links.pop().unwrap_or_default();
                let text: String =
                    self.line.iter().skip(start).map(|span| &*span.content).collect();
                if text != address {
                    self.line.push(dim(format!(" ({address})")));
                }
            }
            TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::Item => {
                self.end_block();
                self.prefixes.pop();
                self.is_verbatim = false;
            }
            TagEnd::List(_) => {
                self.numbers.pop();
                self.end_block();
            }
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.line);
                if let Some(row) = self.table.last_mut() {
                    row.push(cell.into());
                }
            }
            TagEnd::Table => self.end_table(),
            TagEnd::Paragraph => self.end_block(),
            _ => {}
        }
    }

    fn end_table(&mut self) {
        let table = std::mem::take(&mut self.table);
        let column = |index| table.iter().filter_map(move |row| row.get(index)).map(Line::cells);
        let count = table.first().map_or(0, Vec::len);
        let widths: Vec<_> = (0..count).map(|index| column(index).max().unwrap_or(0)).collect();
        // One that is too wide wraps better without its padding.
        let fits = widths.iter().map(|width| width + 3).sum::<usize>() <= self.width + 3;
        for row in table {
            for (cell, width) in row.into_iter().zip(&widths) {
                let padding = plain(" ".repeat(if fits { width - cell.cells() } else { 0 }));
                self.line.extend(cell.into_iter().chain([padding, dim(" │ ")]));
            }
            self.line.pop();
            self.end_line();
        }
        self.end_block();
    }
}

#[cfg(test)]
mod tests {
    use super::super::text::unstyled;

    #[test]
    fn each_kind_of_markdown_has_its_shape() {
        for (text, shown) in [
            ("# Head\n*a* **b** ~~c~~ `d`\ne", "Head\n\na b c d\ne"),
            (
                "- one two three four five six\n  - [x] in\n\nafter",
                "• one two three four\n  five six\n  • [x] in\n\nafter",
            ),
            ("3. a\n4. b", "3. a\n4. b"),
            ("> said\n\n```\n\tx\n\ny\n```", "> said\n\n│     x\n│\n│ y"),
            ("[docs](http://a) <http://b>", "docs (http://a)\nhttp://b"),
            ("|a|bb|\n|-|-|\n|ccc|d|", "a   │ bb\nccc │ d"),
            ("|a|b|\n|-|-|\n|one two three four|five|", "a │ b\none two three four │\nfive"),
            (
                "<div>\nx\n</div>\n\na <b>c\n\n---",
                "│ <div>\n│ x\n│ </div>\n\na <b>c\n\n────────────────────",
            ),
            ("&#27;[2J \u{202e}", "\\u{1b}[2J \\u{202e}"),
        ] {
            assert_eq!(unstyled(&super::lines(text, 20)), shown);
        }
        assert_eq!(unstyled(&super::lines(&format!("{}x", ">".repeat(5000)), 20)).len(), 17);
    }
}
