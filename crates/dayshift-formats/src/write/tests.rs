use dayshift_api::work::{Priority, Question, Status};

use super::*;
use crate::read::tests::read;
use crate::{Comment, Format};

fn items() -> [Item; 3] {
    let at = "2026-03-01T23:00:00Z".parse::<Timestamp>().ok();
    let full = Item {
        key: "T-1".into(),
        title: "=SUM(A1); *all* <b>".into(),
        body: "# Why\n\n\"Because\", \\n".into(),
        status: Status::Done,
        priority: Priority::Critical,
        labels: vec!["a,b".into(), "+c".into()],
        assignee: Some("@ada".into()),
        due: at.map(Due::At),
        repeat: Some("0 9 * * 1".into()),
        requirements: vec!["FR-1".into()],
        checklist: vec![Step { text: "Cut".into(), done: true }],
        comments: vec![Comment { at, author: Some("bo".into()), text: "Yes".into() }],
        summary: Some("'-1".into()),
        created_by: Some("cy".into()),
        created_at: at,
        updated_at: at,
        finished_at: at,
        ..Item::default()
    };
    let child = Item {
        key: "T-2".into(),
        title: "é".repeat(80),
        priority: Priority::Low,
        parent: Some("T-1".into()),
        depends_on: vec!["T-1".into(), "T-3".into()],
        related: vec!["T-3".into()],
        due: Some(Due::Day(jiff::civil::date(2026, 4, 3))),
        ..Item::default()
    };
    let key = "T-3".into();
    let title = "Total".into();
    [full, child, Item { key, title, status: Status::Cancelled, ..Item::default() }]
}

