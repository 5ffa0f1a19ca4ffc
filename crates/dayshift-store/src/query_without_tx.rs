//! Reading one row in one round trip.

use dayshift_api::Result;

use crate::database::Database;
use crate::value::{FromRow, Param, Row};

impl Database {
    /// The first row of a query, which is its own snapshot. It creates nothing.
    ///
    /// The schema's version is checked only if the query fails, so nothing may be written on the
    /// strength of this alone.
    pub fn query_without_tx<T: FromRow>(
        &self,
        sql: &str,
        params: &[Param<'_>],
    ) -> Result<Option<T>> {
        if let Some(rows) = self.on_an_idle_connection(sql, params)? {
            return rows.into_iter().next().map(Row::decode).transpose();
        }
        let Some(tx) = self.read()? else { return Ok(None) };
        tx.first(sql, params)
    }

    /// `None` leaves it to a transaction to connect, to upgrade the schema or to name the fault.
    fn on_an_idle_connection(&self, sql: &str, params: &[Param<'_>]) -> Result<Option<Vec<Row>>> {
        let mut slot = self.pool.reserve()?;
        let Some(mut connection) = slot.idle() else { return Ok(None) };
        if !connection.is_current() {
            return Ok(None);
        }
        match connection.query_alone(sql, params) {
            Ok(rows) => {
                drop(slot.holding(connection));
                Ok(Some(rows))
            }
            Err(error) if connection.fell_silent() => {
                slot.abandon_idle();
                Err(error)
            }
            Err(_) => Ok(None),
        }
    }
}
