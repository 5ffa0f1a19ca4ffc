//! Clocks that go on with no further call.

use dayshift_api::time::GetCurrentTime;
use dayshift_api::{Client, Result, Timezone};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::{Scope, scope};

/// The time in one place.
#[derive(Clone, Debug)]
pub struct WorldClock {
    /// The place as it was asked for.
    pub place: String,
    /// Its zone's name.
    pub timezone: String,
    rules: TimeZone,
}

/// What a [`WorldClock`] shows at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClockFace {
    /// Such as `17:05`.
    pub time: String,
    /// Such as `Fri 6 Mar`.
    pub date: String,
    /// Such as `UTC+05:30`.
    pub offset: String,
    /// Whether it is between 07:00 and 19:00 there.
    pub is_day: bool,
}

impl WorldClock {
    /// The clock of a city, a zone or an offset.
    pub fn load(client: &dyn Client, place: &str) -> Result<Self> {
        let timezone = Some(Timezone(place.to_owned()));
        let timezone = client.run(&GetCurrentTime { timezone, ..Default::default() })?.timezone;
        Ok(Self { place: place.to_owned(), rules: scope::zone(&timezone), timezone })
    }

    /// The places to show until the person chooses: the workspace's zone, then others.
    pub fn usual_places(scope: &Scope) -> Vec<String> {
        let own = scope.workspace.timezone.trim_start_matches("Etc/");
        let own = if own == "UTC" { own } else { &scope.workspace.timezone };
        let others = [
            "UTC",
            "America/Los_Angeles",
            "America/New_York",
            "Europe/London",
            "Asia/Kolkata",
            "Asia/Tokyo",
        ];
        [own]
            .into_iter()
            .chain(others.into_iter().filter(|it| *it != own.trim_start_matches("Etc/")))
            .map(str::to_owned)
            .collect()
    }

    /// The place in few words: `New York` for `America/New_York`.
    pub fn name(&self) -> String {
        self.place.rsplit('/').next().unwrap_or_default().replace('_', " ")
    }

    /// What it shows at `now`.
    pub fn at(&self, now: Timestamp) -> ClockFace {
        let now = now.to_zoned_datetime(self.rules.clone());
        let show = |pattern: &str| now.strftime(pattern).to_string();
        ClockFace {
            time: show("%H:%M"),
            date: show("%a %-d %b"),
            offset: show("UTC%:z"),
            is_day: (7..19).contains(&now.hour()),
        }
    }
}
