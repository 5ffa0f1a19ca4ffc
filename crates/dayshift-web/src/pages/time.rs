//! Clocks, converting, business days and the meeting planner.

use dayshift_api::{Error, Result};
use dayshift_views::time::{
    self, MeetingPlan, MeetingQuery, PlaceHours, Slot, TimeResult, WorldClock,
};
use maud::{Markup, html};

use crate::context::Context;
use crate::layout::Page;
use crate::parts::{self, explained};

/// A box's name and caption, and what stands for it while it is empty.
type Question<'a> = (&'static str, &'static str, &'a str);

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let client = ctx.client;
    let scope = &ctx.scope;
    let query = &ctx.here.query;
    let clocks =
        WorldClock::usual_places(scope).into_iter().map(|place| WorldClock::load(client, &place));
    let clocks = clocks.collect::<Result<Vec<_>>>()?;
    let asked = |(name, _, usual): Question<'_>| query.get(name).unwrap_or(usual).to_owned();
    let boxes = |questions: &[Question<'_>]| {
        html! { div.questions {
            @for (name, title, usual) in questions {
                (parts::field(name, title, query.text(name), usual))
            }
            button.unscripted { "Answer" }
        } }
    };

    let converting =
        [("time", "Time", "now"), ("in", "In", &*scope.workspace.timezone), ("to", "To", "Tokyo")];
    let [when, from, to] = converting.map(asked);
    let counting = [
        ("start", "From", "today"),
        ("end", "To", "in 30 days"),
        ("calendar", "Holidays", "This workspace's"),
    ];
    let [start, end, _] = counting.map(asked);
    let meeting = [
        ("places", "Places", "Berlin, Lisbon, New York"),
        ("day", "From", "now"),
        ("minutes", "Minutes", "30"),
    ];
    let [places, day, minutes] = meeting.map(asked);
    let own_hours = Vec::from_iter(time::places(&places).into_iter().map(|it| own_hours(ctx, it)));
    let minutes = minutes
        .trim()
        .parse()
        .map_err(|_| Error::invalid("minutes", "The minutes must be a whole number"));
    let plan = minutes.and_then(|minutes| {
        let own_hours = own_hours.clone();
        let query = MeetingQuery { places, from: day, minutes: Some(minutes), own_hours };
        MeetingPlan::load(client, scope, &query)
    });
    let main = html! {
        div.toolbar { h1 { "Time" } }
        div.scroll { form.dashboard #time action="/time" data-auto {
            (ctx.here.carried(&["workspace"]))
            div.figures { @for clock in &clocks {
                @let face = clock.at(ctx.now());
                div {
                    span { (clock.name()) }
                    strong.quiet[!face.is_day] { (face.time) }
                    small { (face.date) " · " (face.offset) }
                }
            } }
            section.card #convert {
                h2 { "Convert" } (boxes(&converting))
                (answer(time::convert(client, scope, &when, &from, &to)))
            }
            section.card #business-days {
                h2 { "Business days" } (boxes(&counting))
                (answer(time::business_days(client, scope, &start, &end, query.text("calendar"))))
            }
            section.card.wide #meeting {
                h2 { "Meeting planner" } (boxes(&meeting))
                (hours_boxes(&own_hours, plan.as_ref().ok()))
                div.answer { (plan.map_or_else(|error| refusal(&error), |plan| planner(&plan))) }
            }
        } }
    };
    Ok(Page::new("Time", main))
}

/// A place's boxes are named after it, so what is in them follows it when the list changes.
fn own_hours(ctx: &Context<'_>, place: String) -> PlaceHours {
    let text = |name| ctx.here.query.text(&format!("{name}.{place}")).to_owned();
    PlaceHours { holiday_calendar: text("holidays"), business_hours: text("hours"), place }
}

fn hours_boxes(places: &[PlaceHours], plan: Option<&MeetingPlan>) -> Markup {
    html! {
        div.places { @for (at, own) in places.iter().enumerate() {
            @let usual = plan.and_then(|plan| plan.strips.get(at)?.calendar.as_deref());
            div id={ "place-" (at) "-" (own.place.replace(char::is_whitespace, "-")) } {
                (parts::field(
                    &format!("hours.{}", own.place),
                    &format!("Hours in {}", own.place),
                    &own.business_hours,
                    "Try Sun-Thu 8-16"
                ))
                (parts::field(
                    &format!("holidays.{}", own.place),
                    "Holidays",
                    &own.holiday_calendar,
                    usual.unwrap_or("None")
                ))
            }
        } }
    }
}

fn refusal(error: &Error) -> Markup {
    html! { p.error { (explained(error)) } }
}

fn answer(answer: Result<TimeResult>) -> Markup {
    html! {
        div.answer aria-live="polite" {
            @match answer {
                Ok(answer) => {
                    p.headline { (answer.headline) }
                    (parts::facts(answer.facts.iter().map(|(name, value)| (&**name, &**value))))
                    (parts::warnings(&answer.warnings))
                }
                Err(error) => { (refusal(&error)) }
            }
        }
    }
}

fn planner(plan: &MeetingPlan) -> Markup {
    let cell = |slot: &Slot, class: &str, meaning: &str| {
        let starts_hour = slot.starts.minute() < 30;
        let title =
            format!("{}{}", slot.starts.strftime("%H:%M"), if slot.marked { meaning } else { "" });
        html! {
            td.(if slot.marked { class } else { "off" }).hour[starts_hour] title=(title) {
                @if starts_hour { (slot.starts.hour()) }
            }
        }
    };
    html! {
        div.sideways tabindex="0" role="group" aria-label="The hours of the day" {
            table.hours {
                caption { (plan.caption) }
                @for strip in &plan.strips {
                    tr {
                        th scope="row" { (strip.name) }
                        @for slot in &strip.slots { (cell(slot, "working", ", at work")) }
                    }
                }
                tr {
                    th scope="row" { "Meet" }
                    @for slot in &plan.slots { (cell(slot, "offered", ", on offer")) }
                }
            }
        }
        h3 { (plan.heading().trim_end_matches(':')) }
        div.sideways tabindex="0" role="group" aria-label="The times on offer" {
            table {
                thead {
                    tr {
                        th { "Date" }
                        th { "Here" }
                        @for strip in &plan.strips { th { (strip.name) } }
                    }
                }
                tbody { @for offer in &plan.offers {
                    tr {
                        th scope="row" { (offer.date) }
                        td { (offer.hours) }
                        @for hours in &offer.local { td { (hours) } }
                    }
                } }
            }
        }
        (parts::warnings(&plan.notes))
    }
}
