use dayshift_time::phrase::DateOrder;

use super::*;
use crate::Format;

const CLEAN: &str = "ID,Title,Status,Priority,Due,Depends on\n\
    1,Réserver la salle préférée,Done,High,2026-03-31,\n\
    2,\"Invite \"\"all\"\", at once\",Open,Low,2026-04-02,1\n";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = read(CLEAN);
    assert_eq!(
        brief(&clean),
        [
            "1 Réserver la salle préférée, done, high, by 2026-03-31",
            "2 Invite \"all\", at once, low, after 1, by 2026-04-02"
        ]
    );
    let apart =
        |separator: &str| CLEAN.replace(", ", "~").replace(',', separator).replace('~', ", ");
    let dated = |first, second| CLEAN.replace("2026-03-31", first).replace("2026-04-02", second);
    let texts = [
        apart(";"),
        apart("\t"),
        apart("|"),
        apart(" , "),
        format!("sep=;\n{}", apart(";")),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n  \n,,,\n"),
        format!("Task\nExported: today, by me\n\n{CLEAN}Total,,,,,2\n"),
        format!("```csv\n{CLEAN}```\n"),
        format!("{CLEAN}{CLEAN}"),
        CLEAN.replace("on\n", "on\n---,---\n"),
        CLEAN.replace("Title,Status", "TITLE ,state").replace("Due", "Due date (UTC)"),
        CLEAN.replace("Depends on", "Blocked by （ids）"),
        CLEAN.replace("Title", "Description"),
        CLEAN.replace("Done,High", "ｄｏｎｅ.,2 - HIGH").replace(",1\n", ",#１.0\n"),
        CLEAN.replace('é', "e\u{301}").replace("la ", "\u{1b}[1;31mla\u{1b}[0m\0\u{a0}"),
        dated("31/03/2026", "02/04/2026"),
        dated("3/31/26", "4/2/26"),
        dated("31.03.2026", "2.4.2026"),
        dated("2026-03-31 00:00:00", "02.04.2026"),
        dated("31 Mar 2026", "\"April 2, 2026\""),
        dated("46112", "46114"),
    ];
    let wide = |bytes: fn(u16) -> [u8; 2], mark| {
        format!("{mark}{CLEAN}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let encoded = [
        wide(u16::to_le_bytes, "\u{feff}"),
        wide(u16::to_be_bytes, "\u{feff}"),
        // Windows-1252 gives these letters the numbers that Unicode does.
        CLEAN.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
    ];
    for bytes in texts.map(String::into_bytes).iter().chain(&encoded) {
        let batch = read(bytes);
        let text = String::from_utf8_lossy(bytes);
        assert_eq!((batch.format, &batch.items), (Format::Spreadsheet, &clean.items), "{text}");
    }
    assert_reports(&read(&encoded[2]), &["read as windows-1252"]);
    let options = Options { encoding: Some("utf-16le".into()), ..Options::default() };
    assert_eq!(read_with(wide(u16::to_le_bytes, ""), &options).unwrap().items, clean.items);
}

#[test]
fn utf_8_with_a_stray_byte_is_never_misread_in_silence() {
    let bytes = b"Task\nCaf\xc3\xa9\nTh\xe9\n";
    assert_reports(&read(bytes), &["Not UTF-8, so read as"]);
    let options = Options { encoding: Some("utf-8".into()), ..Options::default() };
    assert!(read_with(bytes, &options).unwrap_err().message.starts_with("Line 3 "));
}

#[test]
fn a_column_or_the_file_settles_the_order_of_a_date() {
    for (rows, due) in [
        ("a,03/04/2026,\nb,13/04/2026,04/13/2026", "2026-04-03"),
        ("a,03/04/2026,04/13/2026", "2026-03-04"),
        ("a,04/04/2026,", "2026-04-04"),
    ] {
        let batch = read(format!("Task,Due,Created\n{rows}"));
        assert_eq!(brief(&batch)[0], format!("_ a, by {due}"));
    }
    let open = "Task,Due\n\na,03/04/2026\n";
    assert_refused(open, "\"03/04/2026\" (line 3) may be 3 April 2026 or 4 March 2026");
    assert_refused(format!("{open}b,13/04/2026\nc,04/13/2026"), "--date-order dmy");
    let options = Options { date_order: Some(DateOrder::Mdy), ..Options::default() };
    assert_eq!(brief(&read_with(open, &options).unwrap()), ["_ a, by 2026-03-04"]);
}

