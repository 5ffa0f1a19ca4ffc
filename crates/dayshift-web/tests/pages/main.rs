//! The pages and their forms, over the real service and with no script.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as tests do")]

mod entering;
mod finding;
mod inbox;
mod live;
mod offered;
mod reading;
mod requirements;
mod safety;
mod sending;
mod settings;
#[path = "../../../dayshift-views/tests/views/shop.rs"]
mod shop;
mod support;
mod todo_work;
mod todos;
mod transfer;
mod triage;
#[path = "../../../dayshift-views/tests/views/waiting.rs"]
mod waiting;
