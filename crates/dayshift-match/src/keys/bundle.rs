//! The hash of its content that a bundler puts in a file's name.

use super::mask::is_hex;

/// Rollup, Vite and esbuild write this many characters of base 64 or base 32.
const SHORT_HASH: usize = 8;
const OUTPUT_FOLDERS: &[&str] = &["assets", "chunks", "static", "dist", "build", "_nuxt"];

/// `index.js` for `index-B3xk9QaZ.js` or `index.3f2a1b9c.js`. `None` if the name has no hash.
pub(super) fn without_hash(name: &str, folder: &str) -> Option<String> {
    let (stem, ending) = name.rsplit_once('.')?;
    if !["js", "mjs", "cjs", "css"].contains(&ending) {
        return None;
    }
    let is_digest = |piece: &str| {
        let has_digit = piece.contains(|c: char| c.is_ascii_digit());
        is_hex(piece) && piece.len() >= if has_digit { 6 } else { SHORT_HASH }
    };
    if stem.split(['.', '-']).any(is_digest) {
        let kept: Vec<&str> = stem.split(['.', '-']).filter(|piece| !is_digest(piece)).collect();
        return Some(format!("{}.{ending}", kept.join("-")));
    }
    let stem = stem.trim_end_matches(".min").trim_end_matches(".chunk");
    let (start, hash) = stem.split_at_checked(stem.len().checked_sub(SHORT_HASH)?)?;
    let is_output = OUTPUT_FOLDERS.contains(&folder);
    // Nuxt and SvelteKit name a chunk by its hash alone.
    let start = start.strip_suffix(['-', '.']).or((is_output && start.is_empty()).then_some(""))?;
    let capitals = hash.bytes().filter(u8::is_ascii_uppercase).count();
    let digits = hash.bytes().filter(u8::is_ascii_digit).count();
    let is_random = if is_output && !start.is_empty() {
        capitals + digits > 0
    } else {
        capitals > 0 && capitals + digits > 2
    };
    (is_random && !hash.contains('.')).then(|| format!("{start}.{ending}"))
}
