mod exporting;
mod importing;
mod misread;
mod plans;
mod undoing;
mod waiting;

use dayshift_formats::Report;

use super::*;
use crate::testing::Fixture;

fn try_import(store: &Fixture, file: impl AsRef<[u8]>, how: &Import) -> Result<Imported> {
    Transfer::new(&store.service).import_from(file.as_ref(), how, &mut |_, _| {})
}

#[track_caller]
fn import(store: &Fixture, file: impl AsRef<[u8]>) -> Imported {
    try_import(store, file, &Import::default()).unwrap()
}

#[track_caller]
fn assert_refused(store: &Fixture, file: impl AsRef<[u8]>, words: &str) {
    let before = export(store);
    let error = try_import(store, file, &Import::default()).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
    assert_eq!(export(store), before);
}

fn export(store: &Fixture) -> String {
    let mut bytes = Vec::new();
    Transfer::new(&store.service).export(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn dry_run() -> Import {
    Import { dry_run: true, ..Import::default() }
}

#[test]
fn each_transfer_needs_its_role() {
    let store = crate::testing::store::Store::sqlite();
    let whole = export(&store);
    let ada = || Caller::signed_in("https://login.example", "ada");
    for (caller, expected) in [
        (ada().with_role_in("blog", Role::Admin), [false; 6]),
        (ada().with_role_everywhere(Role::Member), [true, false, false, false, false, false]),
        (ada().with_role_in("shop", Role::Admin), [true, true, true, false, false, false]),
        (ada().with_role_everywhere(Role::Admin), [true; 6]),
    ] {
        let transfer = Transfer::by(&store.service, caller, Some("shop".to_owned()));
        let import =
            |file: &str| transfer.import_from(file.as_bytes(), &Import::default(), &mut |_, _| {});
        let outcomes = [
            transfer.export_as(Layout::Csv, &mut io::sink()).map(drop),
            transfer.may_import(),
            import("Title\nShip it\n").map(|done| assert_eq!(done.workspaces, ["shop"])),
            transfer.export(&mut io::sink()).map(drop),
            transfer.has_seen(whole.as_bytes()).map(drop),
            import(&whole).map(drop),
        ];
        let allowed =
            expected.map(|is_allowed| if is_allowed { Ok(()) } else { Err(Code::Forbidden) });
        assert_eq!(outcomes.map(|outcome| outcome.map_err(|error| error.code)), allowed);
    }
}
