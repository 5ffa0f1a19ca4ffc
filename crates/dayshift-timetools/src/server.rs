//! Tools about the server itself.

use dayshift_api::Result;
use dayshift_api::time::{Echo, Echoed, GetServerInfo, ServerInfo};

use crate::context::{Call, Run};
use crate::drop_in;

impl Run for Echo {
    fn run(self, _: &mut Call<'_>) -> Result<Echoed> {
        Ok(Echoed { text: self.text })
    }
}

impl Run for GetServerInfo {
    fn run(self, call: &mut Call<'_>) -> Result<ServerInfo> {
        let build = call.tools.settings.build;
        let zones = &call.tools.zones;
        let (default_zone, assumed) = call.tools.default_zone();
        Ok(ServerInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            revision: build.revision.unwrap_or("unknown").to_owned(),
            branch: build.branch.unwrap_or("unknown").to_owned(),
            dirty: build.dirty,
            node_version: drop_in::NODE_VERSION.to_owned(),
            timezone: call.tools.host_zone().name().to_owned(),
            default_timezone: default_zone.name().to_owned(),
            tzdb_version: zones.rules_version().to_owned(),
            cldr_version: zones.names_version().to_owned(),
            city_data_version: zones.places_version().to_owned(),
            holiday_data_version: dayshift_time::holiday::data_version().to_owned(),
            market_data_version: dayshift_time::holiday::market_data_version().to_owned(),
            warnings: assumed.as_slice().to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use dayshift_testing::assert_has;
    use serde_json::json;

    use crate::testing::Fixture;

    #[test]
    fn echo_returns_the_identical_text() {
        for text in ["hello world", "", "null", " [] ", "$(reboot) {{7*7}} <b>\u{0}\n😀"] {
            let answer = Fixture::new().call("echo", json!({"text": text})).unwrap();
            assert_eq!(answer.text.as_deref(), Some(text));
        }
    }

    #[test]
    fn server_info_tells_the_hosts_zone_from_the_default() {
        let fixture = Fixture::with(|settings| {
            settings.default_timezone = Some("Asia/Tokyo".into());
            settings.build.revision = Some("abc1234");
        });
        assert_has(
            &fixture.ok("get_server_info", json!({})),
            &json!({"revision": "abc1234", "branch": "unknown", "timezone": "UTC", "default_timezone": "Asia/Tokyo"}),
        );
    }
}
