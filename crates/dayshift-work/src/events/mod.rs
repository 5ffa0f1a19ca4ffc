//! The operations that read a workspace's events.

mod activity;
mod wait;
