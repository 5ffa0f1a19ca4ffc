//! Finding, locking and making a call's workspace. Each way checks the caller's role in it.

use dayshift_api::{Code, Error, Result, Role};
use dayshift_store::{Param, ToParam, Tx, params};
use dayshift_time::text::quoted;
use jiff::SignedDuration;

use super::Call;
use crate::service::Service;
use crate::workspace::repository::{self, Resolution};
use crate::workspace::{COLUMNS, Locator, Row, Workspace, check_expanded, free_name};

/// Longer than most calls wait for their lock.
const LOOK_AHEAD: SignedDuration = SignedDuration::from_millis(500);

impl Call<'_> {
    /// The workspace that the argument `workspace` means.
    pub(crate) fn locate(&self, workspace: Option<&str>) -> Result<Locator> {
        self.check_nothing_waits()?;
        let given = workspace.filter(|text| !text.trim().is_empty()).or(self.caller.home());
        Locator::parse(given.unwrap_or(&self.service.settings.workspace), "workspace")
    }

    /// Says that there is no such workspace, to a caller who may know that.
    pub(crate) fn absent<T>(&self, asked: &Locator) -> Result<Option<T>> {
        check_expanded(&asked.to_string(), "workspace")?;
        self.admit_to_new(asked)?;
        Ok(None)
    }

    /// Like [`Self::locate`], but an address gives the name that its workspace has, or would get.
    pub(crate) fn locate_by_name(&self, workspace: Option<&str>) -> Result<Locator> {
        let locator = self.locate(workspace)?;
        if !matches!(locator, Locator::Address(_)) {
            return Ok(locator);
        }
        let Some(tx) = self.service.database.read()? else { return Ok(locator) };
        let name =
            match repository::resolve(&tx, &locator, self.service.repositories())?.workspace() {
                Some(id) => tx.one("SELECT name FROM workspaces WHERE id = ?1", &params![id])?,
                None => free_name(&tx, &locator)?,
            };
        Ok(Locator::Name(name))
    }
}

impl Workspace {
    pub(crate) fn exists(tx: &Tx, locator: &Locator, service: &Service) -> Result<bool> {
        Ok(repository::resolve(tx, locator, service.repositories())?.workspace().is_some())
    }

    pub(crate) fn find(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Option<Self>> {
        if let Locator::Name(name) = locator {
            return Self::select_named(tx, name, call, "");
        }
        let resolution = repository::resolve(tx, locator, call.service.repositories())?;
        let found = Self::select_resolved(tx, locator, &resolution, call, "")?;
        let has_new_folder =
            matches!((locator, resolution), (Locator::Folder(_), Resolution::Recognised(_)));
        Ok(found.map(|found| Self { has_new_folder, ..found }))
    }

    /// Finds it, and waits to be its only writer until `tx` ends. Call it in `Database::write_locked`.
    pub(crate) fn lock(tx: &Tx, locator: &Locator, call: &Call<'_>) -> Result<Option<Self>> {
        const LOCK: &str = "/*postgres FOR NO KEY UPDATE*/";
        if let Locator::Name(name) = locator {
            return Self::select_named(tx, name, call, LOCK);
        }
        let resolution = repository::resolve(tx, locator, call.service.repositories())?;
        // A read may take the lock too. On a server it must not decide whose workspace it is.
        let is_only_looking = matches!(locator, Locator::Address(_)) && call.needs < Role::Member;
        if !matches!(resolution, Resolution::Recognised(_)) || is_only_looking {
            return Self::select_resolved(tx, locator, &resolution, call, LOCK);
        }
        // Two repositories may be after one workspace, so look again as the only one to do so.
        tx.lock_catalog()?;
        let resolution = repository::resolve(tx, locator, call.service.repositories())?;
        let found = Self::select_resolved(tx, locator, &resolution, call, LOCK)?;
        if let Some(found) = &found {
            repository::remember(tx, locator, found.id, call.service.repositories())?;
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

    /// Up to `limit` of the caller's workspaces that meet the SQL `condition`, and whose names in
    /// lower case sort after `after`.
    pub(crate) fn list(
        tx: &Tx,
        condition: &str,
        after: &str,
        limit: i64,
        call: &Call<'_>,
    ) -> Result<Vec<Self>> {
        let (own, mut values) = call.caller.own_workspaces();
        values.extend(params![after, limit]);
        let sql = format!(
            r#"SELECT {COLUMNS} FROM workspaces WHERE {own} AND {condition}
               AND name_key /*postgres COLLATE "C"*/ > ?{}
               ORDER BY name_key /*postgres COLLATE "C"*/ LIMIT ?{}"#,
            values.len() - 1,
            values.len()
        );
        let rows = tx.all(&sql, &values)?;
        rows.into_iter().map(|row| Self::from_row(row, &call.service.time)).collect()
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
        let sql = format!(
            "SELECT id FROM workspaces WHERE {column} = ?2 AND {}",
            call.service.upkeep.up_to_date()
        );
        let calm = tx.pipeline::<i64>(&sql, &[soon.to_param(), key])?;
        let admission = call.ask_for_admission(tx)?;
        let Some(row) = found.first()? else { return call.absent(asked) };
        match asked {
            // Roles go by name, so a refusal gives the name to ask for.
            Locator::Address(_) => {
                admission.admit(row.id, &row.name, &Locator::Name(row.name.clone()))?
            }
            _ => admission.admit(row.id, &row.name, asked)?,
        }
        if !lock.is_empty() {
            tx.refuse_during_long_write(Some(row.id))?;
        }
        let is_calm = calm.first()? == Some(row.id);
        let calm_until = soon.filter(|_| is_calm);
        let found = Self { calm_until, ..Self::from_row(row, &call.service.time)? };
        if found.deleted_at.is_some() && !call.reaches_deleted {
            return Err(found.deleted());
        }
        Ok(Some(found))
    }

    /// The refusal of work in a deleted workspace.
    fn deleted(&self) -> Error {
        Error::new(Code::NotFound, format!("The workspace {} was deleted", quoted(&self.name)))
            .with_field("workspace")
            .with_hint(
                "`dayshift workspace restore NAME` brings it back. \
                 `dayshift workspace delete NAME --unlink` lets its repository start a new one",
            )
    }

    fn create(tx: &Tx, locator: &Locator, service: &Service) -> Result<Self> {
        // The workspace keeps the zone, so it must not be a stand-in.
        service.time.check_default_zone()?;
        let new = Self::unsaved(free_name(tx, locator)?, &service.time);
        let sql = "INSERT INTO workspaces (name, name_key, timezone, working_time, created_at)
                   VALUES (?1, ?2, ?3, '{}', ?4) RETURNING id";
        let now = service.settings.clock.now();
        let id = tx.one(sql, &params![new.name, new.name.to_lowercase(), new.zone.name(), now])?;
        repository::remember(tx, locator, id, service.repositories())?;
        Ok(Self { id, ..new })
    }
}
