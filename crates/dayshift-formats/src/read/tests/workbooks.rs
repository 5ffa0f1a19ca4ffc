use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::Format;

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A sheet's XML, from lines of cells between `|`. A cell that starts with `<` is XML already,
/// and one that starts with `@` is a date's day number.
fn sheet(table: &str) -> String {
    let cell = |cell: &str| match cell.split_at_checked(1) {
        None => "<c/>".to_owned(),
        Some(("<", _)) => cell.to_owned(),
        Some(("@", days)) => format!("<c s='1'><v>{days}</v></c>"),
        _ if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split('|').map(cell).collect::<String>());
    format!("<sheetData>{}</sheetData>", table.lines().map(row).collect::<String>())
}

/// A workbook with one shared string. A sheet whose name starts with a dot is hidden.
fn workbook_with(shared: &str, sheets: &[(&str, String)]) -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut parts = Vec::new();
    let mut list = String::new();
    let mut targets = String::new();
    for (n, (name, xml)) in sheets.iter().enumerate() {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        list += &format!("<sheet name='{name}' sheetId='{n}' state='{state}' r:id='r{n}'/>");
        targets += &format!(
            "<Relationship Id='r{n}' Type='{kinds}/worksheet' Target='worksheets/{n}.xml'/>"
        );
        parts.push((format!("xl/worksheets/{n}.xml"), format!("<worksheet>{xml}</worksheet>")));
    }
    let root =
        format!("<Relationship Id='r' Type='{kinds}/officeDocument' Target='xl/workbook.xml'/>");
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    let others = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r='{kinds}'><sheets>{list}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{targets}</Relationships>")),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>")),
        ("xl/styles.xml", styles.to_owned()),
    ];
    parts.extend(others.map(|(name, xml)| (name.to_owned(), xml)));
    archive(&parts)
}

fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    workbook_with("", &sheets.iter().map(|(name, table)| (*name, sheet(table))).collect::<Vec<_>>())
}

#[test]
fn a_sheet_gives_the_items_of_its_csv() {
    let table = sheet(
        "Our plan\n\n|ID|Task|Done|Due|Depends on\n\
         |1|<c t='s'><v>0</v></c>|<c t='b'><v>1</v></c>|@46115\n\
         |<c><f>B4+1</f><v>2</v></c>|<c t='str'><f>A1</f><v>b</v></c>||@46115.75|1\n\
         |3|c|<c t='e'><v>#REF!</v></c>|<c><f>TODAY()</f></c>|<c r='XFD6'><v>9</v></c>\n\
         |4|d||@0",
    );
    let batch = read(workbook_with("a", &[("Plan", table)]));
    let csv = "ID,Task,Done,Due,Depends on\n1,a,true,2026-04-03\n2,b,,2026-04-03 18:00,1\n3,c\n4,d";
    assert_eq!(batch.items, read(csv).items);
    assert_eq!((batch.format, batch.format.source()), (Format::Workbook, "csv"));
    assert_reports(&batch, &["above the header", "row 6: Done", "row 6: Due", "column 16384"]);
    let jira = read(workbook(&[("Jira", "Summary|Issue key\na|P-1")]));
    assert_eq!(jira.format, Format::Jira);
}

#[test]
fn each_sheet_is_imported_or_named() {
    let batch = read(workbook(&[
        ("Overview", "Summary\nAll is well\nOn time"),
        ("Web", "ID|Task|Depends on\n1|a\n2|b|1"),
        ("Costs", "Item|Price\nPens|4"),
        ("App", "ID|Task|Depends on\n1|c\n2|d|1, a"),
        ("Done", "Task\ne"),
        ("Archive", "Task\nf"),
        ("Next", "Task|Status"),
        ("Blank", ""),
        (".Old", "Task\ng"),
        ("_Template", "Task\nh"),
    ]));
    assert_eq!(
        brief(&batch),
        [
            "1 a, #sheet:Web",
            "2 b, #sheet:Web, after 1",
            "App/1 c, #sheet:App",
            "App/2 d, #sheet:App, after App/1, after 1",
            "_ e, done, #sheet:Done",
            "_ f, cancelled, #sheet:Archive, #archived",
        ]
    );
    let left_out = batch.report.left_out.iter().flat_map(|note| &note.examples);
    assert_eq!(
        Vec::from_iter(left_out),
        ["Overview", "Costs", "Blank", "Next", ".Old", "_Template"]
    );
    assert!(batch.report.unused_fields.is_empty());
}

#[test]
fn a_merged_cell_holds_for_each_of_its_rows() {
    let areas = ["A1:A1", "B2:B3", "A4:A5", "B5:B6", "A7:C7"]
        .map(|area| format!("<mergeCell ref='{area}'/>"));
    let rows = sheet("Task|Status|Notes\na|Done\nb\nc\n||More\nd\nPhase 2");
    let xml = format!("{rows}<mergeCells>{}</mergeCells>", areas.concat());
    let batch = read(workbook_with("", &[("Plan", xml)]));
    assert_eq!(brief(&batch), ["_ a, done", "_ b, done", "_ c", "_ d"]);
    assert_reports(&batch, &["no title", "row 5", "Headings of sections", "row 7"]);
}

#[test]
fn what_is_no_workbook_of_tasks_is_refused_by_name() {
    let sound = workbook(&[("Plan", "Task\na")]);
    // The last part is the styles. Its size stands 24 bytes into its entry of the directory.
    let claiming = |size: u32| {
        let mut bytes = sound.clone();
        let entry = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    let repeated = sheet(&format!("Task|Extra\n{}", "a|<c t='s'><v>0</v></c>\n".repeat(300)));
    for (bytes, words) in [
        (archive(&[("content.xml".into(), String::new())]), "no .xlsx workbook"),
        (sound[..sound.len() / 2].to_vec(), "Cannot read the workbook"),
        (workbook(&[("Sales", "Item|Price\nPens|4")]), "does not look like a list of tasks"),
        (workbook(&[("Sums", "1|2")]), "column of titles, among \"Sums\""),
        (workbook(&[("Plan", "Task|Status")]), "no tasks under the header"),
        (workbook(&vec![("a", ""); 501]), "at most 500 sheets"),
        (claiming(300 << 20), "unpacks to at most 256 MB"),
        (claiming(20 << 20), "16 MB of styles"),
        (claiming(10), "Cannot read the workbook"),
        (workbook_with(&"a".repeat(1 << 20), &[("Plan", repeated)]), "at most 256 MB"),
    ] {
        assert_refused(bytes, words);
    }
    let options = Options { columns: vec![("due".into(), "When".into())], ..Options::default() };
    assert!(read_with(&sound, &options).unwrap_err().message.contains("no column \"when\""));
}
