//! One small adapter over SQLite and PostgreSQL, so that SQL is written once.
//!
//! Write parameters as `?1`, and keep to what both understand: `RETURNING`, `ON CONFLICT`,
//! recursive queries, row values and partial indexes. Columns are `BIGINT`, `TEXT` or
//! `DOUBLE PRECISION`; cast a `SUM` to `BIGINT`. Two hints reach one database alone:
//! `/*sqlite INDEXED BY name*/` and `/*postgres FOR UPDATE*/`.
//!
//! Each statement is a round trip to PostgreSQL, and is planned for its values. For the few that
//! most calls make, and whose plan is the same for any values, [`Tx::defer`] and [`Tx::pipeline`] save
//! both.

mod clock;
mod connection;
mod contract;
mod database;
mod descriptors;
mod error;
mod locking;
mod long_write;
mod options;
mod pool;
mod postgres;
mod process_lock;
mod query_without_tx;
mod record;
mod schema;
pub mod search;
mod sql;
mod sqlite;
mod storage;
#[cfg(test)]
mod tests;
mod tx;
mod value;

pub use clock::Clock;
pub use connection::{Dialect, Holder, LongWrite, Target};
pub use database::Database;
pub use options::Options;
pub use pool::{PoolStats, Use};
pub use process_lock::ProcessLock;
pub use record::{AsJson, Columns, Flatten, Mapping, Named, Plain, ToRow};
pub use schema::VERSION as SCHEMA_VERSION;
pub use sql::{lookup, number_list, placeholders};
pub use storage::Storage;
pub use tx::{Observer, Pipelined, Tx};
pub use value::{Column, FromRow, Json, Param, Row, ToParam, Value};
