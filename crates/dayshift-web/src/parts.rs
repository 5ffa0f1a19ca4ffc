//! Small pieces that many pages share.

use dayshift_api::{Error, Moment};
use dayshift_views::event::EventSummary;
use dayshift_views::{Label, Listing, Tone, label, wording};
use jiff::Timestamp;
use maud::{Markup, PreEscaped, html};

use crate::address::Address;
use crate::context::Context;
use crate::icons::icon;
use crate::verb::Verb;

/// A list grows to this many rows, and then turns the page.
const MOST_ROWS: usize = 300;

pub(crate) const fn tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Quiet => "quiet",
        Tone::Active => "active",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

pub(crate) fn toned(label: &Label) -> Markup {
    html! { span.toned.(tone(label.tone)) { (label.text) } }
}

pub(crate) fn badge(label: &Label) -> Markup {
    html! { span.badge.(tone(label.tone)) { (label.text) } }
}

/// A state or a priority as its icon alone.
pub(crate) fn glyph(label: &Label) -> Markup {
    html! {
        span.glyph.(tone(label.tone)) role="img" aria-label=(label.text) title=(label.text) {
            (icon(&label.text))
        }
    }
}

pub(crate) fn hidden(name: &str, value: &str) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// A form that does `verb` to `item`, around its buttons.
pub(crate) fn action_form(
    ctx: &Context<'_>,
    verb: impl Verb,
    item: impl ToString,
    inside: Markup,
) -> Markup {
    html! {
        form.act method="post" action=(ctx.here.without_forms()) {
            (verb.field()) (hidden("item", &item.to_string())) (inside)
        }
    }
}

/// A key, shown on the control that it works.
pub(crate) fn key(name: &str) -> Markup {
    html! { kbd aria-hidden="true" { (name) } }
}

