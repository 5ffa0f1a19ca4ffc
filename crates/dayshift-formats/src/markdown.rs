//! Users' Markdown as HTML that runs nothing and loads nothing.

pub mod embed;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

/// Reads Markdown as forges do.
#[doc(hidden)]
pub fn parser(markdown: &str) -> Parser<'_> {
    let mut options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    options.set(Options::ENABLE_TABLES, has_affordable_tables(markdown));
    Parser::new_ext(markdown, options)
}

/// Short rows are filled with cells, so a wide head above many of them would take long.
fn has_affordable_tables(markdown: &str) -> bool {
    let widest = markdown.lines().map(|line| line.matches('|').count()).max().unwrap_or(0);
    widest * markdown.lines().count() <= 4 * markdown.len()
}

/// A user's Markdown. Raw HTML is shown as text, an image as its description and address, and only
/// links to the web or to mail are followed.
///
/// ```
/// let html = dayshift_formats::markdown::to_html("*a* <b>");
/// assert_eq!(html, "<p><em>a</em> &lt;b&gt;</p>\n");
/// ```
pub fn to_html(source: &str) -> String {
    let mut events = Vec::new();
    let mut closers = Vec::new();
    let mut cost = 0;
    for event in parser(source) {
        if let Event::Start(
            Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. },
        ) = &event
        {
            cost += dest_url.len() + title.len();
        }
        events.push(match event {
            Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
            Event::Start(Tag::Link { link_type, ref dest_url, .. }) => {
                let starts = |scheme: &&str| dest_url.to_ascii_lowercase().starts_with(scheme);
                if link_type == LinkType::Email
                    || ["https://", "http://", "mailto:"].iter().any(starts)
                {
                    closers.push(Event::End(TagEnd::Link));
                    event
                } else {
                    closers.push(address(dest_url, link_type, ""));
                    continue;
                }
            }
            Event::Start(Tag::Image { link_type, dest_url, .. }) => {
                closers.push(address(&dest_url, link_type, "]"));
                Event::Text("[Image: ".into())
            }
            Event::End(TagEnd::Link | TagEnd::Image) => closers.pop().unwrap_or(Event::SoftBreak),
            other => other,
        });
    }
    // One long address that many links name would swell the page.
    if cost > 4 * source.len() {
        let code = Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
        events = vec![code, Event::Text(source.into()), Event::End(TagEnd::CodeBlock)];
    }
    let mut html = String::with_capacity(source.len());
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// A user's Markdown as one line of text, without its marks.
///
/// ```
/// let text = dayshift_formats::markdown::to_line("# Done\n- a **`<b>`** [link](http://x)\n- 2 * 3");
/// assert_eq!(text, "Done a <b> link 2 * 3");
/// ```
pub fn to_line(source: &str) -> String {
    let mut line = String::new();
    for event in parser(source) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                line += &text;
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            // Without its mark, what is struck out would read as meant.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => line += "~~",
            _ => line.push(' '),
        }
    }
    Vec::from_iter(line.split_whitespace()).join(" ")
}

/// What ends a link that is not followed: its address, if that is a web page's or a file's.
fn address(url: &str, link_type: LinkType, end: &str) -> Event<'static> {
    let is_worth_showing = !url.contains(':') || url.starts_with("http");
    if is_worth_showing && link_type != LinkType::Autolink && !url.is_empty() {
        Event::Text(format!(" ({url}){end}").into())
    } else {
        Event::Text(end.to_owned().into())
    }
}

/// A body's headings rank below those of the page around it.
fn lower(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 3).unwrap_or(HeadingLevel::H6)
}
