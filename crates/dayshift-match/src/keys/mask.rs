//! Takes out of a message what differs each time the same bug strikes.

/// After these, a number says what went wrong, however long it is.
const BEFORE_CODE: &[&str] = &[
    "code",
    "cve",
    "errno",
    "error",
    "exception",
    "exit",
    "hresult",
    "http",
    "signal",
    "sqlstate",
    "status",
    "version",
];
/// After these, a number is an id or a position, however short it is.
const BEFORE_ID: &[&str] = &[
    "account",
    "attempt",
    "batch",
    "capacity",
    "col",
    "column",
    "customer",
    "document",
    "entry",
    "goroutine",
    "id",
    "index",
    "invoice",
    "item",
    "job",
    "key",
    "len",
    "length",
    "line",
    "offset",
    "order",
    "partition",
    "payment",
    "pid",
    "port",
    "position",
    "product",
    "range",
    "record",
    "row",
    "session",
    "shard",
    "task",
    "tenant",
    "thread",
    "ticket",
    "tid",
    "transaction",
    "user",
    "worker",
];
const MACHINE_FOLDERS: &[&str] = &[
    "/home/",
    "/Users/",
    "/root/",
    "/var/",
    "/opt/",
    "/usr/",
    "/mnt/",
    "/srv/",
    "/private/",
    "/workspace/",
    "/builds/",
    "~/",
];
const SOURCE_ENDINGS: &str = "rs py js mjs cjs jsx ts mts cts tsx vue svelte java kt scala go cs fs vb c cpp h hpp rb php swift";
/// In a test's message, a value comes after these.
const BEFORE_VALUE: &[&str] = &["actual", "are", "expected", "found", "got", "is", "want", "was"];
const MAX_GIST_WORDS: usize = 8;
const UNITS: &[&str] = &["ns", "us", "µs", "ms", "s"];
const BLANK: &str = "#";

/// `text` on one line, with folders, positions, addresses, times and ids taken out.
pub(super) fn mask(text: &str) -> String {
    let is_inside = |c: char| c.is_alphanumeric() || "_-./\\:@~$%+".contains(c);
    let mut masked = String::with_capacity(text.len());
    let mut before = String::new();
    for piece in one_line(text).split_inclusive(|c| !is_inside(c)) {
        let token = piece.trim_end_matches(|c| !is_inside(c)).trim_end_matches(['.', ':']);
        masked.push_str(&mask_token(token, &before));
        masked.push_str(&piece[token.len()..]);
        before = match token {
            "" | "is" | "from" => before,
            // What follows is the key, and no error's code.
            "KeyError" => "key".to_owned(),
            // The C# and TypeScript compilers write a position as `Cart.cs(12,5)`.
            _ if piece.ends_with('(') && is_source(token) => "line".to_owned(),
            _ if piece.ends_with(',') && before == "line" && is_number(token) => before,
            _ => crate::words::parts(token).last().unwrap_or(&"").to_lowercase(),
        };
    }
    masked
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words of a message up to its first value, which may differ on each run.
pub(super) fn gist(message: &str) -> String {
    let is_value = |c: char| c.is_ascii_digit() || "\"'[{<=/\\".contains(c);
    let mut kept = Vec::new();
    for word in message.split_whitespace().take(MAX_GIST_WORDS) {
        let plain = word.split(is_value).next().unwrap_or_default();
        if plain.len() < word.len() {
            // Of `Total(17)`, the name is no value.
            kept.extend(plain.split_once('(').map(|(function, _)| function));
            break;
        }
        kept.push(word);
        let introduces_value = word.ends_with(':') && !word.to_lowercase().ends_with("error:");
        if introduces_value || BEFORE_VALUE.contains(&word.to_lowercase().as_str()) {
            break;
        }
    }
    kept.join(" ")
}

/// The name of the file at `path`, without its folders or a position.
pub(super) fn file_name(path: &str) -> &str {
    let name = without_position(path).rsplit(['/', '\\']).next().unwrap_or_default();
    name.split('?').next().unwrap_or_default()
}

/// `text` without a line and column, or a port, at its end.
pub(super) fn without_position(mut text: &str) -> &str {
    while let Some((start, _)) = text.rsplit_once(':').filter(|(_, end)| is_number(end)) {
        text = start;
    }
    text
}

pub(super) fn is_source(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, ending)| SOURCE_ENDINGS.split(' ').any(|it| it == ending))
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn mask_token(token: &str, before: &str) -> String {
    let name = file_name(token);
    let folder = token.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    if let Some(bundle) = super::bundle::without_hash(name, folder) {
        return bundle;
    }
    if !token.contains(['/', '\\']) {
        let is_named_id = before == "id" && token.contains(|c: char| c.is_ascii_digit());
        if is_named_id || is_email(token) {
            return BLANK.to_owned();
        }
        return mask_word(token, before);
    }
    let has_ending =
        name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let is_temporary = token.starts_with("/tmp/") || token.contains("\\Temp\\");
    let is_local = token.contains('\\') || MACHINE_FOLDERS.iter().any(|top| token.starts_with(top));
    if name.trim_start_matches('.').starts_with("tmp") || (is_temporary && !has_ending) {
        BLANK.to_owned()
    } else if is_local || (has_ending && !token.starts_with("http")) {
        mask_word(name, "")
    } else {
        // A route or a URL, in which every step matters.
        token.split('/').map(|step| mask_word(step, "id")).collect::<Vec<_>>().join("/")
    }
}

