//! What docs/guarantees.md says of the time tools, asked of the real program, and the page itself.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn echo_gives_text_back_and_runs_none_of_it() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.stdio(&[]);
    for text in ["hello world", "", "$(touch a); `touch b` > c", "${HOME} {{7*7}} %s '; --"] {
        assert_eq!(server.call("echo", json!({"text": text})), Ok(json!({"text": text})));
    }
    assert_eq!(sandbox.home().read_dir().unwrap().count(), 0);
}

#[test]
fn time_is_the_present_in_utc_or_in_the_zone_asked_for() {
    let sandbox = Sandbox::new().with("TZ", "America/Lima");
    let mut server = sandbox.stdio(&[]);
    for (arguments, offset) in [(json!({}), "Z"), (json!({"timezone": "Asia/Kolkata"}), "+05:30")] {
        let before = jiff::Timestamp::now().as_millisecond();
        let answer = server.call("time", arguments).unwrap();
        let time = answer["time"].as_str().unwrap();
        let shape = time.strip_suffix(offset).unwrap().replace(|c: char| c.is_ascii_digit(), "0");
        assert_eq!(shape, "0000-00-00T00:00:00.000");
        let told = time.parse::<jiff::Timestamp>().unwrap().as_millisecond();
        assert!((before..=jiff::Timestamp::now().as_millisecond()).contains(&told), "{time}");
    }
}

#[test]
fn each_kind_of_bad_input_has_its_own_code() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.stdio(&[]);
    let add = |amount, unit| json!({"time": "2031-01-01", "amount": amount, "unit": unit});
    let backwards = json!({"start_time": "2031-01-02", "end_time": "2031-01-01"});
    let next = "next_occurrence";
    for (tool, arguments, code) in [
        ("time", json!({"timezone": "Moon/Tycho"}), "INVALID_TIMEZONE"),
        ("get_timezone_info", json!({"timezone": "Moon/Tycho"}), "TIMEZONE_NOT_FOUND"),
        ("parse_time", json!({"text": "2031-02-30"}), "INVALID_DATE_FORMAT"),
        (next, json!({"pattern": "daily", "time": "25:00"}), "INVALID_TIME_FORMAT"),
        ("parse_time", json!({"text": "gibberish"}), "UNPARSEABLE_DATE"),
        ("add_time", add(1, "parsecs"), "INVALID_UNIT"),
        ("add_time", add(9000, "years"), "CALCULATION_OVERFLOW"),
        ("calculate_business_hours", backwards, "NEGATIVE_DURATION"),
        (next, json!({"pattern": "sometimes"}), "INVALID_RECURRENCE_PATTERN"),
        (next, json!({"pattern": "weekly", "day_of_week": 9}), "INVALID_DAY_OF_WEEK"),
        (next, json!({"pattern": "monthly", "day_of_month": 32}), "INVALID_DAY_OF_MONTH"),
    ] {
        assert_eq!(server.call(tool, arguments).unwrap_err()["code"], code);
    }
}

#[test]
fn a_fault_of_our_own_is_an_internal_error_and_the_server_goes_on() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", ".").with("DAYSHIFT_WORKSPACE", "shop");
    sandbox.ok(&["todo", "create", "First"]);
    let database = rusqlite::Connection::open(sandbox.home().join("dayshift.db")).unwrap();
    database.execute_batch("ALTER TABLE todos RENAME TO mislaid").unwrap();
    let mut server = sandbox.stdio(&[]);
    assert_eq!(
        server.call("todo_get", json!({"id": "T-1"})).unwrap_err()["code"],
        "INTERNAL_ERROR"
    );
    server.call("time", json!({})).unwrap();
}

