//! The embedding model, kept between calls.

use std::sync::{Arc, Mutex};

use dayshift_match::Model;

/// A model that is ready to use.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) name: String,
    /// Stored with each vector, since two models' vectors cannot be compared.
    pub(crate) digest: String,
    pub(crate) model: Model,
}

/// The model that this process last loaded.
#[derive(Debug, Default)]
pub(crate) struct Cache(pub(crate) Mutex<Option<Arc<Loaded>>>);