fn written(layout: Layout, items: &[Item]) -> String {
    let zone = TimeZone::get("Europe/Berlin").unwrap();
    let mut writer = Writer::new(layout, "shop", zone, Vec::new()).unwrap();
    for item in items {
        writer.write(item).unwrap();
    }
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn csv_holds_no_formula_and_reads_back() {
    let text = written(Layout::Csv, &items());
    for record in csv::Reader::from_reader(text.as_bytes()).records() {
        assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    }
    assert!(text.starts_with("\u{feff}\"id\",\"title\","), "{text}");
    assert!(text.contains("\r\n\"T-3\",\"Total\",\"cancelled\",\"medium\",\"\","), "{text}");
    let batch = read(text);
    assert_eq!((batch.format, batch.items), (Format::DayshiftCsv, items().to_vec()));
    assert_eq!(batch.report, crate::Report::default());
}

#[test]
fn markdown_keeps_titles_as_text_and_bodies_inside_their_item() {
    let text = written(Layout::Markdown, &items());
    for part in [
        "# shop\n\n## T-1 =SUM(A1); \\*all\\* &lt;b\\>\n\n- Status: done\n",
        "\n> # Why\n>\n> \"Because\", \\n\n\nChecklist:\n\n- [x] Cut\n",
        "Comment by bo, 2026-03-02T00:00:00+01:00:\n\n> Yes\n",
        "- Due: 2026-04-03\n- Part of: T-1\n- Depends on: T-1, T-3\n",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let item = Item { title: "a\nb".into(), body: "\u{1b}[2J".into(), ..Item::default() };
    let text = written(Layout::Markdown, &[item]);
    assert!(text.contains(" a b\n") && text.ends_with("> [2J\n"), "{text}");
}

#[test]
fn markdown_passes_no_html_and_no_script_through() {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    for text in [
        "<script>alert(1)</script>",
        "a <img src=x\nonerror=alert(1)> b",
        "<!-- the rest is hidden",
        "<\u{1b}script>alert(1)<\u{9b}/script>",
        "\t<script>",
        "a\r<div>",
        "<div>\n`<b>\n\n`<i>`",
        "| a | b |\n|-|-|\n| `x | <img src=x>` |",
        "[^1]: a b\n\n    <script>",
        "[a](JavaScript:alert(1)) <javascript:alert(1)>",
        "[a](java&#9;script:alert(1))",
        "[a]\n\n[a]: https://example.com",
        "````\n[a]: b\n````\n[a]: c",
    ] {
        let item = Item {
            title: text.into(),
            body: text.into(),
            labels: vec![text.into()],
            checklist: vec![Step { text: text.into(), done: false }],
            comments: vec![Comment { at: None, author: Some(text.into()), text: text.into() }],
            summary: Some(text.into()),
            ..Item::default()
        };
        let markdown = written(Layout::Markdown, &[item]);
        for options in [Options::empty(), Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES] {
            let live = Parser::new_ext(&markdown, options).find(|event| {
                matches!(
                    event,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
                )
            });
            assert_eq!(live, None, "{markdown}");
        }
    }
}

#[test]
fn markdown_keeps_code_and_links_as_they_were_written() {
    let body = "A Vec<u8>, `Vec<u8>` and [a](https://example.com)\n\n```html\n<b>\n```";
    let text = written(Layout::Markdown, &[Item { body: body.into(), ..Item::default() }]);
    let quoted =
        "> A Vec&lt;u8>, `Vec<u8>` and [a](https://example.com)\n>\n> ```html\n> <b>\n> ```\n";
    assert!(text.ends_with(quoted), "{text}");
}

#[test]
fn a_calendar_is_escaped_and_folded() {
    let held = Item { status: Status::Claimed, priority: Priority::High, ..Item::default() };
    let text = written(Layout::Calendar, &[&items()[..], &[held]].concat());
    assert!(text.split("\r\n").all(|line| line.len() <= 75 && !line.contains('\n')));
    let text = text.replace("\r\n ", "").replace("\r\n", "|");
    for part in [
        "|UID:T-1-1772406000000@dayshift|DTSTAMP:20260301T230000Z|",
        r"|SUMMARY:=SUM(A1)\; *all* <b>|STATUS:COMPLETED|PRIORITY:1|DUE:20260301T230000Z|",
        r#"|CATEGORIES:a\,b,+c|DESCRIPTION:# Why\n\n"Because"\, \\n\n\n- [x] Cut|"#,
        &format!("{}|STATUS:NEEDS-ACTION|PRIORITY:9|DUE;VALUE=DATE:20260403|", "é".repeat(80)),
        "|STATUS:IN-PROCESS|PRIORITY:3|END:VTODO|END:VCALENDAR|",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn each_layout_keeps_a_start_and_paths() {
    let start = "2026-03-01T23:00:00Z".parse::<Timestamp>().unwrap();
    let question =
        Question { text: "Which?".into(), options: vec!["A".into()], asked_by: "ada".into() };
    let item = Item {
        key: "T-1".into(),
        title: "Wait".into(),
        not_before: Some(start),
        paths: vec!["src/*.rs".into(), "a;b".into()],
        question: Some(question),
        in_review: true,
        parked: Some("Later".into()),
        ..Item::default()
    };
    let items = [item.clone()];
    assert_eq!(read(written(Layout::Csv, &items)).items, items);
    let facts = "- Question: Which?\n- In review: yes\n- Parked: Later\n- Priority: medium\n\
                 - Paths: src/\\*.rs, a;b\n- Not before: 2026-03-02T00:00:00+01:00\n";
    assert!(written(Layout::Markdown, &items).contains(facts));
    assert!(written(Layout::Calendar, &items).contains("X-DAYSHIFT-PATH:a\\;b\r\n"));
    for (due, expected) in [
        (None, Some("DTSTART:20260301T230000Z")),
        (Some(Due::At(Timestamp::MAX)), Some("DTSTART:20260301T230000Z")),
        (Some(Due::At(start)), None),
        (Some(Due::Day(jiff::civil::date(2026, 3, 3))), Some("DTSTART;VALUE=DATE:20260302")),
        (Some(Due::Day(jiff::civil::date(2026, 3, 2))), None),
    ] {
        let text = written(Layout::Calendar, &[Item { due, ..item.clone() }]);
        assert_eq!(text.lines().find(|line| line.starts_with("DTSTART")), expected);
    }
}

#[test]
fn a_spreadsheet_can_say_what_waits() {
    let batch = read(
        "Title,Status,Parked,In review,Open question,Paths\n\
         A,open,no,FALSE,-,../up\nB,open,,,Which?,\"src/{a,b}.rs, c\"\nC,done,yes,yes,Why?,\n",
    );
    let waits = |item: &Item| item.parked.is_some() || item.in_review || item.question.is_some();
    assert_eq!(Vec::from_iter(batch.items.iter().map(waits)), [false, true, false]);
    assert_eq!(batch.items[1].question.as_ref().unwrap().text, "Which?");
    assert_eq!(batch.items[1].paths, ["src/a.rs", "src/b.rs", "c"]);
    assert!(format!("{:?}", batch.report).contains("Paths that a TODO cannot have"));
}
