//! What time it is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Operation, Spec, Timezone, Toolset};

/// The current date, time and weekday in a time zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetCurrentTime {
    /// IANA name, city or offset.
    pub timezone: Option<Timezone>,
}

/// The current time.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CurrentTime {
    /// The zone of this answer.
    pub timezone: String,
    /// ISO 8601, with milliseconds.
    pub iso: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for GetCurrentTime {
    type Output = CurrentTime;
    const SPEC: Spec = Spec::tool("get_current_time", Toolset::Clock)
        .positional(&["timezone"])
        .examples(&[r#"{"timezone":"Asia/Tokyo"}"#]);
}