#[test]
fn cells_are_read_as_people_fill_them() {
    for (table, expected, reported) in [
        ("Export: today\nTask,Notes\na,\"Steps\n- one: two\"", &["_ a"][..], "above the header"),
        ("Task\nMilk, eggs\nMilk, eggs", &["_ Milk, eggs", "_ Milk, eggs"], ""),
        (
            "Task,Done\na,x\nb,FALSE\nc,2026-01-02\nd,Complete\ne,50%\nf,100%",
            &[
                "_ a, done",
                "_ b",
                "_ c, done, ended 2026-01-01T23:00:00Z",
                "_ d, done",
                "_ e",
                "_ f, done",
            ],
            "",
        ),
        (
            "Task,Status\na,✓\nb,In Progress\nc,Parked\nd,Deleted\n,Done",
            &["_ a, done", "_ b, #in-progress", "_ c, #parked"],
            "no title",
        ),
        (
            "Task,Priority\na,P0\nb,1\nc,Whenever\nd,n/a",
            &["_ a, critical", "_ b, high", "_ c", "_ d"],
            "Whenever",
        ),
        (
            "Task,Due,Cost\na,TBD,5\nb,2026-03-29 02:30,",
            &["_ a", "_ b, at 2026-03-29T01:30:00Z"],
            "TBD",
        ),
        ("Task,Tags,Owner\n'=1+1,a; b|A,Ada\n'tis,-,", &["_ =1+1, #a, #b, for Ada", "_ 'tis"], ""),
        (
            "#,Task,Depends on,Blocks\n1,\"a, b\",,3\n2,c,\"A, B\",9\n3,d,1 2,",
            &["1 a, b", "2 c, after 1", "3 d, after 1, after 2"],
            "2 blocks 9",
        ),
        (
            "ID,Task,Parent\n1,a,\n1,b,\n2,c,1\n3,c,c",
            &["1 a", "1~2 b", "2 c, in 1", "3 c, in c"],
            "share an id",
        ),
        (
            "ID,Task,Status,Updated\n1,a,done,2026-02-02\n1,a,open,2026-01-01",
            &["1 a, done"],
            "Older copies",
        ),
        ("Title,URL,Assignees\na,https://example.com/o/r/issues/7,ada", &["7 a, for ada"], ""),
    ] {
        let batch = read(table);
        assert_eq!(brief(&batch), expected);
        assert_reports(&batch, &[reported]);
    }
    let batch = read("Task,Due,Cost\na,TBD,5");
    assert_eq!(batch.items[0].body, "## Due\n\nTBD");
    assert_eq!(Vec::from_iter(batch.report.unused_fields), ["Cost"]);
    // Stores keep this key, so that the next import knows the row.
    assert_eq!(batch.items[0].key, "af63dc4c8601ec8c");
}

#[test]
fn options_name_columns_and_encodings() {
    let columns = |pairs: &[(&str, &str)]| Options {
        columns: pairs.iter().map(|(field, name)| (field.to_string(), name.to_string())).collect(),
        ..Options::default()
    };
    let encoding = |label: &str| Options { encoding: Some(label.into()), ..Options::default() };
    let table = "Job,Name,Status\nSweep,Ada,done";
    let named = columns(&[("title", "job"), ("assignee", "Name"), ("ignore", "Status")]);
    assert_eq!(brief(&read_with(table, &named).unwrap()), ["_ Sweep, for Ada"]);
    assert_eq!(brief(&read_with(b"Task\n\xc4\xe0", &encoding("cp1251")).unwrap()), ["_ Да"]);
    for (options, words) in [
        (columns(&[("colour", "Job")]), "is not a field"),
        (columns(&[("due", "When")]), "no column \"when\""),
        (encoding("morse"), "is not an encoding"),
    ] {
        assert!(read_with(table, &options).unwrap_err().message.contains(words));
    }
}

