//! libFuzzer's way in. `FUZZ_TARGET` names the target, and `FUZZ_FINDS` the folder for its finds.

#![no_main]

use dayshift_fuzz::finds;

libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(finds::note_panic)), |input: &[u8]| {
    finds::run_chosen(input);
});
