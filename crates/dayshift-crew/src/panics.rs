//! A fault of our own in one thread must end the run, and not leave the others waiting for ever.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dayshift_api::{Code, Error, Result};

/// Turns a panic in `work` into an error.
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(Code::InternalError, "Dayshift met a fault of its own")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(contain(|| Ok(1)), Ok(1));
        assert_eq!(contain::<()>(|| panic!("a fault")).unwrap_err().code, Code::InternalError);
    }
}