#[test]
fn jira_keeps_repeated_columns_links_and_comments() {
    let batch = read(
        "Summary,Issue key,Issue id,Issue Type,Status,Status Category,Priority,Resolution,Resolved,\
         Due Date,Labels,Labels,Parent,Outward issue link (Blocks),Inward issue link (Blocks),\
         Inward issue link (Cloners),Comment,Comment\n\
         Cart,APP-1,1001,Epic,Live,Done,Blocker,Fixed,02/Mar/26 4:05 PM,,web,shop,,APP-2,,,\
         01/Mar/26 9:00 AM;ada;Yes; soon,a;b;c\n\
         Pay,APP-2,1002,Sub-task,To Do,To Do,Major,,,09/Apr/26 12:00 AM,,,1001,,APP-1,APP-3,,\n\
         Pay again,APP-3,1003,Bug,Resolved,Done,Minor,Won't Fix,,,,,,,OPS-9,,,\n",
    );
    assert_eq!(batch.format, Format::Jira);
    assert_eq!(
        brief(&batch),
        [
            "APP-1 Cart, done, critical, #web, #shop, #epic, #live, ended 2026-03-02T15:05:00Z",
            "APP-2 Pay, in APP-1, after APP-1, see APP-3, by 2026-04-09",
            "APP-3 Pay again, cancelled, low, #bug, #wont-fix, after OPS-9",
        ]
    );
    let [first, second] = &batch.items[0].comments[..] else { panic!() };
    assert_eq!(first.at, "2026-03-01T08:00Z".parse().ok());
    assert_eq!(
        (first.author.as_deref(), &*first.text, &*second.text),
        (Some("ada"), "Yes; soon", "a;b;c")
    );
}

#[test]
fn linear_keeps_days_parents_and_archived_items() {
    let day = "Thu Apr 09 2026 00:00:00 GMT+0000 (GMT)";
    let batch = read(format!(
        "ID,Team,Title,Status,Priority,Project,Canceled,Archived,Due Date,Parent issue\n\
         W-1,Web,Child,Todo,1,Shop,,,{day},W-2\n\
         W-2,Web,Old,Todo,0,,,{day},,\n\
         W-3,Web,Gone,Binned,No priority,,{day},,,\n"
    ));
    assert_eq!(batch.format, Format::Linear);
    assert_eq!(
        brief(&batch),
        [
            "W-1 Child, critical, #project:Shop, in W-2, by 2026-04-09",
            "W-2 Old, cancelled, #archived",
            "W-3 Gone, cancelled, #binned, ended 2026-04-09T00:00:00Z",
        ]
    );
}

#[test]
fn a_period_in_the_due_column_is_due_at_its_end() {
    assert_eq!(brief(&read("Task,Due\na,Q3 2027"))[0], "_ a, by 2027-09-30");
}

#[test]
fn a_cell_that_starts_with_a_quotation_keeps_its_quotes() {
    let batch = read("Title,Notes\n \"Save\" button,\"a\" or \"b\"\n\"Open\" ,\"x\"y");
    let texts = Vec::from_iter(batch.items.iter().map(|item| (&*item.title, &*item.body)));
    assert_eq!(texts, [("\"Save\" button", "\"a\" or \"b\""), ("Open", "\"x\"y")]);
}

#[test]
fn rows_whose_ids_were_rounded_are_no_copies_of_each_other() {
    let batch = read("ID,Title\n7.1E+14,Meet\n7.1E+14,Meet\n7.1E+14,Call\n7.1E+14,Meet\n");
    let keys = Vec::from_iter(batch.items.iter().map(|item| &*item.key));
    assert_eq!(keys, ["7.1E+14", "7.1E+14~alike", "7.1E+14~2", "7.1E+14~alike~2"]);
}

#[test]
fn each_of_a_tasks_projects_in_asana_is_a_label() {
    let file = "Task ID,Name,Completed At,Last Modified,Projects\n1,A,,,\"Shop,Sprint 3\"\n";
    assert_eq!(brief(&read(file)), ["1 A, #project:Shop, #project:Sprint 3"]);
}
