//! Workspaces: finding, locking and making them.

mod locator;
mod operations;
#[cfg(test)]
mod tests;

use dayshift_api::work::WorkingTime;
use dayshift_api::{Code, Error, FreeForm, Result, time};
use dayshift_time::Warnings;
use dayshift_time::business::WorkingCalendar;
use dayshift_time::zone::Zone;
use jiff::{SignedDuration, Timestamp};

pub(crate) use self::locator::Locator;
use crate::call::Call;
use crate::db::{Json, Tx, params};
use crate::{Service, todo};

const COLUMNS: &str = "id, name, timezone, working_time, last_event";

/// Longer than most calls wait for their lock.
const LOOK_AHEAD: SignedDuration = SignedDuration::from_millis(500);

type Columns = (i64, String, String, Json<WorkingTime>, i64);

/// A project's queue and settings. Each way of getting one checks the caller's role in it.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    pub(crate) id: i64,
    pub(crate) name: String,
    pub(crate) zone: Zone,
    pub(crate) working_time: WorkingTime,
    pub(crate) last_event: i64,
    /// A time up to which, as it was found, no lease lapses and no due date passes.
    pub(crate) calm_until: Option<Timestamp>,
}

impl Workspace {
    /// A workspace as its first write would make it.
    pub(crate) fn unsaved(name: String, service: &Service) -> Self {
        let zone = service.default_zone().0.clone();
        let working_time = WorkingTime::default();
        Self { id: 0, name, zone, working_time, last_event: 0, calm_until: None }
    }

    pub(crate) fn find(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Option<Self>> {
        Self::select(tx, locator, call, "")
    }

    /// Finds it, and waits to be its only writer until `tx` ends.
    pub(crate) fn lock(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Option<Self>> {
        Self::select(tx, locator, call, "/*postgres FOR NO KEY UPDATE*/")
    }

    pub(crate) fn lock_or_create(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Self> {
        if let Some(found) = Self::lock(tx, locator, call)? {
            return Ok(found);
        }
        tx.lock_catalog()?;
        match Self::lock(tx, locator, call)? {
            Some(found) => Ok(found),
            None => Self::create(tx, locator, call.service),
        }
    }

    /// Up to `limit` of the caller's workspaces whose names in lower case sort after `after`.
    pub(crate) fn list(tx: &Tx, after: &str, limit: i64, call: &Call<'_>) -> Result<Vec<Self>> {
        let (own, mut values) = call.caller.own_workspaces();
        values.extend(params![after, limit]);
        let sql = format!(
            r#"SELECT {COLUMNS} FROM workspaces WHERE {own} AND name_key /*postgres COLLATE "C"*/ > ?{}
               ORDER BY name_key /*postgres COLLATE "C"*/ LIMIT ?{}"#,
            values.len() - 1,
            values.len()
        );
        let rows = tx.all(&sql, &values)?;
        rows.into_iter().map(|row| Self::from_columns(row, call.service)).collect()
    }

    /// Stores its name, zone and working time.
    pub(crate) fn save(&self, tx: &Tx) -> Result<()> {
        let sql = "UPDATE workspaces SET name = ?2, name_key = ?3, timezone = ?4, working_time = ?5
                   WHERE id = ?1";
        let (key, working_time) = (self.name.to_lowercase(), Json(&self.working_time));
        tx.execute(sql, &params![self.id, self.name, key, self.zone.name(), working_time]).map(drop)
    }

    /// Which days and hours are worked here.
    pub(crate) fn calendar(&self, call: &mut Call<'_>) -> Result<WorkingCalendar> {
        let WorkingTime { holiday_calendar, business_hours, weekend, holidays } =
            self.working_time.clone();
        let business_hours = business_hours.as_deref().map(FreeForm::from_text);
        let arguments = time::WorkingTime { holiday_calendar, business_hours, weekend, holidays };
        call.working_calendar(&arguments, &self.zone)
    }

    fn select(tx: &Tx, locator: &Locator, call: &Call<'_>, lock: &str) -> Result<Option<Self>> {
        let (condition, key) = match locator {
            Locator::Name(name) => ("name_key = ?", name.to_lowercase()),
            Locator::Folder(folder) => {
                ("id = (SELECT workspace FROM workspace_folders WHERE folder = ?)", folder.clone())
            }
        };
        let select = |columns: &str, index: &str, rest: &str| {
            let condition = condition.replace('?', index);
            format!("SELECT {columns} FROM workspaces WHERE {condition} {rest}")
        };
        let found = tx.ask::<Columns>(&select(COLUMNS, "?1", lock), &params![key])?;
        // It shares the round trip, and as a later statement sees all that the lock waited for.
        let soon = tx.now(&call.service.settings.clock).checked_add(LOOK_AHEAD).ok();
        let calm = select("id", "?2", &format!("AND {}", todo::UP_TO_DATE));
        let calm = tx.ask::<i64>(&calm, &params![soon, key])?;
        let Some(row) = found.first()? else { return call.absent(locator) };
        call.admit(tx, row.0, &row.1, locator)?;
        let is_calm = calm.first()? == Some(row.0);
        let calm_until = soon.filter(|_| is_calm);
        Ok(Some(Self { calm_until, ..Self::from_columns(row, call.service)? }))
    }

    fn create(tx: &Tx, locator: &Locator, service: &Service) -> Result<Self> {
        let new = Self::unsaved(free_name(tx, &locator.name())?, service);
        let sql = "INSERT INTO workspaces (name, name_key, timezone, working_time, created_at)
                   VALUES (?1, ?2, ?3, '{}', ?4) RETURNING id";
        let now = service.settings.clock.now();
        let id = tx.one(sql, &params![new.name, new.name.to_lowercase(), new.zone.name(), now])?;
        if let Locator::Folder(folder) = locator {
            link(tx, folder, id)?;
        }
        Ok(Self { id, ..new })
    }

    fn from_columns(row: Columns, service: &Service) -> Result<Self> {
        let (id, name, timezone, Json(working_time), last_event) = row;
        let zone = service.time.zones.find(&timezone, &mut Warnings::new()).ok_or_else(|| {
            Error::new(
                Code::Unavailable,
                format!("The zone of {name}, {timezone}, is unknown here"),
            )
            .with_hint("Upgrade Dayshift")
        })?;
        Ok(Self { id, name, zone, working_time, last_event, calm_until: None })
    }
}

/// `wanted`, or `wanted-2` and so on, so that two repositories with one name stay apart.
fn free_name(tx: &Tx, wanted: &str) -> Result<String> {
    let (mut name, mut suffix) = (wanted.to_owned(), 1);
    while is_taken(tx, &name)? {
        suffix += 1;
        name = format!("{wanted}-{suffix}");
    }
    Ok(name)
}

fn is_taken(tx: &Tx, name: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM workspaces WHERE name_key = ?1)";
    tx.one(sql, &params![name.to_lowercase()])
}

fn link(tx: &Tx, folder: &str, workspace: i64) -> Result<()> {
    let sql = "INSERT INTO workspace_folders (folder, workspace) VALUES (?1, ?2)
               ON CONFLICT (folder) DO UPDATE SET workspace = excluded.workspace";
    tx.execute(sql, &params![folder, workspace]).map(drop)
}
