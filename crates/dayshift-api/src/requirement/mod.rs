//! Requirements, their links to each other and to TODOs, and the documents made from them.

mod document;
pub use document::*;

mod edit;
pub use edit::*;

mod item;
pub use item::*;

mod links;
pub use links::*;
