//! Line icons on a grid of 16, drawn once in each page and then named.

use maud::{Markup, html};

const RING: &str = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

/// Each name, whether it stands in a ring, and its strokes.
const ICONS: &[(&str, bool, &str)] = &[
    ("inbox", false, "M2 3.5h12v9H2zM2 4.5l6 4.5 6-4.5"),
    ("overview", false, "M2.5 2.5h4v6h-4zM9.5 2.5h4v3h-4zM2.5 11.5h4v2h-4zM9.5 8.5h4v5h-4z"),
    ("todos", false, "m2 4.5 1.5 1.5L6 3M2 11l1.5 1.5L6 9.5M9 4.5h5M9 11h5"),
    ("triage", false, "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 2h3l1-2H14"),
    ("requirements", false, "M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5M6 8.5h4M6 11h4"),
    ("crew", false, "M2 3h12v10H2zM4.5 6l2 2-2 2M8.5 10.5h3"),
    ("time", true, "M8 5v3.2l2 1.3"),
    (
        "settings",
        false,
        "M2 5h6M12 5h2M2 11h2M8 11h6M10 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM6 9a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
    ),
    ("back", false, "M13 8H3M7 4 3 8l4 4"),
    ("down", false, "m4.5 6.5 3.5 3.5 3.5-3.5"),
    ("more", false, "M3 7.5v1M8 7.5v1M13 7.5v1"),
    ("close", false, "m4 4 8 8M12 4l-8 8"),
    ("add", false, "M8 3v10M3 8h10"),
    ("search", false, "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3"),
    ("tick", false, "m3.5 8.5 3 3 6-7"),
    ("alert", false, "M8 2.5 14 13H2zM8 6.5V9M8 11v.1"),
    ("ready", true, ""),
    ("blocked", true, "M5.5 8h5"),
    ("question", true, "M6.4 6.6a1.6 1.6 0 1 1 1.6 1.7v.5M8 10.9v.1"),
    ("review", true, "M8 5v3.5M8 10.9v.1"),
    ("parked", true, "M6.6 6v4M9.4 6v4"),
    ("subtasks", true, "M6.2 5.5v3a1.5 1.5 0 0 0 1.5 1.5h2.6"),
    ("later", true, "M8 5v3.2l2 1.3"),
    ("claimed", true, "M8 5a3 3 0 0 1 0 6zM9.2 6v4"),
    ("done", true, "m5.5 8.2 1.8 1.8 3.2-3.8"),
    ("cancelled", true, "m6 6 4 4M10 6l-4 4"),
    ("deleted", false, "M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9"),
    ("moved", false, "M3 8h10M9 4l4 4-4 4"),
    ("grip", false, "M6 4v.1M10 4v.1M6 8v.1M10 8v.1M6 12v.1M10 12v.1"),
    ("critical", false, "m4 7.5 4-4 4 4M4 12.5l4-4 4 4"),
    ("high", false, "m4 10 4-4 4 4"),
    ("medium", false, "M4.5 6.5h7M4.5 9.5h7"),
    ("low", false, "m4 6 4 4 4-4"),
];

pub(crate) fn sheet() -> Markup {
    html! {
        svg #icons aria-hidden="true" {
            @for (name, in_ring, strokes) in ICONS {
                symbol id={ "i-" (name) } viewBox="0 0 16 16" {
                    path d={ (strokes) @if *in_ring { (RING) } } {}
                }
            }
        }
    }
}

/// An icon beside words that say the same.
pub(crate) fn icon(name: &str) -> Markup {
    html! { svg.icon aria-hidden="true" { use href={ "#i-" (name) } {} } }
}
