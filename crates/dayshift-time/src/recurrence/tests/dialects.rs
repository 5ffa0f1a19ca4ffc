use super::*;

/// A Wednesday.
const FROM: &str = "2027-03-03T10:00";

fn read(
    text: &str,
    dialect: Option<Dialect>,
    is_zone_assumed: bool,
) -> Result<(Recurrence, String)> {
    let mut warnings = Warnings::new();
    let options = CronOptions { dialect, is_zone_assumed };
    let read = Recurrence::cron(text, &moment(NOW), options, &Zones::bundled(), &mut warnings)?;
    Ok((read, warnings.into_vec().join("\n")))
}

#[test]
#[rustfmt::skip]
fn each_dialect_has_its_own_days() {
    for (line, expected, words) in [
        ("kubernetes: 0 3 */10 * 1", "2027-03-08 2027-03-11 …", "At 03:00 on the 1st, 11th, 21st and 31st and also on Monday"),
        ("kubernetes: 0 3 */1 ? 1", "2027-03-08 2027-03-15 …", "At 03:00 on the 1st to 31st if it is Monday in January to December"),
        ("kubernetes: 0 3 * * 3/2", "2027-03-05 2027-03-10 …", "At 03:00 on Wednesday and Friday"),
        ("kubernetes: @weekly", "2027-03-07T00:00 …", "At 00:00 on Sunday"),
        ("quartz: 0 15 10 ? * 6L", "2027-03-26T10:15 …", "At 10:15 on the last Friday"),
        ("quartz: 0 0 9 ? * 2#1", "2027-04-05 …", "At 09:00 on the 1st Monday"),
        ("quartz: 0 0 9 ? * L", "2027-03-06 …", "At 09:00 on Saturday"),
        ("quartz: 0 0 9 ? * 7-2", "2027-03-06 2027-03-07 2027-03-08 2027-03-13 …", "At 09:00 on Monday, Saturday and Sunday"),
        ("quartz: 0 /30 9 ? * /3", "2027-03-06T09:00 2027-03-06T09:30 2027-03-07 …", "Every 30 minutes during hour 9 on Wednesday, Saturday and Sunday"),
        ("quartz: 0 0 9 L-3W * ?", "2027-03-29 2027-04-27 …", "At 09:00 on the weekday nearest the 4th-last day"),
        ("quartz: 0 0 9 L-0 JAN/3 ?", "2028-01-31 2029-01-31 …", "At 09:00 on the last day in January"),
        ("0 0 8 15 6 ? 2029,2031", "2029-06-15T08 2031-06-15T08", "At 08:00 on the 15th in June of 2029 and 2031"),
        ("0 0 8 1 1 ? 2020/50", "2070-01-01 2120-01-01 2170-01-01", "At 08:00 on the 1st in January of 2020, 2070, 2120 and 2170"),
        ("0 0 8 1 * ? */2", "2028-01-01 …", "At 08:00 on the 1st in every 2nd year from 1970 to 2198"),
        ("0 0 8 * * ? 2001-2005", "", "At 08:00 in 2001 to 2005"),
        ("cron(0 18 ? * 2-6 *)", "2027-03-03T18 2027-03-04 2027-03-05 2027-03-08 …", "At 18:00 on Monday to Friday"),
        ("at(2027-11-20T13:00:05)", "2027-11-20T13:00:05", "At 13:00:05 on the 20th in November of 2027"),
        ("spring: 0 0 9 13 * FRI", "2027-08-13 2028-10-13 …", "At 09:00 on the 13th if it is Friday"),
        ("spring: 0 0 9 * * */2", "2027-03-05 2027-03-07 2027-03-08 …", "At 09:00 on Monday, Wednesday, Friday and Sunday"),
        ("spring: 0 0 9 ? * SUN-TUE,THUL", "2027-03-07 …", "At 09:00 on Monday, Tuesday, Sunday and the last Thursday"),
        ("unix: 0 0 9 13 * FRI", "2027-03-05 2027-03-12 2027-03-13 …", "At 09:00 on the 13th and also on Friday"),
        ("Mon..Wed,Sat *-*-* 09:00:00", "2027-03-06T09 2027-03-08 …", "At 09:00 on Monday to Wednesday and Saturday"),
        ("wednesday, 17:48", "2027-03-03T17:48 …", "At 17:48 on Wednesday"),
        ("Mon *-05~07/1", "2027-05-31T00 2028-05-29 …", "At 00:00 on the 7th-last to last day if it is Monday in May"),
        ("*-*~8/3", "2027-03-24 2027-03-27 2027-03-30 …", "At 00:00 on the 8th-last, 5th-last and 2nd-last day"),
        ("*:0/15", "2027-03-03T10:15 …", "Every 15 minutes"),
        ("9..17/4:30:05.000000", "2027-03-03T13:30:05 …", "Every day at 09:30:05, 13:30:05 and 17:30:05"),
        ("99,28..29-02-29 UTC", "2028-02-29T00:00:00+00:00", "At 00:00 on the 29th in February of 1999, 2028 and 2029 (UTC)"),
        ("weekly Pacific/Auckland", "2027-03-08T00:00:00+13:00 …", "At 00:00 on Monday (Pacific/Auckland)"),
        ("@1900000000", "2030-03-17T17:46:40+00:00", "At 17:46:40 on the 17th in March of 2030 (UTC)"),
        ("minutely", "2027-03-03T10:01 …", "Every minute"),
        ("hourly", "2027-03-03T11:00 …", "Every hour at minute 0"),
        ("daily", "2027-03-04T00:00 …", "Every day at 00:00"),
        ("monthly", "2027-04-01T00:00 …", "At 00:00 on the 1st"),
        ("quarterly", "2027-04-01 2027-07-01 …", "At 00:00 on the 1st in January, April, July and October"),
        ("semiannually", "2027-07-01 2028-01-01 …", "At 00:00 on the 1st in January and July"),
        ("yearly", "2028-01-01 …", "At 00:00 on the 1st in January"),
    ] {
        fires(line, FROM, expected);
        says(line, words);
    }
}

