//! People's own tables.

use super::*;

#[test]
fn a_stray_quote_is_refused_with_its_line() {
    for (table, line) in [
        ("Title,Priority\n\"Fix it,High\nWrite,Low\nRename \"Save\" now,Low\n", 2),
        ("Title,Priority\na,Low\n\"Fix it,High\n\"Write, then read\",Low\n", 3),
        ("Title;Notes\na;\"one\ntwo\"\nb;\"x\nc;\"\"y\"\" z\nd;\"w\"\n", 4),
        ("Title,Priority,Notes\n\"Fix it,High,\"soon\"\n", 2),
        ("Title,Priority\n\"Fix it,High\nBuy a 24\",Low\n", 2),
        ("Title,Priority,Notes\na,Low,\"wide\nb,Low,\nc,Low,24\"\n", 2),
        ("\"Title,Priority\na,Low\n", 1),
    ] {
        assert_refused(table, &format!("opens on line {line} "));
    }
    let sound =
        "Title,Notes\nBuy a 24\" screen,\"Steps\none, two\" \n\"Two\nlines\",\"\"\"a\"\"\"\n";
    assert_eq!(brief(&read(sound)), ["_ Buy a 24\" screen", "_ Two lines"]);
}

#[test]
fn other_tables_and_prose_are_no_lists_of_tasks() {
    let people = "Name,State,Age\nAda,Texas,36\n";
    for text in [
        people,
        "Item,Region,Revenue\nPens,North,40\n",
        "Order ID,Item,Status,Amount\n1,Pens,Shipped,40\n",
        "ID,Name,Description,Price,Category\n1,Pen,Blue,2,Office\n",
        "Title,Author,Year,Pages\nEmma,Austen,1815,400\n",
        "Date,Description,Balance\n2026-01-02,Rent,90\n",
        "Summary\n\nWe met on Monday, and talked.\nIt went well. More soon\n",
    ] {
        assert_refused(text, "does not look like a list of tasks");
    }
    for text in [
        "Title\na",
        "Name,Notes\na,b",
        "Title,Room\na,b",
        "Task,Price,Shop\na,2,b",
        "Item,Room,Status\na,b,open",
        "Name,Room,Estimate\na,b,3",
        "Item,Amount,Owner,Due,Status\na,2,,,open",
    ] {
        assert_eq!(brief(&read(text)), ["_ a"], "{text}");
    }
    let options = Options { columns: vec![("title".into(), "Name".into())], ..Options::default() };
    assert_eq!(read_with(people, &options).unwrap().items[0].title, "Ada");
}

#[test]
fn a_row_of_data_is_never_taken_for_the_header() {
    for table in ["Job,Status\nSweep,To Do\nMop,Done", "Job,Type,Status\nSweep,Task,Done\nMop,Bug,"]
    {
        assert_refused(table, "no column of titles");
    }
    assert_eq!(brief(&read("Project,Shop,Owner,Ada\nTask,Status\na,open")), ["_ a"]);
    let options = Options { columns: vec![("title".into(), "Job".into())], ..Options::default() };
    assert_eq!(brief(&read_with("Our\nown\nlong\nheading\nJob\na", &options).unwrap()), ["_ a"]);
}

#[test]
fn completion_and_progress_finish_a_row() {
    for (table, expected) in [
        ("Task,Status,Done\na,In progress,x\nb,Done,no\nc,Open,", [true, true, false]),
        (
            "Task,Status,Completed on\na,Open,2026-01-02\nb,Reopened,2026-01-02\nc,Open,TBD",
            [true, false, false],
        ),
        (
            "Task,Status,Completion date\na,Done,2026-01-02\nb,Open,2026-05-02\nc,Open,2026-06-02",
            [true, false, false],
        ),
        (",Task,\nTRUE,a\nFALSE,b\n1,c,x", [true, false, false]),
        ("✓,Task\nTRUE,a\nFALSE,b\n,c", [true, false, false]),
        ("Task,% Complete\na,1\nb,0.75\nc,0", [true, false, false]),
        ("Task,% Complete\na,1\nb,100\nc,75", [false, true, false]),
        ("Task,Complete\na,0.75\nb,46100\nc,100", [false, true, true]),
        ("Task,Progress\na,Completed\nb,Not started\nc,100 %", [true, false, true]),
    ] {
        let done: Vec<_> = read(table).items.iter().map(|it| it.status == Status::Done).collect();
        assert_eq!(done, expected, "{table}");
    }
}

#[test]
fn starts_holds_paths_and_predecessors_are_kept() {
    let batch = read(
        "ID,Task,Start,Finish,On hold,Files,Predecessors,\n\
         1,a,2026-04-01,2026-04-03,yes,\"src/a.rs, docs/**\",,stray\n\
         2,b,,,no,,1FS+2 days,\n\
         3,c,,,,,b (https://example.com/b); -,\n",
    );
    let [a, b, c] = &batch.items[..] else { panic!() };
    assert_eq!(a.not_before, "2026-03-31T22:00Z".parse().ok());
    assert_eq!(a.due, Some(Due::Day("2026-04-03".parse().unwrap())));
    assert_eq!((a.parked.as_deref(), b.parked.as_deref()), (Some("on hold: yes"), None));
    assert_eq!(a.paths, ["src/a.rs", "docs/**"]);
    assert_eq!((&b.depends_on, &c.depends_on), (&vec!["1".to_owned()], &vec!["2".to_owned()]));
    assert_reports(&batch, &["column 8"]);
    assert_reports(&read("Description,Status\na,open"), &["the description serves"]);
}

#[test]
fn dates_are_read_in_other_languages() {
    for date in [
        "05/ago/26",
        "5. August 2026",
        "mer. 5 août 2026",
        "5 sierpnia 2026",
        "5 августа 2026 г.",
        "2026年8月5日",
        "26년 8월 5일",
        "05/8월/26",
        "5. 8. 2026 г.",
    ] {
        assert_eq!(brief(&read(format!("Task,Due\na,{date}"))), ["_ a, by 2026-08-05"], "{date}");
    }
    let numeric = read("Task,Due\na,13/8/26 5:58 午後");
    assert_eq!(brief(&numeric), ["_ a, at 2026-08-13T15:58:00Z"]);
    for date in
        ["05/13月/26", "35/ago/26", "5 bald 26", "5 mai 2026 9:00 Ortszeit", "5 ago 26 9:00 10:00"]
    {
        assert_reports(&read(format!("Task,Due\na,{date}")), &["Not a date", date]);
    }
}
