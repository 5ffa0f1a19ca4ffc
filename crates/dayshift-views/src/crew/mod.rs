//! The crew at work: its runs and their attempts, now and by night.

pub mod words;
