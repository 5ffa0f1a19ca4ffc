//! What trackers and people write for a status, a priority or a tick.

use std::sync::LazyLock;

use dayshift_api::work::Priority;
use fnv::FnvHashMap;

use super::languages::english;
use super::text::keyword;

/// What a status says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Open,
    /// Unfinished, in a way that is worth a label.
    Marked,
    Done,
    Cancelled,
    Archived,
    Deleted,
}

const STAGES: [(Stage, &str); 6] = [
    (
        Stage::Open,
        "open todo new pending notstarted unstarted ready reopened backlog planned unresolved incomplete notdone notyetstarted yettostart claimed selectedfordevelopment offen àfaire pendiente",
    ),
    (
        Stage::Marked,
        "inprogress doing started active wip ongoing review inreview codereview testing qa blocked waiting onhold deferred triage draft patchavailable hooked pinned",
    ),
    (
        Stage::Done,
        "done closed complete completed resolved fixed finished shipped released merged implemented delivered deployed verified erledigt fertig terminé fait hecho completado concluído",
    ),
    (
        Stage::Cancelled,
        "cancelled canceled wontdo wontfix willnotdo willnotfix duplicate invalid rejected declined notplanned abandoned obsolete superseded outofscope dropped cannotreproduce notabug notaproblem worksforme autoclosed",
    ),
    (Stage::Archived, "archived"),
    (Stage::Deleted, "tombstone deleted trashed"),
];

const PRIORITIES: [(Priority, &str); 4] = [
    (Priority::Critical, "critical urgent blocker highest veryhigh asap p0 0 kritisch"),
    (Priority::High, "high h hi important must musthave p1 1 hoch haute alta"),
    (
        Priority::Medium,
        "medium m med normal major moderate should shouldhave no p2 2 mittel moyenne media",
    ),
    (
        Priority::Low,
        "low l lowest verylow minor trivial could couldhave nicetohave p3 p4 p5 3 4 5 niedrig basse baja",
    ),
];

const TICKS: [(bool, &str); 2] = [
    (true, "true yes y x 1 done checked wahr ja vrai oui sí ✓ ✔ ✅ ☑"),
    (false, "false no n 0 unchecked falsch nein faux non ☐ ✗ ❌"),
];

type Index<T> = LazyLock<FnvHashMap<&'static str, T>>;

static STAGE_OF: Index<Stage> = LazyLock::new(|| index(&STAGES));
static PRIORITY_OF: Index<Priority> = LazyLock::new(|| index(&PRIORITIES));
static TICK_OF: Index<bool> = LazyLock::new(|| index(&TICKS));

fn index<T: Copy>(table: &[(T, &'static str)]) -> FnvHashMap<&'static str, T> {
    let each =
        |&(meaning, words): &(T, &'static str)| words.split(' ').map(move |it| (it, meaning));
    table.iter().flat_map(each).collect()
}

fn look_up<T: Copy>(index: &Index<T>, word: &str) -> Option<T> {
    index.get(english(word).as_str()).copied()
}

pub(super) fn stage(text: &str) -> Option<Stage> {
    let word = keyword(text);
    look_up(&STAGE_OF, word.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The parts of a status such as `QA - Staging` or `Code review (max 3)`.
pub(super) fn parts(status: &str) -> impl Iterator<Item = &str> {
    let parts = status.split(['(', '[', '/', ':', ',', '–', '—']).flat_map(|it| it.split(" - "));
    parts.filter(|part| part.contains(char::is_alphanumeric))
}

/// What a status says, even with a remark: `Completed (late)`, `Closed - Won't fix`, `Sprint 3 - Done`.
pub(super) fn status(text: &str) -> Option<Stage> {
    if let Some(stage) = stage(text) {
        return Some(stage);
    }
    // "Sprint 3" only says when, but "Dev - Done" is one step of several.
    let is_period = |part: &&str| stage(part).is_none() && part.contains(char::is_numeric);
    let first = parts(text).find(|part| !is_period(part)).and_then(stage)?;
    if !matches!(first, Stage::Done | Stage::Cancelled) || has_reservation(text) {
        return None;
    }
    let is_cancelled = parts(text).any(|part| stage(part) == Some(Stage::Cancelled));
    Some(if is_cancelled { Stage::Cancelled } else { first })
}

/// Whether words beside "Done" say that something is left.
fn has_reservation(text: &str) -> bool {
    const WORDS: &str = "not partial partially partly mostly almost except but needs pending \
        awaiting waiting review qa test testing dev development staging";
    let telling = parts(text).filter(|part| stage(part) != Some(Stage::Cancelled));
    let mut words = telling.flat_map(str::split_whitespace).map(keyword);
    text.contains('%') || words.any(|word| WORDS.split(' ').any(|known| known == word))
}

/// The status by which a list or heading, such as "Done in March", says that its work is finished.
pub(super) fn finishing_word(list: &str) -> Option<&str> {
    match status(list) {
        Some(Stage::Done) => return Some("done"),
        Some(Stage::Cancelled) => return Some("cancelled"),
        _ => {}
    }
    let mut words = list.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let first = words.next()?;
    // These also start topics: "Complete the docs", "Closed beta", "Fixed costs".
    let is_vague = ["complete", "closed", "fixed", "verified"].contains(&keyword(first).as_str());
    let is_doubtful = (is_vague && words.next().is_some()) || has_reservation(list);
    let is_finishing = matches!(stage(first), Some(Stage::Done | Stage::Archived));
    (is_finishing && !is_doubtful).then_some(first)
}

/// Whether a Jira resolution or GitHub reason says that the work was not done.
pub(super) fn is_abandoned(resolution: &str) -> bool {
    stage(resolution) == Some(Stage::Cancelled) || english(resolution) == "incomplete"
}

/// Reads `High`, `P1`, `1`, `high-priority` or `2 - High`, where the word outranks the number.
pub(super) fn priority(text: &str) -> Option<Priority> {
    let word = keyword(whole(text)).replace("priority", "");
    let unnumbered = word.strip_prefix('p').unwrap_or(&word).trim_start_matches(char::is_numeric);
    look_up(&PRIORITY_OF, &word).or_else(|| look_up(&PRIORITY_OF, unnumbered))
}

/// The priority in a label such as `P1` or `priority: high`.
pub(super) fn priority_label(label: &str) -> Option<Priority> {
    let word = keyword(label);
    let is_one = word.contains("priority") || matches!(word.as_bytes(), [b'p', b'0'..=b'4']);
    is_one.then(|| priority(label))?
}

pub(super) fn tick(text: &str) -> Option<bool> {
    // Dates are asked about on every row.
    let is_date = text.bytes().filter(u8::is_ascii_digit).count() > 2;
    (!is_date).then(|| look_up(&TICK_OF, &keyword(whole(text))))?
}

/// Whether a value only says that there is none.
pub(super) fn is_nothing(text: &str) -> bool {
    let nothing = ["", "-", "–", "—", "n/a", "#n/a", "none", "null", "nan", "nat", "unassigned"];
    nothing.iter().any(|word| text.eq_ignore_ascii_case(word)) || text.starts_with("0001-01-01")
}

/// Whether a spreadsheet has rounded a long id, as to `1.21143E+15`, so that it names no one item.
pub(super) fn is_rounded(id: &str) -> bool {
    id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// A whole number without the `.0` that a spreadsheet gave it.
pub(super) fn whole(text: &str) -> &str {
    let digits = text.strip_suffix(".0");
    digits.filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(text)
}
