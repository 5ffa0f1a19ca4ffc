//! Tools about the server itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Operation, Spec, Toolset};

/// Returns the text unchanged, to check the connection.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Echo {
    /// Any text.
    ///
    /// It may be empty, and is never evaluated.
    #[schemars(length(max = 1_000_000), extend("x-keep-empty" = true))]
    pub text: String,
}

/// The text that was sent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Echoed {
    /// The identical text.
    pub text: String,
}

impl Operation for Echo {
    type Output = Echoed;
    const SPEC: Spec = Spec::tool("echo", Toolset::Time)
        .positional(&["text"])
        .unquoted()
        .never_split()
        .examples(&[r#"{"text":"hello"}"#]);

    fn text(output: &Echoed) -> Option<String> {
        Some(output.text.clone())
    }
}

/// Server version, default time zone and data versions.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetServerInfo {}

/// What is running, and on which data.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ServerInfo {
    /// Dayshift's version.
    pub version: String,
    /// The commit that was built, or `unknown`.
    pub revision: String,
    /// The branch that was built, or `unknown`.
    pub branch: String,
    /// Whether the build held uncommitted changes.
    pub dirty: bool,
    /// Always `none`: Dayshift does not run on Node. It is here for callers of the Node server.
    pub node_version: String,
    /// The host's time zone.
    pub timezone: String,
    /// The zone of a call that names none.
    pub default_timezone: String,
    /// The IANA release whose zone rules are in use.
    pub tzdb_version: String,
    /// The Unicode CLDR release that Windows and English zone names come from.
    pub cldr_version: String,
    /// Where cities, regions and countries come from.
    pub city_data_version: String,
    /// The version of the `holidays` package from which the calendars come.
    pub holiday_data_version: String,
    /// The version of the `exchange_calendars` package from which markets have their hours.
    #[serde(default)]
    pub market_data_version: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for GetServerInfo {
    type Output = ServerInfo;
    const SPEC: Spec = Spec::tool("get_server_info", Toolset::Time).examples(&["{}"]);
}
