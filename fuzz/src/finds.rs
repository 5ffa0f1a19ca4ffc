//! Keeps the shortest input for each place that fails, and lets the run go on.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::panic::{self, PanicHookInfo};
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::targets::{self, Target};

const SLOW: Duration = Duration::from_secs(1);
const STRETCHED_BYTES: usize = 200_000;

/// The place and message of this input's first panic.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

/// A panic hook. It also sees what `Service::call` turns into an `INTERNAL_ERROR`.
pub fn note_panic(info: &PanicHookInfo) {
    let place = info.location().map(|at| format!("{}-{}", at.file(), at.line()));
    let place = place.unwrap_or_default().rsplit("src/").next().unwrap().replace('/', "-");
    PANIC.lock().unwrap().get_or_insert((place, info.to_string()));
}

/// Runs the target that the environment names. With `FUZZ_STRETCH`, the input is made long first.
pub fn run_chosen(input: &[u8]) {
    static CHOSEN: LazyLock<(Target, bool)> = LazyLock::new(|| {
        let target = env::var("FUZZ_TARGET").ok().and_then(|name| targets::named(&name));
        (target.expect("FUZZ_TARGET names a target"), env::var_os("FUZZ_STRETCH").is_some())
    });
    let (target, stretch) = *CHOSEN;
    let input = if stretch { &stretched(input) } else { input };
    let is_slow = || {
        let start = Instant::now();
        drop(panic::catch_unwind(|| target(input)));
        start.elapsed() > if stretch { 10 * SLOW } else { SLOW }
    };
    // A busy machine may hold up one run, but seldom two.
    if is_slow() && is_slow() {
        keep(&format!("slow-{:x}", hash(input)), "It took too long", input);
    }
    let noted = PANIC.lock().unwrap().take();
    if let Some((place, message)) = noted {
        keep(&place, &message, input);
    }
}

fn keep(name: &str, message: &str, input: &[u8]) {
    static SHORTEST: LazyLock<Mutex<HashMap<String, usize>>> = LazyLock::new(Mutex::default);
    let mut all = SHORTEST.lock().unwrap();
    let shortest = all.entry(name.to_owned()).or_insert(usize::MAX);
    if input.len() < *shortest {
        *shortest = input.len();
        let folder = env::var("FUZZ_FINDS").expect("FUZZ_FINDS names a folder");
        fs::write(Path::new(&folder).join(format!("{name}.input")), input).unwrap();
        fs::write(Path::new(&folder).join(format!("{name}.txt")), message).unwrap();
    }
}

/// `input` with one piece repeated many times, which shows time that grows faster than the text.
fn stretched(input: &[u8]) -> Vec<u8> {
    let choice = hash(input) as usize;
    let mut start = choice % input.len().max(1);
    let mut length = 1 + (choice >> 16) % (2 << ((choice >> 24) % 5));
    if (choice >> 28).is_multiple_of(2) {
        let is_end = |byte: &u8| *byte == b'\n';
        start = input[..start].iter().rposition(is_end).map_or(0, |end| end + 1);
        length = input[start..].iter().position(is_end).unwrap_or(input.len()) + 1;
    }
    let piece = &input[start..input.len().min(start + length)];
    [&input[..start], &piece.repeat(STRETCHED_BYTES / piece.len().max(1)), &input[start..]].concat()
}

fn hash(input: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    hasher.finish()
}