fn mask_word(word: &str, before: &str) -> String {
    if !word.contains(|c: char| c.is_ascii_digit()) {
        return word.to_owned();
    }
    let is_pointer = word.starts_with("0x") && word.len() > 10;
    if (BEFORE_CODE.contains(&before) && !is_pointer && !word.contains([':', '-'])) || is_code(word)
    {
        return word.to_owned();
    }
    if let Some((class, _)) = word.split_once('@').filter(|(_, end)| is_hex(end)) {
        return format!("{class}@{BLANK}");
    }
    if is_moment(word) {
        return BLANK.to_owned();
    }
    let word = without_position(word);
    let numbers = word.split('.').all(is_number).then(|| word.split('.').count());
    let is_duration = UNITS
        .iter()
        .filter_map(|unit| word.strip_suffix(unit))
        .any(|amount| amount.split('.').all(is_number));
    match numbers {
        Some(1) if BEFORE_ID.contains(&before) => BLANK.to_owned(),
        Some(2 | 3) => word.to_owned(),
        Some(4) => BLANK.to_owned(),
        _ if is_duration => BLANK.to_owned(),
        _ => mask_pieces(word),
    }
}

/// Masks the ids in a name such as `part-00012-7f3a9c01.csv` or `worker-3`.
fn mask_pieces(word: &str) -> String {
    let is_mark = |c: char| !c.is_alphanumeric();
    let mut masked = String::new();
    let mut before = "";
    let mut rest = word;
    while let Some(piece) = rest.split_inclusive(is_mark).next() {
        let uuid = rest.get(..36).filter(|start| is_uuid(start));
        let run = uuid.unwrap_or(piece.trim_end_matches(is_mark));
        let is_hidden =
            uuid.is_some() || is_id(run) || (is_number(run) && BEFORE_ID.contains(&before));
        masked.push_str(if is_hidden { BLANK } else { run });
        let mark = rest[run.len()..].chars().next();
        masked.extend(mark);
        before = run;
        rest = &rest[run.len() + mark.map_or(0, char::len_utf8)..];
    }
    masked
}

fn is_id(run: &str) -> bool {
    let digits = run.bytes().filter(u8::is_ascii_digit).count();
    let switches = run
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
    run.strip_prefix("0x").is_some_and(is_hex)
        || (digits == run.len() && digits >= 4)
        || (is_hex(run) && digits > 0 && run.len() >= 7)
        || (run.len() >= 10 && switches.count() >= 5)
}

/// `ORA-00942`, `CVE-2024-3094`, `E0308` or an HRESULT.
fn is_code(word: &str) -> bool {
    let number = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let is_named =
        number.len() < word.len() && number.trim_start_matches('-').split('-').all(is_number);
    is_named || (word.len() == 10 && word.starts_with("0x800"))
}

/// A date, with or without a time, or a time with seconds.
fn is_moment(word: &str) -> bool {
    let shape =
        |mark: char| word.split(mark).take(2).all(is_number) && word.split(mark).count() > 2;
    shape('-') || shape(':')
}

fn is_email(word: &str) -> bool {
    let ending = word.split_once('@').and_then(|(_, host)| host.rsplit_once('.'));
    ending.is_some_and(|(host, ending)| {
        host.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphabetic)
    })
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex)
}

pub(super) fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
