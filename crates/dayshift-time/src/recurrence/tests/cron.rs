use super::*;

#[test]
#[rustfmt::skip]
fn lines_fire_and_are_said_back() {
    for (line, expected, words) in [
        ("* * * * *", "2026-01-01T00:01 2026-01-01T00:02 …", "Every minute"),
        ("*/20 9-11 * * mon", "2026-01-05T09:00 2026-01-05T09:20 …", "Every 20 minutes during hours 9 to 11 on Monday"),
        ("*/25 * * * *", "2026-01-01T00:25 2026-01-01T00:50 2026-01-01T01:00 …", "Every day at minutes 0, 25 and 50 of every hour"),
        ("15 */6 * * *", "2026-01-01T00:15 2026-01-01T06:15 …", "Every 6 hours at minute 15"),
        ("5/30 8 * * *", "2026-01-01T08:05 2026-01-01T08:35 …", "Every day at 08:05 and 08:35"),
        ("0 22-2/2 * * *", "2026-01-01T02 2026-01-01T22 2026-01-02T00 …", "Every day at 00:00, 02:00 and 22:00"),
        ("0 9 * * FRI-MON", "2026-01-02 2026-01-03 2026-01-04 2026-01-05 2026-01-09 …", "At 09:00 on Monday and Friday to Sunday"),
        ("0 9 * feb,July 7", "2026-02-01 2026-02-08 …", "At 09:00 on Sunday in February and July"),
        ("0 9 6 * 5", "2026-01-02 2026-01-06 2026-01-09 …", "At 09:00 on the 6th and also on Friday"),
        ("0 9 */10 * 3", "2026-01-21 2026-02-11 …", "At 09:00 on the 1st, 11th, 21st and 31st if it is Wednesday"),
        ("0 9 L,L-2 * ?", "2026-01-29 2026-01-31 2026-02-26 2026-02-28 …", "At 09:00 on the 3rd-last and last day"),
        ("0 9 LW * *", "2026-01-30 2026-02-27 2026-03-31 2026-04-30 2026-05-29 …", "At 09:00 on the last weekday"),
        ("0 9 1W 2,8 *", "2026-02-02 2026-08-03 …", "At 09:00 on the weekday nearest the 1st in February and August"),
        ("0 9 31W * *", "2026-01-30 2026-03-31 2026-05-29 …", "At 09:00 on the weekday nearest the 31st"),
        ("0 9 * * TUE#2,5L,SAT#L", "2026-01-13 2026-01-30 2026-01-31 …", "At 09:00 on the 2nd Tuesday, the last Friday and the last Saturday"),
        ("0 0 29 2 *", "2028-02-29 2032-02-29 …", "At 00:00 on the 29th in February"),
        ("*/30 * * * * *", "2026-01-01T00:00:30 2026-01-01T00:01:00 …", "Every 30 seconds"),
        ("10 0 12 ? * MON *", "2026-01-05T12:00:10 …", "At 12:00:10 on Monday"),
        ("0 9 * * 1 /usr/bin/backup --all", "2026-01-05T09:00 …", "At 09:00 on Monday"),
        ("0 9 * * 1 cd /srv && make", "2026-01-05T09:00 …", "At 09:00 on Monday"),
        ("@weekly ~/tidy.sh", "2026-01-04T00:00 …", "At 00:00 on Sunday"),
        ("0 0 9 * * mon", "2026-01-05T09:00 …", "At 09:00 on Monday"),
        ("@hourly", "2026-01-01T01:00 …", "Every hour at minute 0"),
        ("@weekly", "2026-01-04T00:00 …", "At 00:00 on Sunday"),
        ("@monthly", "2026-02-01T00:00 …", "At 00:00 on the 1st"),
        ("@annually", "2027-01-01T00:00 …", "At 00:00 on the 1st in January"),
        ("CRON_TZ=Asia/Tokyo 0 9 * * *", "2026-01-01T09:00:00+09:00 …", "Every day at 09:00 (Asia/Tokyo)"),
    ] {
        fires(line, "2026-01-01", expected);
        says(line, words);
    }
}

#[test]
#[rustfmt::skip]
fn clock_changes_and_surprises_are_named() {
    for (line, from, expected, warning) in [
        ("15,30 2,14 * * *", "2026-03-08", "2026-03-08T03:00 2026-03-08T14:15 …", "02:15 is skipped"),
        ("30 1 * * *", "2026-11-01", "2026-11-01T01:30:00-04:00 2026-11-02 …", "Vixie cron runs the first time"),
        ("30 * * * *", "2026-03-08T01:00", "2026-03-08T01:30 2026-03-08T03:30 …", ""),
        ("*/30 1 * * *", "2026-11-01T01:10", "2026-11-01T01:30:00-04:00 2026-11-01T01:00:00-05:00 2026-11-01T01:30:00-05:00 …", "runs both times"),
        ("TZ=Australia/Lord_Howe 50 * * * *", "2022-10-02T01:00", "2022-10-02T01:50:00+10:30 2022-10-02T02:50:00+11:00 …", ""),
        ("TZ=America/Santiago */30 0,1 * * 0", "2023-09-02", "2023-09-03T01:00 2023-09-03T01:30 2023-09-10T00:00 …", ""),
        ("0 0 30 2 1", "2026-01-01", "2026-02-02 …", "is enough"),
        ("0 0 1 * */2", "2026-01-01", "2026-02-01 …", "must both match"),
        ("*/90 * * * *", "2026-01-01", "2026-01-01T01:00 …", "minute field"),
        ("0 12 ? * 2", "2026-01-01", "2026-01-06T12 …", "Quartz"),
    ] {
        let warnings = fires(line, from, expected);
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    }
}

#[test]
fn malformed_lines_name_their_fault() {
    for (line, cause) in [
        ("", "five to seven fields"),
        ("every day", "five to seven fields"),
        ("0 0 12 * * ? 2030 1", "five to seven fields"),
        ("@reboot", "names no times"),
        ("60 * * * *", "\"60\" does not fit the cron line's minute field"),
        ("* 1-24 * * *", "hour field"),
        ("*/0 * * * *", "minute field"),
        ("1,,2 * * * *", "minute field"),
        ("x * * * * *", "second field"),
        ("* * 0 * *", "day of the month field"),
        ("* * L-X * *", "day of the month field"),
        ("* * 32W * *", "day of the month field"),
        ("* * * 13 *", "month field"),
        ("* * * * 8", "weekday field"),
        ("* * * * L", "weekday field"),
        ("* * * * 1#6", "weekday field"),
        ("0 0 30 2 *", "can never fire"),
        ("0 0 31 4,6 *", "can never fire"),
    ] {
        refuses(line, cause);
    }
}