#[test]
fn one_moment_is_read_from_every_format() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.stdio(&[]);
    let iso =
        ["2031-07-01T11:30:00+02:00", "20310701T093000Z", "2031-W27-2T09:30", "2031-182T09:30"];
    let rfc_2822 = ["Tue, 01 Jul 2031 05:30:00 -0400", "1 Jul 2031 05:30 EDT"];
    let unix = [json!(1_940_664_600), json!("1940664600"), json!(1_940_664_600_000_i64)];
    for time in iso.into_iter().chain(rfc_2822).map(Value::from).chain(unix) {
        let arguments = json!({"time": time, "from_timezone": "UTC", "to_timezone": "UTC"});
        let answer = server.call("convert_timezone", arguments).unwrap();
        assert_eq!(answer["converted"], "2031-07-01T09:30:00.000Z", "{time}");
    }
    let custom = json!({"text": "31|01|07 9h30", "input_format": "YY|DD|MM H[h]mm"});
    assert_eq!(server.call("parse_time", custom).unwrap()["unix"], 1_940_664_600);
}

#[test]
fn business_days_are_right_at_the_edges() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.stdio(&[]);
    let monday = "2027-12-20";
    let sunday = "2027-12-26";
    for (edge, start, end, mut arguments, business_weekend_holidays) in [
        ("the end of a month", "2027-04-29", "2027-05-04", json!({}), [4, 2, 0]),
        ("the end of a year", "2027-12-30", "2028-01-04", json!({}), [4, 2, 0]),
        ("a leap day", "2028-02-28", "2028-03-01", json!({}), [3, 0, 0]),
        ("a century with none", "2100-02-26", "2100-03-01", json!({}), [2, 2, 0]),
        ("another weekend", monday, "2027-12-24", json!({"weekend": [5, 6]}), [4, 1, 0]),
        ("a holiday on Saturday", monday, sunday, json!({"holidays": ["2027-12-25"]}), [5, 2, 0]),
        ("and observed on Friday", monday, sunday, json!({"holiday_calendar": "US"}), [4, 2, 1]),
    ] {
        arguments["start_date"] = start.into();
        arguments["end_date"] = end.into();
        let answer = server.call("get_business_days", arguments).unwrap();
        let counts = ["business_days", "weekend_days", "holiday_count"].map(|name| &answer[name]);
        assert_eq!(counts, business_weekend_holidays, "{edge}");
    }
}

/// Adds the source under `folder` to `all`, with each run of white space as one space.
fn read_source(folder: &Path, all: &mut String) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let kind = path.extension().unwrap_or_default();
        if path.is_dir() && !path.ends_with("node_modules") {
            read_source(&path, all);
        } else if ["rs", "js", "py", "java", "sh"].iter().any(|it| kind == *it) {
            let text = std::fs::read_to_string(path).unwrap();
            all.extend(text.split_whitespace().flat_map(|word| [word, " "]));
        }
    }
}

#[test]
fn every_guarantee_names_tests_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut source = String::new();
    for folder in ["crates", "tests", "scripts", "android/test"] {
        read_source(&root.join(folder), &mut source);
    }
    let exists = |name: &str| match name.strip_prefix("./dev bench ") {
        Some(script) => root.join(format!("scripts/bench/{script}.py")).exists(),
        None => [
            format!("#[test] fn {name}("),
            // Those that run on both databases.
            format!("fn {name}(store: &Store) {{"),
            format!("fn {name}(sandbox: &Sandbox) {{"),
            format!("test(\"{name}\""),
            format!("test( \"{name}\""),
            format!("def {name}(self"),
            format!("@Test public void {name}("),
            format!("step \"{name}\""),
        ]
        .iter()
        .any(|definition| source.contains(definition)),
    };
    assert!(!exists("read_source") && !exists("./dev bench nothing"));

    let page = std::fs::read_to_string(root.join("docs/guarantees.md")).unwrap();
    let cells = page.lines().filter_map(|line| line.strip_suffix(" |")?.rsplit(" | ").next());
    let cells = Vec::from_iter(cells.filter(|cell| !["held by", "---"].contains(cell)));
    assert!(!cells.is_empty());
    for cell in cells {
        let names = Vec::from_iter(cell.split('`').skip(1).step_by(2));
        let missing = Vec::from_iter(names.iter().filter(|name| !exists(name)));
        assert!(
            !names.is_empty() && missing.is_empty(),
            "docs/guarantees.md: {missing:?} in {cell}"
        );
    }
}
