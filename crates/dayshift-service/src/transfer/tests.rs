mod exporting;
mod importing;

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
