//! The view-models over the real service, with no terminal and no HTML.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as tests do")]

mod changes;
mod crew;
mod diff;
mod editing;
mod inbox;
mod labels;
mod listener;
mod navigation;
mod requirements;
mod screens;
mod settings;
mod shop;
mod spoken;
mod support;
mod time;
mod todos;
mod triage;
mod waiting;
mod wording;
