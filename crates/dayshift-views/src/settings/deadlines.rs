//! The rules of triage.

use dayshift_api::triage::{Severity, TriageConfigure, TriageRules, TriageSettings};
use dayshift_api::{Client, Error, FreeForm, Result};
use serde_json::{Map, json};

use crate::merge::{Merge, refuse_conflicts};
use crate::scope::non_blank;
use crate::{Conflict, Edited, Outcome, Scope, label};

/// The name and caption of each of [`Deadlines::allowed`].
const SEVERITIES: [(&str, &str); 4] =
    [("critical", "Critical"), ("high", "High"), ("medium", "Medium"), ("low", "Low")];

/// The rules of triage, as a person types them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deadlines {
    /// The time allowed for each severity, from critical to low. Blank is no deadline.
    pub allowed: [String; 4],
    /// Whether groups run by themselves.
    pub automatic: bool,
    /// How long a group must have had no new report.
    pub quiet_seconds: String,
    /// The longest that it waits for that.
    pub max_wait_seconds: String,
}

impl Deadlines {
    pub(super) fn of(rules: &TriageRules) -> Self {
        Self {
            allowed: [&rules.critical, &rules.high, &rules.medium, &rules.low].map(String::clone),
            automatic: rules.automatic,
            quiet_seconds: rules.quiet_seconds.to_string(),
            max_wait_seconds: rules.max_wait_seconds.to_string(),
        }
    }
}

/// When a TODO of each severity would be due, if a run made it now.
pub(super) fn readings(rules: &TriageRules, scope: &Scope) -> [String; 4] {
    Severity::ALL.map(|severity| match rules.due_if_run_now.get(&severity.to_string()) {
        Some(due) => format!("If run now: {}", label::in_full(&scope.zoned(due.timestamp()))),
        None => String::new(),
    })
}

impl Edited<Deadlines> {
    /// The same changes on top of the rules as they are `now`, and where they meet another's.
    pub fn onto(&self, now: &Deadlines) -> (Self, Vec<Conflict>) {
        let all = [&self.base, &self.typed, now];
        let mut merge = Merge::default();
        let typed = Deadlines {
            allowed: std::array::from_fn(|at| {
                merge.field(SEVERITIES[at], all.map(|it| &it.allowed[at]))
            }),
            automatic: merge.field(("automatic", "Run by itself"), all.map(|it| &it.automatic)),
            quiet_seconds: merge.field(
                ("quiet_seconds", "Seconds with no new report"),
                all.map(|it| &it.quiet_seconds),
            ),
            max_wait_seconds: merge.field(
                ("max_wait_seconds", "Seconds to wait at most"),
                all.map(|it| &it.max_wait_seconds),
            ),
        };
        (Self { base: now.clone(), typed }, merge.0)
    }

    /// Saves what the person changed, and says how it was read.
    pub(super) fn save(&self, client: &dyn Client, key: &str) -> Result<Outcome> {
        let workspace = Some(key.to_owned());
        let before = client.run(&TriageSettings { workspace: workspace.clone() })?;
        let (edit, conflicts) = self.onto(&Deadlines::of(&before));
        refuse_conflicts("the deadlines", &conflicts)?;
        let saved = client.run(&TriageConfigure { workspace, ..edit.update(&before)? })?;

        let mut message = "Saved the deadlines".to_owned();
        for (at, allowed) in Deadlines::of(&saved).allowed.iter().enumerate() {
            if edit.typed.allowed[at] != edit.base.allowed[at] {
                let is_plain = allowed != "none" && !allowed.contains("business");
                let how = if is_plain { ", nights and days off included" } else { "" };
                message += &format!(". {}: {allowed}{how}", SEVERITIES[at].1);
            }
        }
        Ok(Outcome { message, warnings: saved.warnings, ..Outcome::default() })
    }

    /// The changed fields, each to be refused if it is no longer as in `before`.
    fn update(&self, before: &TriageRules) -> Result<TriageConfigure> {
        let Self { base, typed } = self;
        let seconds = |field, base: &str, typed: &str| {
            let refusal = || Error::invalid(field, "The seconds must be a whole number");
            (typed != base).then(|| typed.trim().parse().map_err(|_| refusal())).transpose()
        };
        let [critical, high, medium, low] = std::array::from_fn(|at| {
            let text = || non_blank(&typed.allowed[at]).unwrap_or_else(|| "none".to_owned());
            (typed.allowed[at] != base.allowed[at]).then(text)
        });
        let update = TriageConfigure {
            critical,
            high,
            medium,
            low,
            automatic: Some(typed.automatic).filter(|it| *it != base.automatic),
            quiet_seconds: seconds("quiet_seconds", &base.quiet_seconds, &typed.quiet_seconds)?,
            max_wait_seconds: seconds(
                "max_wait_seconds",
                &base.max_wait_seconds,
                &typed.max_wait_seconds,
            )?,
            ..TriageConfigure::default()
        };
        let given = json!(update);
        let mut expected: Map<_, _> = json!(before).as_object().cloned().unwrap_or_default();
        expected.retain(|name, _| !given[name].is_null());
        Ok(TriageConfigure { expected: Some(FreeForm(expected.into())), ..update })
    }
}
