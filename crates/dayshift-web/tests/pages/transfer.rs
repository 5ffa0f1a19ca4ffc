use std::sync::Arc;

use dayshift_api::Role;
use dayshift_web::{ImportRequest, Upload};
use dayshift_work::{Caller, Import, Transfer};
use serde_json::json;

use crate::support::{Page, Site, form};

const SHEET: &str = "Job,When,Colour\nPaint <b>,03/04/2027,red\nSweep,05/06/2027,blue\n";

/// Sends the form as a server hands it over, with a file if `name` is not empty.
pub fn upload(site: &Site, name: &str, content: &str, fields: &[(&str, &str)]) -> Page {
    let service = site.shop.service.clone();
    let import = move |ImportRequest { workspace, file, name, source, reading, dry_run }| {
        let how = Import { reading, source, name: Some(name), dry_run };
        let transfer = Transfer::by(&service, Caller::local(), Some(workspace));
        transfer.import_from(&*file, &how, &mut |_, _| {})
    };
    let fields = [fields, &[("explains", "yes")]].concat();
    let mut request = form("/transfer/upload?workspace=shop", &fields);
    let bytes = Vec::from(content).into();
    let upload = Upload { name: name.to_owned(), bytes, import: Box::new(import) };
    request.extensions_mut().insert(Arc::new(upload));
    site.send(request)
}

#[test]
fn a_file_is_checked_imported_and_taken_back() {
    let site = Site::new();
    site.get("/import").shows(&["Nothing has been imported", "multipart/form-data", "JSON Lines"]);
    let send = |action| {
        let fields = [("do", action), ("column", "title=Job; due=When"), ("date_order", "dmy")];
        upload(&site, "jobs.csv", SHEET, &fields)
    };
    send("check-import").is(200).shows(&[
        "Would import 2 TODOs",
        "Colour",
        "value=\"dmy\" selected",
    ]);
    assert_eq!(site.api("todo_list", json!({}))["total"], 0);
    let done = send("import");
    done.shows(&["Imported 2 TODOs", "2 TODOs are ready", "I-1 jobs.csv"]);
    assert!(
        site.api("todo_get", json!({"id": "T-1"}))["due"]
            .as_str()
            .unwrap()
            .starts_with("2027-04-03")
    );

    site.api("todo_comment", json!({"id": "T-2", "text": "Mine"}));
    let asked = site.get(&done.link("Undo I-1"));
    asked.shows(&["Would take back 1 TODO from I-1", "Kept"]);
    site.submit(&asked, "undo-import", &[]).shows(&["Took back 1 TODO", "undone"]);
    site.post("/import", &[("do", "undo-import")]).is(400);
}

#[test]
fn a_plan_is_pasted_or_uploaded_and_a_refusal_keeps_the_text() {
    let site = Site::new();
    let plan = "# Launch\n\n- [ ] Write the page\n- [x] Buy the domain\n";
    upload(&site, "", "", &[("do", "check-import"), ("text", plan)])
        .shows(&["Would import", "Buy the domain"]);
    upload(&site, "TODO.md", plan, &[("do", "import")]).shows(&["Imported", "I-1 TODO.md"]);
    upload(&site, "TODO.md", plan, &[("do", "import")])
        .shows(&["Imported 0 TODOs", "already here"]);
    for (name, fields, words) in [
        ("", &[("do", "import")][..], "Choose a file"),
        ("a.csv", &[("do", "import"), ("text", "Kept text")], ">Kept text<"),
        ("a.csv", &[("do", "import")], "Under Options"),
        ("a.csv", &[("do", "import"), ("column", "Job")], "Such as title=Job"),
    ] {
        upload(&site, name, SHEET, fields).is(400).shows(&[words]);
    }
}

#[test]
fn a_member_imports_requirements_alone_and_a_viewer_only_exports() {
    let site = Site::new();
    site.add("Ship", json!({}));
    let member = site.with_role(Role::Member);
    member.get("/import").shows(&[
        "Only an admin can import TODOs",
        "!type=\"file\"",
        "!JSON Lines",
    ]);
    let document = "# Functional requirements\n\n## FR-002: Log out\n";
    let send = |action, text| member.post("/import", &[("do", action), ("text", text)]);
    send("check-import", document).shows(&["Would add 1 requirement"]);
    send("import", document).shows(&["Added 1 requirement, and changed 0"]);
    send("import", SHEET).is(400).shows(&["no requirements document"]);
    let seen = site.with_role(Role::Viewer).get("/import");
    seen.shows(&["/transfer/export?workspace=shop&amp;format=csv", "!Check it first"]);
}
