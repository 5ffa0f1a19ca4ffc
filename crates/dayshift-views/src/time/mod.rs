//! Clocks, phrases, conversions, business days and meetings.

mod answers;
mod clock;
mod meeting;

pub use answers::{TimeResult, business_days, convert, read_phrase};
pub use clock::{ClockFace, WorldClock};
pub use meeting::{MeetingPlan, MeetingQuery, Offer, PlaceHours, Slot, Strip};

/// The places in a box where they are set apart by commas or semicolons.
pub fn places(text: &str) -> Vec<String> {
    // With semicolons, a place may be "Portland, Maine".
    let separator = if text.contains(';') { ';' } else { ',' };
    text.split(separator).filter_map(crate::scope::non_blank).collect()
}