/// One of our own sentences, with its commands between backticks.
pub(crate) fn sentence(text: &str) -> Markup {
    html! {
        @for (index, piece) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

/// A user's Markdown.
pub(crate) fn markdown(source: &str) -> Markup {
    // A user's `<` is escaped by now, so these match only the tags that were written for them.
    let html = dayshift_formats::markdown::to_html(source)
        .replace("<a href=", "<a target=\"_blank\" rel=\"noopener noreferrer\" href=")
        .replace("<th style=\"text-align: ", "<th class=\"")
        .replace("<td style=\"text-align: ", "<td class=\"")
        .replace("<input ", "<input aria-label=\"Done\" ");
    html! { @if !html.is_empty() { div.prose { (PreEscaped(html)) } } }
}

pub(crate) fn moment(ctx: &Context<'_>, at: Timestamp) -> Markup {
    let zoned = at.to_zoned_datetime(ctx.scope.now.time_zone().clone());
    html! { time title=(label::in_full(&zoned)) { (label::ago(at, ctx.now())) } }
}

/// One of the API's times, as how long ago it was.
pub(crate) fn ago(ctx: &Context<'_>, at: Moment) -> Markup {
    moment(ctx, at.timestamp())
}

/// What fills a page that has nothing to show: a first sentence as its heading, then what to do.
pub(crate) fn empty(picture: &str, text: &str, actions: Markup) -> Markup {
    let (heading, advice) = text.split_once(". ").unwrap_or((text, ""));
    html! {
        div.empty { (icon(picture)) h2 { (heading) } p { (sentence(advice)) } (actions) }
    }
}

/// The same for a part of a page.
pub(crate) fn nothing(text: &str) -> Markup {
    html! { p.nothing { (sentence(text)) } }
}

pub(crate) fn explained(error: &Error) -> Markup {
    let text = wording::explain(error);
    html! { (text) @if !text.ends_with(['.', '?']) { "." } }
}

/// A refusal, which takes the focus so that it is in view.
pub(crate) fn problem(error: &Error) -> Markup {
    html! { p.error role="alert" tabindex="-1" autofocus { (explained(error)) } }
}

pub(crate) fn trouble(title: &str, error: &Error) -> Markup {
    html! {
        div.empty {
            (icon("alert")) h1 { (title) } p { (explained(error)) }
            a.button href="/" { "Go to the first page" }
        }
    }
}

pub(crate) fn warnings(warnings: &[String]) -> Markup {
    html! { @for warning in wording::warnings(warnings) { p.note { (warning) } } }
}

pub(crate) fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
    html! { dl.facts { @for (name, value) in facts { dt { (name) } dd { (value) } } } }
}

/// A heading with how many there are under it.
pub(crate) fn counted_heading(title: &str, count: u64) -> Markup {
    html! { h2 { (title) " " span.count { (label::number(count)) } } }
}

/// Links to the other ways of looking at the same things.
pub(crate) fn views(ctx: &Context<'_>, views: &[(&str, &str)]) -> Markup {
    let base = ctx.here.without_forms().without(&["rows", "from"]);
    html! {
        nav.views aria-label="Views" {
            @for (title, path) in views {
                a href=(base.at(path)) aria-current=[(ctx.here.path == *path).then_some("page")] {
                    (title)
                }
            }
        }
    }
}

pub(crate) fn search(ctx: &Context<'_>, what: &str) -> Markup {
    html! {
        label.search {
            (icon("search"))
            input #search type="search" name="q" value=(ctx.here.query.text("q")) data-key="/"
                placeholder="Search" aria-label={ "Search " (what) } autocomplete="off";
            (key("/"))
        }
    }
}

/// A menu of one field's values. With `any`, its first entry leaves the field out.
pub(crate) fn select<T: ToString>(
    name: &str,
    title: &str,
    any: Option<&str>,
    choices: &[T],
    chosen: &str,
) -> Markup {
    html! {
        select name=(name) aria-label=(title) {
            @if let Some(any) = any { option value="" { (any) } }
            @for choice in choices.iter().map(T::to_string) {
                option value=(choice) selected[choice == chosen] { (capitalised(&choice)) }
            }
        }
    }
}

pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A box with its caption, and an example of what it takes.
pub(crate) fn field(name: &str, title: &str, value: &str, example: &str) -> Markup {
    html! {
        label.field {
            span { (title) }
            input name=(name) value=(value) placeholder=(example) autocomplete="off";
        }
    }
}

/// The end of a list: how much of it this is, and the way to more.
pub(crate) fn more<T>(list: &Listing<T>, here: &Address) -> Markup {
    let shown = list.rows.len();
    html! {
        (warnings(&list.warnings))
        @if list.next.is_some() || here.query.has("from") {
            p.more {
                span { (shown) " of " (label::number(list.total)) }
                @if here.query.has("from") {
                    a href=(here.without(&["from", "rows"])) { "Back to the top" }
                }
                @match &list.next {
                    Some(_) if shown < MOST_ROWS => {
                        a href=(here.with("rows", shown + 50)) data-replace { "Show more" }
                    }
                    Some(next) => { a href=(here.with("from", next)) { "Next page" } }
                    None => {}
                }
            }
        }
    }
}

/// What stands beside a list, or on a phone in its place.
pub(crate) fn detail(ctx: &Context<'_>, name: &str, actions: Markup, body: Markup) -> Markup {
    let form = ctx.here.query.text("form");
    let query = &ctx.here.query;
    let close = if query.has("form") { ctx.here.without_forms() } else { ctx.selecting("") };
    html! {
        section.detail id={ "detail-" (form) (name) } aria-label=(name) tabindex="-1" {
            div.toolbar {
                span.id { (name) }
                div.actions { (actions) }
                a.button.bare href=(close) data-key="Escape" aria-label="Close"
                    title="Close (Esc)" {
                    (icon("close"))
                }
            }
            div.sheet { (body) }
        }
    }
}

/// Stands in for an item that cannot be shown.
pub(crate) fn missing(ctx: &Context<'_>, error: &Error) -> Markup {
    detail(ctx, ctx.here.query.text("id"), html! {}, problem(error))
}

pub(crate) fn events(ctx: &Context<'_>, events: &[EventSummary]) -> Markup {
    let words = |event: &EventSummary| {
        html! {
            span.title { (event.text) " " span.quiet { (event.title) } } (moment(ctx, event.at))
        }
    };
    html! {
        ol.events {
            @for event in events {
                li.(tone(event.tone)) id={ "event-" (event.cursor) } {
                    @match event.target(&ctx.scope.key) {
                        Some(location) => { a href=(ctx.link(&location)) { (words(event)) } }
                        None => { div { (words(event)) } }
                    }
                }
            }
        }
    }
}

/// A button that opens a small panel.
pub(crate) fn menu(title: Markup, inside: Markup) -> Markup {
    html! { details.menu { summary.button { (title) } div.panel { (inside) } } }
}
