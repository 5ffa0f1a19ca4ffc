//! What time it is.

use dayshift_api::Result;
use dayshift_api::time::{CurrentTime, GetCurrentTime};
use dayshift_time::text;

use crate::call::Call;
use crate::operations::Run;

impl Run for GetCurrentTime {
    fn run(self, call: &mut Call<'_>) -> Result<CurrentTime> {
        let zone = call.zone(self.timezone.as_ref())?;
        let now = call.now.to_zoned_datetime(zone.rules().clone());
        Ok(CurrentTime {
            timezone: zone.name().to_owned(),
            iso: text::iso_millis(&now),
            warnings: call.take_warnings(),
        })
    }
}
