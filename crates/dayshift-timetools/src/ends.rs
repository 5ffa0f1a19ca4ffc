//! Reading the two arguments that say where something starts and where it ends.

use dayshift_api::Result;
use dayshift_time::business::WorkingCalendar;
use dayshift_time::phrase::{PeriodKind, Reading};
use dayshift_time::text;
use dayshift_time::zone::Zone;

use crate::context::Call;
use crate::error::WithField;

impl Call<'_> {
    /// Reads two arguments together, so that "10pm" to "6am" is one night.
    pub(crate) fn read_ends(
        &mut self,
        texts: [&str; 2],
        fields: [&str; 2],
        zone: &Zone,
        calendar: Option<&WorkingCalendar>,
    ) -> Result<(Reading, Reading)> {
        let reader = self.reader(self.now, zone, calendar);
        let first = reader.end(texts[0]).with_field(fields[0])?;
        let last = reader.end(texts[1]).with_field(fields[1])?;
        reader.together(first, last, &mut self.warnings).with_field(fields[1])
    }

    /// Reads `start_time` and `end_time`. A period gives its start to one and its end to the other.
    pub(crate) fn read_times(
        &mut self,
        texts: [&str; 2],
        zone: &Zone,
        calendar: Option<&WorkingCalendar>,
    ) -> Result<(Reading, Reading)> {
        let (mut first, last) =
            self.read_ends(texts, ["start_time", "end_time"], zone, calendar)?;
        if let Some(period) = first.range() {
            first.moment = period.start.clone();
        } else if let Some(day) = first.period_of(&[PeriodKind::LastDay]) {
            first.moment = day.end.clone();
        }
        Ok((first, self.stop_at_end(last)))
    }

    /// Moves an `end_time` that names a period, or the end of one, to where that is over.
    pub(crate) fn stop_at_end(&mut self, last: Reading) -> Reading {
        let period = last.range().or(last.period_of(&[PeriodKind::LastDay]));
        let Some(end) = period.map(|period| period.end.clone()) else { return last };
        if end != last.moment && end.timestamp() != self.now {
            let end = text::iso_seconds(&end);
            self.warnings.add(format!("Took end_time as the end of its period, {end}"));
        }
        Reading { moment: end, has_time: true, ..last }
    }
}
