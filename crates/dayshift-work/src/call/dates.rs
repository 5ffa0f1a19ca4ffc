//! Reading dates in a workspace's zone and calendar.

use dayshift_api::work::WorkingTime;
use dayshift_api::{FreeForm, Result, time};
use dayshift_time::Warnings;
use dayshift_time::business::WorkingCalendar;
use dayshift_time::phrase::{Reader, Reading};
use dayshift_timetools::WithField;
use jiff::Timestamp;

use super::Call;
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;
use crate::workspace::Workspace;

impl Work<'_> {
    /// Reads the argument `field` as a date, a period or a phrase such as "in 3 business days".
    pub(crate) fn read_time(
        &self,
        call: &mut Call<'_>,
        text: &str,
        field: &str,
    ) -> Result<Reading> {
        self.workspace
            .read(call, self.now, field, |reader, warnings| reader.read_period(text, warnings))
    }

    /// Reads a due date.
    pub(crate) fn read_due(
        &self,
        call: &mut Call<'_>,
        text: &str,
        field: &str,
    ) -> Result<StoredDue> {
        self.workspace.read_due(call, self.now, text, field)
    }
}

impl Workspace {
    /// Which days and hours are worked here.
    pub(crate) fn calendar(&self, call: &mut Call<'_>) -> Result<WorkingCalendar> {
        let WorkingTime { holiday_calendar, business_hours, weekend, holidays } =
            self.working_time.clone();
        let business_hours = business_hours.as_deref().map(FreeForm::from_text);
        let arguments = time::WorkingTime { holiday_calendar, business_hours, weekend, holidays };
        call.service.time.working_calendar(&arguments, &self.zone, call.now, &mut call.warnings)
    }

    /// Reads a due date, counting from `now`. A period is due at its end.
    pub(crate) fn read_due(
        &self,
        call: &mut Call<'_>,
        now: Timestamp,
        text: &str,
        field: &str,
    ) -> Result<StoredDue> {
        let deadline =
            self.read(call, now, field, |reader, warnings| reader.read_deadline(text, warnings))?;
        StoredDue::of(&deadline, field)
    }

    /// Runs `read` with a reader in this zone and calendar.
    pub(crate) fn read(
        &self,
        call: &mut Call<'_>,
        now: Timestamp,
        field: &str,
        read: impl FnOnce(&Reader<'_>, &mut Warnings) -> dayshift_time::Result<Reading>,
    ) -> Result<Reading> {
        // What there is to say about the calendar was said when it was chosen.
        let earlier = call.warnings.clone();
        let calendar = self.calendar(call)?;
        call.warnings = earlier;
        let now = now.to_zoned_datetime(self.zone.rules().clone());
        let reader = Reader::new(now, &call.service.time.zones);
        read(&reader.calendar(&calendar), &mut call.warnings).with_field(field)
    }
}
