//! The crew: what it is doing now, and what it did by night.

mod attempt;
mod controls;
mod night;
mod now;

use dayshift_api::Result;
use dayshift_views::Detail;
use dayshift_views::crew::{AttemptRow, Crew};
use maud::{Markup, html};

pub(super) use self::attempt::{attempts, waits};
use crate::address::Address;
use crate::context::Context;
use crate::layout::Page;
use crate::parts;

const NOW: &str = "/crew";
const NIGHTS: &str = "/crew/nights";
/// The fields of an address that say what is shown of the selected attempt.
const OF_AN_ATTEMPT: [&str; 4] = ["show", "before", "file", "line"];

pub(crate) fn page(ctx: &Context<'_>, crew: &Crew, detail: Option<Result<Detail>>) -> Page {
    let by_night = ctx.here.path == NIGHTS;
    // An open attempt has the eye, and on a phone the whole screen.
    let is_changing = match &detail {
        Some(Ok(Detail::Attempt(attempt))) if attempt.is_changing => true,
        _ => crew.is_changing() && !by_night,
    };
    let main = html! {
        div.split.even data-poll=[is_changing.then_some(Crew::POLL.as_millis())] {
            div.pane {
                div.toolbar {
                    h1 { "Crew" }
                    nav.views aria-label="Views" {
                        @for (title, path) in [("Now", NOW), ("Nights", NIGHTS)] {
                            a href=(ctx.to(path)) aria-current=[(ctx.here.path == path).then_some("page")] {
                                (title)
                            }
                        }
                    }
                    div.actions { @if crew.can_pause { (controls::pause(ctx)) } }
                }
                div.scroll {
                    @if let Some(paused) = &crew.paused { (controls::paused(ctx, crew, paused)) }
                    @if crew.is_empty() {
                        (parts::empty("crew", Crew::EMPTY, html! {}))
                    } @else if by_night {
                        div.crew { (night::whole(ctx, &crew.night)) }
                    } @else {
                        div.crew { (now::cards(ctx, crew)) (night::brief(ctx, &crew.night)) }
                    }
                }
            }
            @match &detail {
                Some(Ok(Detail::Attempt(attempt))) => { (attempt::detail(ctx, attempt)) }
                Some(Err(error)) => { (parts::missing(ctx, error)) }
                _ => {}
            }
        }
    };
    Page::new("Crew", main)
}

/// This page with an attempt open, at the end of its log.
fn opening(ctx: &Context<'_>, id: &str) -> Address {
    ctx.selecting(id).without(&OF_AN_ATTEMPT)
}

/// Who makes an attempt, where, for how long and at what cost.
fn facts(row: &AttemptRow) -> Markup {
    html! {
        @for fact in row.facts().into_iter().filter(|fact| !fact.is_empty()) {
            span.toned.quiet { bdi { (fact) } } " "
        }
    }
}

/// A program's output in a box that stays at its end. `crew.js` holds it still once the reader scrolls.
fn log(id: &str, name: &str, text: &str) -> Markup {
    html! {
        div.output {
            div.log id=(id) tabindex="0" role="group" aria-label=(name) { pre { (text) } }
            button.follow.scripted type="button" { "Follow the end" }
        }
    }
}
