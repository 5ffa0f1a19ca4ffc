//! `notify.json` in the data folder, and the variables that come before it.

use std::collections::BTreeMap;
use std::time::Duration;

use dayshift_api::text::has_unexpanded_variable;
use dayshift_api::work::Waiting;
use dayshift_api::{Error, Result};
use dayshift_remote::Webhook;
use dayshift_work::{Subscription, Workspaces};
use serde::Deserialize;

use super::message::Format;
use super::{Target, Transport};
use crate::environment::{bad_setting, variable};
use crate::own_settings;

pub(crate) const FILE: &str = "notify.json";
pub(crate) const URL: &str = "DAYSHIFT_NOTIFY_URL";
const COMMAND: &str = "DAYSHIFT_NOTIFY_COMMAND";
const TOKEN: &str = "DAYSHIFT_NOTIFY_TOKEN";
const FORMAT: &str = "DAYSHIFT_NOTIFY_FORMAT";
const ON: &str = "DAYSHIFT_NOTIFY_ON";
const PUBLIC_URL: &str = "DAYSHIFT_PUBLIC_URL";

const EXAMPLE: &str =
    r#"Write {"url": "https://ntfy.sh/TOPIC"} or {"command": ["my-program", "--flag"]}"#;
const MAX_HOST_BYTES: usize = 260;
const MAX_QUIET_SECONDS: u32 = 120;
const MAX_INTERVAL_SECONDS: u32 = 86_400;

/// The file, or one workspace's part of it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct Entry {
    url: Option<String>,
    token: Option<String>,
    command: Option<Vec<String>>,
    format: Option<String>,
    site: Option<String>,
    on: Option<Vec<String>>,
    quiet_seconds: Option<u32>,
    interval_seconds: Option<u32>,
    workspaces: BTreeMap<String, Entry>,
}

impl Entry {
    fn has_destination(&self) -> bool {
        self.url.is_some() || self.command.is_some()
    }

    /// This, with what it leaves unset taken from `other`. A token and a format belong to their own
    /// destination, and never pass to another.
    fn or(self, mut other: Self) -> Self {
        if self.has_destination() {
            other = Self { url: None, token: None, command: None, format: None, ..other };
        }
        Self {
            url: self.url.or(other.url),
            token: self.token.or(other.token),
            command: self.command.or(other.command),
            format: self.format.or(other.format),
            site: self.site.or(other.site),
            on: self.on.or(other.on),
            quiet_seconds: self.quiet_seconds.or(other.quiet_seconds),
            interval_seconds: self.interval_seconds.or(other.interval_seconds),
            workspaces: BTreeMap::new(),
        }
    }
}

/// Every destination that is set.
pub(crate) fn read() -> Result<Vec<Target>> {
    let mut file = file()?;
    let named = std::mem::take(&mut file.workspaces).into_iter();
    let named = BTreeMap::from_iter(named.map(|(name, entry)| (name.to_lowercase(), entry)));
    let variables = variables()?;
    let source = match (&variables.url, &variables.command) {
        (Some(_), _) => URL,
        (None, Some(_)) => COMMAND,
        (None, None) => FILE,
    };
    let general = variables.or(file);
    let others = Workspaces::Except(named.keys().cloned().collect());
    let mut targets = Vec::from_iter(target(general.clone(), others, source)?);
    for (name, entry) in named {
        targets.extend(target(entry.or(general.clone()), Workspaces::Only(name), FILE)?);
    }
    Ok(targets)
}

fn file() -> Result<Entry> {
    let entry = own_settings::read(FILE)?.map(serde_json::from_value).transpose();
    let bad = |error: serde_json::Error| {
        own_settings::unusable(FILE, &without_strings(&error.to_string())).with_hint(EXAMPLE)
    };
    Ok(entry.map_err(bad)?.unwrap_or_default())
}

/// The parser quotes a string that is in the wrong place, and that may be the URL.
fn without_strings(complaint: &str) -> String {
    match complaint.split_once(" \"").zip(complaint.rsplit_once('"')) {
        Some(((start, _), (_, end))) => format!("{start}{end}"),
        None => complaint.to_owned(),
    }
}

