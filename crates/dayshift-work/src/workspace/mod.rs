//! Workspaces: finding, locking and making them.

mod address;
mod checkout;
mod locator;
mod operations;
mod repository;
#[cfg(test)]
mod tests;

use dayshift_api::work::WorkingTime;
use dayshift_api::{Code, Error, FreeForm, Result, Role, time};
use dayshift_store::{AsJson, Columns, Json, Param, ToParam, Tx, params, record};
use dayshift_time::Warnings;
use dayshift_time::business::WorkingCalendar;
use dayshift_time::zone::Zone;
use jiff::{SignedDuration, Timestamp};

pub use self::address::Address;
pub use self::checkout::{Repositories, Repository};
pub(crate) use self::locator::{Locator, check_expanded};

use self::repository::Resolution;
use crate::call::Call;
use crate::{Service, todo};

static COLUMNS: Columns = Columns::of::<Row>();

/// Longer than most calls wait for their lock.
const LOOK_AHEAD: SignedDuration = SignedDuration::from_millis(500);

record! {
    /// A row of `workspaces`.
    struct Row {
        id: i64,
        name: String,
        timezone: String,
        #[column(AsJson)]
        working_time: WorkingTime,
        last_event: i64,
    }
}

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
    /// Whether it was found through a folder here that it does not yet remember rightly.
    pub(crate) has_new_folder: bool,
}

impl Workspace {
    /// A workspace as its first write would make it.
    pub(crate) fn unsaved(name: String, service: &Service) -> Self {
        let zone = service.time.default_zone().0.clone();
        let working_time = WorkingTime::default();
        Self {
            id: 0,
            name,
            zone,
            working_time,
            last_event: 0,
            calm_until: None,
            has_new_folder: false,
        }
    }

    pub(crate) fn exists(tx: &Tx, locator: &Locator, service: &Service) -> Result<bool> {
        Ok(repository::resolve(tx, locator, service)?.workspace().is_some())
    }

