//! The time tools.

mod clock;
pub use clock::*;

mod holidays;
pub use holidays::*;

mod meeting;
pub use meeting::*;

mod server;
pub use server::*;

mod working;
pub use working::*;
