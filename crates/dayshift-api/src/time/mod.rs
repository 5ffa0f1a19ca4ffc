//! The time tools.

mod arithmetic;
pub use arithmetic::*;

mod clock;
pub use clock::*;

mod holidays;
pub use holidays::*;

mod meeting;
pub use meeting::*;

mod parse;
pub use parse::*;

mod recurrence;
pub use recurrence::*;

mod server;
pub use server::*;

mod working;
pub use working::*;

mod zones;
pub use zones::*;
