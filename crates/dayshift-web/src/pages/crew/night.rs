//! A night's attempts: in lanes for the eye, and as a list for a finger or a screen reader.

use dayshift_views::crew::{AttemptRow, Bar, NightView};
use dayshift_views::label::number;
use maud::{Markup, html};

use super::{NIGHTS, opening};
use crate::context::Context;
use crate::parts::{badge, counted_heading, nothing, tone};

/// How many attempts are listed at once.
const ROWS: usize = 50;
/// With more bars than this, they are too thin to point at, and their links would weigh too much.
const MAX_LINKED: usize = 120;
/// The page that is loaded again every few seconds draws no more than this.
const MAX_BRIEF: usize = 300;
const AXIS_HEIGHT: usize = 20;
/// A bar names its TODO if it is this high, and has this share of the width for each letter:
/// on a phone, and on a wide screen.
const NAMED_HEIGHT: usize = 20;
const LETTER_SHARES: [f64; 2] = [0.028, 0.011];

/// The totals and the timeline, as a way to the whole night.
pub(super) fn brief(ctx: &Context<'_>, night: &NightView) -> Markup {
    html! {
        section.card #night {
            (counted_heading(&night.title, night.total))
            (totals(night))
            @if (1..=MAX_BRIEF).contains(&night.bars.len()) { (timeline(night, None)) }
            p.more { a href=(ctx.to(NIGHTS)) { "Its attempts, and other nights" } }
        }
    }
}

pub(super) fn whole(ctx: &Context<'_>, night: &NightView) -> Markup {
    let first = ctx.here.query.text("from").parse().unwrap_or(0).min(night.attempts.len());
    let end = night.attempts.len().min(first + ROWS);
    let from =
        |first: usize| ctx.here.without_forms().with("night", &night.date).with("from", first);
    let steps = [("Earlier night", &night.earlier), ("Later night", &night.later)];
    html! {
        nav.buttons aria-label="Nights" {
            @for (title, date) in steps {
                @if let Some(date) = date { a.button href=(ctx.to(NIGHTS).with("night", date)) { (title) } }
            }
        }
        section.card #night {
            (counted_heading(&night.title, night.total))
            (totals(night))
            @if !night.bars.is_empty() {
                (timeline(night, Some(ctx).filter(|_| night.bars.len() <= MAX_LINKED)))
            }
            @if let Some(note) = night.left_out() { p.note { (note) } }
            ol.rows { @for row in &night.attempts[first..end] { (self::row(ctx, row)) } }
            @if night.attempts.len() > ROWS {
                p.more {
                    span { (first + 1) " to " (end) " of " (number(night.total)) }
                    @if first > 0 { a href=(from(first.saturating_sub(ROWS))) { "Previous page" } }
                    @if end < night.attempts.len() { a href=(from(end)) { "Next page" } }
                }
            }
        }
    }
}

fn totals(night: &NightView) -> Markup {
    html! {
        @if night.total == 0 {
            (nothing(NightView::EMPTY))
        } @else {
            p.totals {
                @for outcome in &night.outcomes { (badge(outcome)) " " }
                span.count { (night.usage) }
            }
        }
    }
}

/// With `linked_from`, each bar opens its attempt on that page.
fn timeline(night: &NightView, linked_from: Option<&Context<'_>>) -> Markup {
    let lane_height = (240 / night.lanes.max(1)).clamp(2, 22);
    let height = lane_height * night.lanes;
    // Widths are shares of the picture, so that its text keeps its size on any screen.
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let bar = |Bar { lane, span }: &Bar, row: &AttemptRow| {
        let width = (span.end - span.start).max(0.006);
        let name = row.todo.to_string();
        let [fits_phone, fits] = LETTER_SHARES.map(|share| width >= share * name.len() as f64);
        html! {
            rect.(tone(row.state.tone)) x=(percent(span.start)) y=(lane * lane_height)
                width=(percent(width)) height=(lane_height - lane_height / 5) {}
            @if fits && lane_height >= NAMED_HEIGHT {
                text.name.roomy[!fits_phone] x=(percent(span.start + width / 2.0))
                    y=(lane * lane_height + 13) { (name) }
            }
        }
    };
    html! {
        figure.timeline {
            span role="img" aria-label=(night.summary()) {}
            svg height=(height + AXIS_HEIGHT) aria-hidden="true" {
                @for (share, time) in &night.marks {
                    line x1=(percent(*share)) x2=(percent(*share)) y2=(height + 2) {}
                    text x=(percent(*share)) y=(height + AXIS_HEIGHT - 4) { (time) }
                }
                @for (place, row) in night.bars.iter().zip(&night.attempts) {
                    @if let Some(ctx) = linked_from {
                        a href=(opening(ctx, &row.id)) tabindex="-1" {
                            title { (row.todo) " " (row.state.text) ", " (row.took) }
                            (bar(place, row))
                        }
                    } @else { (bar(place, row)) }
                }
            }
        }
    }
}

fn row(ctx: &Context<'_>, row: &AttemptRow) -> Markup {
    let about = [&row.agent, &row.took, &row.usage].into_iter().filter(|it| !it.is_empty());
    html! {
        li.row id={ "night-" (row.id) } {
            a.open href=(opening(ctx, &row.id)) aria-current=[ctx.is_selected(&row.id).then_some("true")] {
                span.id { (row.todo) } " " span.title { (row.title) } " "
                span.meta {
                    (badge(&row.state)) " " time { (row.began) } " "
                    span.spent { (Vec::from_iter(about.map(String::as_str)).join(" · ")) }
                }
            }
        }
    }
}
