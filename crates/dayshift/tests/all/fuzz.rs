//! The fuzz targets pass on their seeds. They are built here so that they are linted, and cannot rot.

#[path = "../../../../fuzz/src/lib.rs"]
#[expect(dead_code, reason = "only libFuzzer runs `finds`")]
mod fuzzer;

use std::fs;
use std::path::Path;

#[test]
fn every_target_has_seeds_and_passes_on_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let seeds = root.join("fuzz/seeds");
    assert_eq!(seeds.read_dir().unwrap().count(), fuzzer::targets::ALL.len());
    for (name, target) in fuzzer::targets::ALL {
        let file = fs::read_to_string(seeds.join(format!("{name}.txt"))).unwrap();
        let (head, seeds) = file.strip_suffix('\n').unwrap().split_once("\n====\n").unwrap();
        for source in head.strip_prefix("Words from: ").unwrap().split(' ') {
            assert!(root.join(source).exists(), "{name}.txt names {source}");
        }
        seeds.split("\n====\n").for_each(|seed| target(seed.as_bytes()));
    }
}