    pub(crate) fn find(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Option<Self>> {
        if let Locator::Name(name) = locator {
            return Self::select_named(tx, name, call, "");
        }
        let resolution = repository::resolve(tx, locator, call.service)?;
        let found = Self::select_resolved(tx, locator, &resolution, call, "")?;
        let has_new_folder =
            matches!((locator, resolution), (Locator::Folder(_), Resolution::Recognised(_)));
        Ok(found.map(|found| Self { has_new_folder, ..found }))
    }

    /// Finds it, and waits to be its only writer until `tx` ends.
    pub(crate) fn lock(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Option<Self>> {
        const LOCK: &str = "/*postgres FOR NO KEY UPDATE*/";
        if let Locator::Name(name) = locator {
            return Self::select_named(tx, name, call, LOCK);
        }
        let resolution = repository::resolve(tx, locator, call.service)?;
        // A read may take the lock too. On a server it must not decide whose workspace it is.
        let is_only_looking = matches!(locator, Locator::Address(_)) && call.needs < Role::Member;
        if !matches!(resolution, Resolution::Recognised(_)) || is_only_looking {
            return Self::select_resolved(tx, locator, &resolution, call, LOCK);
        }
        // Two repositories may be after one workspace, so look again as the only one to do so.
        tx.lock_catalog()?;
        let resolution = repository::resolve(tx, locator, call.service)?;
        let found = Self::select_resolved(tx, locator, &resolution, call, LOCK)?;
        if let Some(found) = &found {
            repository::remember(tx, locator, found.id, call.service)?;
        }
        Ok(found)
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
        rows.into_iter().map(|row| Self::from_row(row, call.service)).collect()
    }

    /// Stores its name, zone and working time.
    pub(crate) fn save(&self, tx: &Tx) -> Result<()> {
        let sql = "UPDATE workspaces SET name = ?2, name_key = ?3, timezone = ?4, working_time = ?5
                   WHERE id = ?1";
        let key = self.name.to_lowercase();
        let working_time = Json(&self.working_time);
        tx.execute(sql, &params![self.id, self.name, key, self.zone.name(), working_time]).map(drop)
    }

    /// Which days and hours are worked here.
    pub(crate) fn calendar(&self, call: &mut Call<'_>) -> Result<WorkingCalendar> {
        let WorkingTime { holiday_calendar, business_hours, weekend, holidays } =
            self.working_time.clone();
        let business_hours = business_hours.as_deref().map(FreeForm::from_text);
        let arguments = time::WorkingTime { holiday_calendar, business_hours, weekend, holidays };
        call.service.time.working_calendar(&arguments, &self.zone, call.now, &mut call.warnings)
    }

    fn select_named(tx: &Tx, name: &str, call: &Call<'_>, lock: &str) -> Result<Option<Self>> {
        let asked = Locator::Name(name.to_owned());
        Self::select(tx, "name_key", name.to_lowercase().to_param(), &asked, call, lock)
    }

    fn select_resolved(
        tx: &Tx,
        locator: &Locator,
        resolution: &Resolution,
        call: &Call<'_>,
        lock: &str,
    ) -> Result<Option<Self>> {
        match (resolution.workspace(), locator) {
            (Some(id), _) => Self::select(tx, "id", id.to_param(), locator, call, lock),
            (None, Locator::Address(_)) => call.absent(&Locator::Name(free_name(tx, locator)?)),
            (None, _) => call.absent(locator),
        }
    }

    fn select(
        tx: &Tx,
        column: &str,
        key: Param<'_>,
        asked: &Locator,
        call: &Call<'_>,
        lock: &str,
    ) -> Result<Option<Self>> {
        let sql = format!("SELECT {COLUMNS} FROM workspaces WHERE {column} = ?1 {lock}");
        let found = tx.pipeline::<Row>(&sql, std::slice::from_ref(&key))?;
        // It shares the round trip, and as a later statement sees all that the lock waited for.
        let soon = tx.now(&call.service.settings.clock).checked_add(LOOK_AHEAD).ok();
        let sql =
            format!("SELECT id FROM workspaces WHERE {column} = ?2 AND {}", *todo::UP_TO_DATE);
        let calm = tx.pipeline::<i64>(&sql, &[soon.to_param(), key])?;
        let Some(row) = found.first()? else { return call.absent(asked) };
        match asked {
            // Roles go by name, so a refusal gives the name to ask for.
            Locator::Address(_) => {
                call.admit(tx, row.id, &row.name, &Locator::Name(row.name.clone()))?
            }
            _ => call.admit(tx, row.id, &row.name, asked)?,
        }
        let is_calm = calm.first()? == Some(row.id);
        let calm_until = soon.filter(|_| is_calm);
        Ok(Some(Self { calm_until, ..Self::from_row(row, call.service)? }))
    }

    fn create(tx: &Tx, locator: &Locator, service: &Service) -> Result<Self> {
        let new = Self::unsaved(free_name(tx, locator)?, service);
        let sql = "INSERT INTO workspaces (name, name_key, timezone, working_time, created_at)
                   VALUES (?1, ?2, ?3, '{}', ?4) RETURNING id";
        let now = service.settings.clock.now();
        let id = tx.one(sql, &params![new.name, new.name.to_lowercase(), new.zone.name(), now])?;
        repository::remember(tx, locator, id, service)?;
        Ok(Self { id, ..new })
    }

    fn from_row(row: Row, service: &Service) -> Result<Self> {
        let Row { id, name, timezone, working_time, last_event } = row;
        let zone = service.time.zones.find(&timezone, &mut Warnings::new()).ok_or_else(|| {
            Error::new(
                Code::Unavailable,
                format!("The zone of {name}, {timezone}, is unknown here"),
            )
            .with_hint("Upgrade Dayshift")
        })?;
        Ok(Self {
            id,
            name,
            zone,
            working_time,
            last_event,
            calm_until: None,
            has_new_folder: false,
        })
    }
}

impl Call<'_> {
    /// Like [`Self::locate`], but an address gives the name that its workspace has, or would get.
    pub(crate) fn locate_by_name(&self, workspace: Option<&str>) -> Result<Locator> {
        let locator = self.locate(workspace)?;
        if !matches!(locator, Locator::Address(_)) {
            return Ok(locator);
        }
        let Some(tx) = self.service.database.read()? else { return Ok(locator) };
        let name = match repository::resolve(&tx, &locator, self.service)?.workspace() {
            Some(id) => tx.one("SELECT name FROM workspaces WHERE id = ?1", &params![id])?,
            None => free_name(&tx, &locator)?,
        };
        Ok(Locator::Name(name))
    }
}

/// A name for a new workspace that keeps two repositories called `shop` apart: `shop`, then
/// `acme-shop` if it has an address, then `shop-2` and so on.
fn free_name(tx: &Tx, locator: &Locator) -> Result<String> {
    let wanted = match locator {
        Locator::Address(address) => address.names(),
        _ => vec![locator.name()],
    };
    for name in wanted {
        if !is_taken(tx, &name)? {
            return Ok(name);
        }
    }
    let mut suffix = 2;
    loop {
        let name = format!("{}-{suffix}", locator.name());
        if !is_taken(tx, &name)? {
            return Ok(name);
        }
        suffix += 1;
    }
}

fn is_taken(tx: &Tx, name: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM workspaces WHERE name_key = ?1)";
    tx.one(sql, &params![name.to_lowercase()])
}