#[test]
fn an_interval_is_elapsed_time_from_the_start() {
    let warnings = fires("rate(1 day)", "2026-03-07", "2026-03-07T10:20:30 2026-03-08T11:20:30 …");
    assert!(warnings.contains("took 2026-01-05T10:20:30-05:00"), "{warnings}");
    fires("@every 1h30m", "2026-01-05T10:20:30", "2026-01-05T11:50:30 2026-01-05T13:20:30 …");
    says("@every 1.5h10.9s", "Every 1 hour 30 minutes 10 seconds of elapsed time");
    says("@every 5ms", "Every 1 second of elapsed time");
    says("rate(36 hours)", "Every 1 day 12 hours of elapsed time");
    says("Rate( 5 Minutes )", "Every 5 minutes of elapsed time");
}

#[test]
#[rustfmt::skip]
fn the_shape_decides_the_dialect() {
    for (line, dialect, warning) in [
        ("0 9 * * 1-5", Dialect::Unix, ""),
        ("0 3 */2 * 1", Dialect::Unix, "With dialect kubernetes it runs on the 1st, 3rd"),
        ("0 3 * * 1/2", Dialect::Unix, "kubernetes it runs on Monday, Wednesday and Friday"),
        ("0 3 * * */2", Dialect::Unix, ""),
        ("0 12 * * ? *", Dialect::Aws, "first field is minutes"),
        ("0 0 12 * * ?", Dialect::Quartz, "first field is seconds"),
        ("0 0 12 ? * 1-7", Dialect::Quartz, "Read as Quartz"),
        ("0 0 12 ? * 0", Dialect::Spring, "Read as Spring"),
        ("0 0 12 1 * 1", Dialect::Spring, "with dialect unix either is enough"),
        ("0 30 7 ? * 2 *", Dialect::Quartz, "Read as Quartz"),
        ("0 0 22-2 * * *", Dialect::Unix, "read as seconds"),
        ("0 0 12 * * MON 2030", Dialect::Unix, "read as seconds"),
        ("@every 5m", Dialect::Kubernetes, "An interval"),
        ("12-25", Dialect::Systemd, ""),
    ] {
        let (read, warnings) = read(line, None, false).unwrap();
        assert_eq!(read.dialect(), Some(dialect), "{line}");
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{line}: {warnings}");
    }
    assert_eq!(parse("FREQ=DAILY").unwrap().dialect(), None);
    assert_eq!(" K8s".parse(), Ok(Dialect::Kubernetes));
    assert_eq!("jenkins".parse::<Dialect>().unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
#[rustfmt::skip]
fn each_dialect_meets_clock_changes_in_its_own_way() {
    const FIRST: &str = "2026-11-01T01:30:00-04:00";
    const SECOND: &str = "2026-11-01T01:30:00-05:00";
    for (line, in_fold, warning) in [
        ("kubernetes: 30 H * * *", format!("{FIRST} {SECOND}"), "Kubernetes runs both times"),
        ("spring: 0 30 H * * *", format!("{FIRST} {SECOND}"), "Spring runs both times"),
        ("quartz: 0 30 H * * ?", SECOND.to_owned(), "Quartz runs the second time"),
        ("cron(30 H * * ? *)", FIRST.to_owned(), "AWS runs the first time"),
        ("H:30", FIRST.to_owned(), "systemd runs the first time"),
    ] {
        let warnings = fires(&line.replace('H', "1"), "2026-11-01", &format!("{in_fold} 2026-11-02 …"));
        assert!(warnings.contains(warning), "{warnings}");
        let skipped = line.replace('H', "2");
        assert!(fires(&skipped, "2026-03-08", "2026-03-09T02:30 …").contains("drops the run"));
        assert!(!fires(&skipped, "2026-03-07", "2026-03-07T02:30 …").contains("drops"));
        assert!(!fires(&skipped, "2026-03-08T04:00", "2026-03-09T02:30 …").contains("drops"));
    }
}

#[test]
#[rustfmt::skip]
fn a_schedule_is_found_in_what_was_copied_with_it() {
    const HERE: &str = "At 09:00 on Monday (America/New_York)";
    const PARIS: &str = "At 09:00 on Monday (Europe/Paris)";
    const UTC: &str = "At 09:00 on Monday (UTC)";
    for (text, dialect, words) in [
        ("“0 9 * * 1”", Dialect::Unix, HERE),
        ("```cron\n0\t9 * * 1 # weekly\n```", Dialect::Unix, HERE),
        ("  schedule: '0 9 * * 1'  # weekly", Dialect::Unix, HERE),
        (r#"{"path": "/api/cron", "schedule": "0 9 * * 1"},"#, Dialect::Unix, HERE),
        ("schedule: {cron: '0 9 * * 1', timezone: 'Europe/Paris'}", Dialect::Unix, PARIS),
        ("0 9 * * 1 (Europe/Paris)", Dialect::Unix, PARIS),
        ("0 9 * * 1 report --in UTC", Dialect::Unix, HERE),
        ("cron(0 9 ? * 2 *) Europe/Paris", Dialect::Aws, PARIS),
        ("- schedule:\n    rate: [cron(0 9 ? * 2 *)]\n    timezone: Europe/Paris", Dialect::Aws, PARIS),
        ("\"cron(0 9 ? * 2 *)\",", Dialect::Aws, UTC),
        ("cron('0 9 * * 1')", Dialect::Unix, HERE),
        ("# m h\r\nMAILTO=\"\"\r\nCRON_TZ=Europe/Paris\r\n0 9 * * 1 monitor run --schedule=x\r\n", Dialect::Unix, PARIS),
        ("0 9 * * 1 LANG=C backup", Dialect::Unix, HERE),
        ("on:\n  schedule:\n    - cron: '0 9 * * 1'", Dialect::Unix, UTC),
        ("kind: CronJob\nspec:\n  schedule: 0 9 * * 1\n  timeZone: Europe/Paris\n  args:\n  - date", Dialect::Kubernetes, PARIS),
        ("kubectl create cronjob a --schedule=\"TZ=UTC 0 9 * * 1\"", Dialect::Kubernetes, UTC),
        (r#"@Scheduled(cron = "0 0 9 ? * 1", zone = "Europe/Paris")"#, Dialect::Spring, PARIS),
        (r#".withSchedule(cronSchedule("0 0 9 ? * 2"))"#, Dialect::Quartz, HERE),
        ("<cron-expression>0 0 9 ? * MON</cron-expression>", Dialect::Quartz, HERE),
        (r#"{"quartz_cron_expression": "0 0 9 ? * 2", "timezone_id": "Europe/Paris"}"#, Dialect::Quartz, PARIS),
        ("ScheduleExpression: cron(0 9 ? * 2 *)", Dialect::Aws, UTC),
        (r#"aws scheduler --schedule-expression "cron(0 9 ? * 2 *)" --schedule-expression-timezone Europe/Paris --name a"#, Dialect::Aws, PARIS),
        ("[Unit]\nDescription=A schedule: mine\n[Timer]\nOnCalendar=daily\nOnCalendar=\nOnCalendar=Mon 9:00", Dialect::Systemd, HERE),
    ] {
        let (read, _) = read(text, None, true).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((read.dialect(), &*read.describe()), (Some(dialect), words), "{text}");
    }
    let timer = "OnCalendar=Mon..Fri 22:30\nOnCalendar=Sat,Sun 20:00\nRandomizedDelaySec=5m";
    let warnings = fires(timer, "2027-03-05", "2027-03-05T22:30 2027-03-06T20:00 …");
    assert!(warnings.contains("2 schedules") && warnings.contains("RandomizedDelaySec"));
    assert_eq!(parse(&"@daily\n".repeat(9)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(parse("daily Mars/Base").unwrap_err().kind(), ErrorKind::UnknownZone);
}

#[test]
fn a_scheduler_that_runs_in_utc_is_said_to() {
    for (dialect, line, is_zone_assumed, zone, warning) in [
        (Dialect::Aws, "0 9 * * ? *", true, "UTC", "took UTC"),
        (Dialect::Aws, "0 9 * * ? *", false, "America/New_York", "CRON_TZ=UTC"),
        (Dialect::Kubernetes, "0 9 * * *", true, "America/New_York", "often UTC"),
    ] {
        let (read, warnings) = read(line, Some(dialect), is_zone_assumed).unwrap();
        assert_eq!(read.time_zone().iana_name(), Some(zone));
        assert!(warnings.contains(warning), "{warnings}");
    }
}

#[test]
fn what_a_scheduler_refuses_is_refused() {
    for (line, cause) in [
        ("0 0 12 ? * 2", "runs on Monday in Quartz, but on Tuesday in Spring"),
        ("0 0 12 ? * 6L", "the last Friday in Quartz, but on the last Saturday in Spring"),
        ("0 0 12 ? * 8", "weekday field"),
        ("0 0 12 * * 2 *", "Quartz needs a ?"),
        ("0 12 1 1 * 2030", "AWS needs a ?"),
        ("cron(0 12 ? * ? *)", "AWS needs a ?"),
        ("cron(0 12 * * ?)", "not a cron line for AWS"),
        ("cron(0 12 ? * 3#1,6#3 *)", "no list"),
        ("cron(0 12 ? * 0 *)", "weekday field"),
        ("0 0 0 29 2 ? 2027", "can never fire"),
        ("0 0 0 1 1 ? 2030-2029", "runs backwards"),
        ("0 0 0 1 1 ? 2200", "year field"),
        ("quartz: @daily", "no shorthand"),
        ("quartz: rate(1 day)", "for AWS, not for Quartz"),
        ("kubernetes: 0 0 * * 7", "weekday field"),
        ("kubernetes: 0 0 L * *", "day of the month field"),
        ("kubernetes: 0 0 30 2 *", "can never fire"),
        ("kubernetes: 0 0 0 * * *", "for Kubernetes"),
        ("spring: 0 0 0 * * FRI-MON", "runs backwards"),
        ("H/15 * * * *", "minute field"),
        ("rate(0 days)", "not a rate"),
        ("rate(2 weeks)", "not a rate"),
        ("@every 1d", "not an interval"),
        ("at(2027-03-05T09:00:00+01:00)", "not a date and time"),
        ("Fri..Mon", "within Mon..Sun"),
        ("*:*/5", "whole minute"),
        ("*:50/15", "whole minute"),
        ("0:0:1.5", "whole second"),
        ("*-*~29", "from 1 to 28"),
        ("*~1-1", "a date such as"),
        ("1:2:3:4", "a time such as"),
        ("Mon 9:00 PM", "in its place"),
        ("*-02-30", "can never fire"),
        ("[Timer]\nOnBootSec=5min", "no OnCalendar"),
        ("MAILTO=me", "five to seven"),
        ("daily UTC\ndaily Asia/Tokyo", "different time zones"),
    ] {
        refuses(line, cause);
    }
}
