//! What a release promises to every later one: its interfaces, and what it stored.

mod facts;
mod interfaces;
mod stored;
mod triage_keys;
