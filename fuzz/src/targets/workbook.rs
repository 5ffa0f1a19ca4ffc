//! Workbooks. The input is a sheet's XML, since a change to a packed file only breaks its checksum.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const PARTS: [(&str, &str); 5] = [
    (
        "_rels/.rels",
        "<Relationships><Relationship Id='r' Target='xl/workbook.xml' Type='http://schemas.\
         openxmlformats.org/officeDocument/2006/relationships/officeDocument'/></Relationships>",
    ),
    (
        "xl/workbook.xml",
        "<workbook><sheets><sheet name='Plan' r:id='r'/><sheet name='Done' r:id='r'/></sheets>\
         </workbook>",
    ),
    (
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id='r' Target='worksheets/1.xml' Type='http://schemas.\
         openxmlformats.org/officeDocument/2006/relationships/worksheet'/></Relationships>",
    ),
    (
        "xl/sharedStrings.xml",
        "<sst><si><t>ID</t></si><si><t>Task</t></si><si><t>Due</t></si><si><t>Status</t></si>\
         <si><t>Depends on</t></si><si><t>Done</t></si></sst>",
    ),
    (
        "xl/styles.xml",
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='46'/></cellXfs>\
         </styleSheet>",
    ),
];

/// Whatever holds for any tracker's file holds for a workbook with this sheet, twice.
pub(super) fn sheet(input: &[u8]) {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let parts = PARTS.map(|(name, xml)| (name, xml.as_bytes()));
    for (name, content) in parts.into_iter().chain([("xl/worksheets/1.xml", input)]) {
        zip.start_file(name, options).unwrap();
        zip.write_all(content).unwrap();
    }
    super::files::import(&zip.finish().unwrap().into_inner());
}