fn variables() -> Result<Entry> {
    let command = variable(COMMAND).map(|text| serde_json::from_str(&text)).transpose();
    let command = command.map_err(|_| {
        Error::invalid(COMMAND, "It is no JSON list of texts")
            .with_hint(r#"Write it as ["my-program", "--flag"]"#)
    })?;
    Ok(Entry {
        url: variable(URL),
        token: variable(TOKEN),
        command,
        format: variable(FORMAT),
        on: variable(ON).map(|list| list.split(',').map(str::to_owned).collect()),
        ..Entry::default()
    })
}

/// `None` if nothing is to be sent. `source` is the setting that names the destination.
fn target(entry: Entry, workspaces: Workspaces, source: &str) -> Result<Option<Target>> {
    let url = entry.url.as_deref().map(str::trim).filter(|url| !url.is_empty() && *url != "off");
    let command = entry.command.as_deref().and_then(<[String]>::split_first);
    let (transport, identity) = match (url, command) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) => {
            return Err(Error::invalid(source, "Set a URL or a command, not both"));
        }
        (Some(url), None) if has_unexpanded_variable(url) => {
            return Err(Error::invalid(source, "The URL holds a variable that was not expanded"));
        }
        (Some(url), None) => {
            let webhook = Webhook::new(url, entry.token.as_deref().map(str::trim));
            (
                Transport::Webhook(webhook.map_err(|why| Error::invalid(source, why))?),
                url.to_owned(),
            )
        }
        (None, Some((program, arguments))) => {
            let identity = format!("{program} {}", arguments.join(" "));
            (
                Transport::Command { program: program.clone(), arguments: arguments.to_vec() },
                identity,
            )
        }
    };
    let format = format(entry.format.as_deref(), &transport)?;
    let subscription = subscription(&entry, Subscription::new(&identity, workspaces))?;
    let site = entry.site.or_else(|| variable(PUBLIC_URL)).as_deref().map(site).transpose()?;
    Ok(Some(Target { transport, format, site, subscription }))
}

/// Where the pages are, without a last slash. It goes into a header, so it must be plain.
fn site(given: &str) -> Result<String> {
    let site = given.trim().trim_end_matches('/');
    let host = site.strip_prefix("https://").or(site.strip_prefix("http://"));
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:[]".contains(&byte);
    match host {
        Some(host) if host.len() <= MAX_HOST_BYTES && host.bytes().all(is_plain) => {
            Ok(site.to_owned())
        }
        _ => Err(bad_setting("site", given, "an address such as https://dayshift.example.com")),
    }
}

fn format(given: Option<&str>, transport: &Transport) -> Result<Format> {
    if let Some(name) = given {
        let found = Format::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        return found.ok_or_else(|| bad_setting("format", name, "ntfy, slack, json or text"));
    }
    Ok(match transport {
        Transport::Webhook(webhook) if webhook.host().starts_with("ntfy.") => Format::Ntfy,
        Transport::Webhook(webhook) if webhook.host() == "hooks.slack.com" => Format::Slack,
        _ => Format::Json,
    })
}

fn subscription(entry: &Entry, mut subscription: Subscription) -> Result<Subscription> {
    if let Some(names) = &entry.on {
        subscription.waits.clear();
        for name in names {
            match name.trim().to_lowercase().as_str() {
                "question" => subscription.waits.push(Waiting::Question),
                "review" => subscription.waits.push(Waiting::Review),
                "parked" => subscription.waits.push(Waiting::Parked),
                "finished" => subscription.when_finished = true,
                _ => return Err(bad_setting("on", name, "question, review, parked or finished")),
            }
        }
    }
    if let Some(given) = entry.quiet_seconds {
        subscription.quiet = seconds("quiet_seconds", given, MAX_QUIET_SECONDS)?;
    }
    if let Some(given) = entry.interval_seconds {
        subscription.interval = seconds("interval_seconds", given, MAX_INTERVAL_SECONDS)?;
    }
    Ok(subscription)
}

fn seconds(name: &str, given: u32, max: u32) -> Result<Duration> {
    if given > max {
        return Err(bad_setting(name, &given.to_string(), &format!("0 to {max}")));
    }
    Ok(Duration::from_secs(given.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_a_scheme_and_a_host() {
        assert_eq!(site(" http://[::1]:7420/ ").unwrap(), "http://[::1]:7420");
        for bad in ["example.com", "https://", "https://a/b", "https://me:pw@a", "https://a\nb: c"]
        {
            assert!(site(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn the_host_chooses_the_format_and_only_plain_http_is_exposed() {
        for (url, expected, is_exposed) in [
            ("https://ntfy.sh/topic", Format::Ntfy, false),
            ("http://ntfy.example.com/topic", Format::Ntfy, true),
            ("https://hooks.slack.com/services/T/B/X", Format::Slack, false),
            ("https://example.com/ntfy.sh", Format::Json, false),
        ] {
            let entry = Entry { url: Some(url.to_owned()), ..Entry::default() };
            let target = target(entry, Workspaces::Except(Vec::new()), FILE).unwrap().unwrap();
            assert_eq!((target.format, target.is_exposed()), (expected, is_exposed), "{url}");
        }
    }
}
