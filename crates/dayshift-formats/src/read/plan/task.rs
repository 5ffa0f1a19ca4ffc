//! One task, and what its own line says.

use dayshift_api::work::{Priority, Step};

use super::inline::{self, plain};
use super::outline::Line;
use super::tick::{self, State};
use crate::read::field::Meaning;

/// A title of more bytes ends with its first sentence, if that has enough.
const MAX_TITLE: usize = 200;
const MIN_TITLE: usize = 20;

#[derive(Debug, Default)]
pub(super) struct Task<'a> {
    pub(super) line: usize,
    pub(super) id: Option<String>,
    pub(super) title: String,
    /// What a long title went on with.
    pub(super) rest: String,
    /// Its line as it was written, if the title lacks a part of it.
    pub(super) original: Option<String>,
    /// None until something says it.
    pub(super) state: Option<State>,
    /// Whether it may be done beside its neighbours: `[P]`.
    pub(super) is_parallel: bool,
    pub(super) is_optional: bool,
    /// Such as `US1`.
    pub(super) stories: Vec<String>,
    pub(super) section: usize,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    pub(super) depth: usize,
    pub(super) details: Vec<&'a Line<'a>>,
    pub(super) steps: Vec<Step>,
    /// A table's cells, and details such as `Priority: high`.
    pub(super) fields: Vec<(Meaning, String)>,
    pub(super) depends_on: Vec<usize>,
}

impl Task<'_> {
    /// `text` is what follows the tick. A number in front is an id only if the plan `is_numbered`.
    pub(super) fn new(line: &Line<'_>, text: &str, is_numbered: bool) -> Self {
        let title = plain(text);
        let (id, rest) = split_id(&title, is_numbered);
        let mut task = Self {
            line: line.number,
            id: id.map(str::to_owned),
            original: text.contains("](").then(|| text.to_owned()),
            state: line.tick.map(|tick| tick.state),
            is_optional: line.tick.is_some_and(|tick| tick.is_optional),
            ..Self::default()
        };
        let mut rest = task.take_marks(rest);
        if let Some(unticked) = tick::ends_as_done(rest).filter(|it| !it.is_empty()) {
            // An empty box outranks a remark.
            if task.state.is_none() || task.is_finished() {
                task.state.get_or_insert(State::Done);
                rest = unticked;
            }
        }
        if is_struck(text) && !task.is_finished() {
            task.state = Some(if line.has_box() { State::Cancelled } else { State::Done });
        }
        task.is_optional |= rest.to_lowercase().contains("(optional)");
        task.title = if rest.is_empty() { &title } else { rest }.to_owned();
        if let Some(end) = end_of_first_sentence(&task.title) {
            task.rest = task.title.split_off(end);
            task.original = Some(text.to_owned());
        }
        task
    }

    /// Takes marks such as `[P]` and `[US1]` off the front of a title.
    fn take_marks<'t>(&mut self, mut title: &'t str) -> &'t str {
        while let Some((mark, rest)) =
            title.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')']))
        {
            let is_story = |word: &str| inline::is_id(word) && inline::prefix(word) == "US";
            if mark == "P" {
                self.is_parallel = true;
            } else if mark.eq_ignore_ascii_case("optional") {
                self.is_optional = true;
            } else if !mark.is_empty() && inline::words(mark).all(is_story) && mark.is_ascii() {
                self.stories.extend(inline::words(mark).map(|story| story.replace('-', "")));
            } else {
                break;
            }
            title = rest.trim_start();
        }
        if let Some(rest) = title.strip_suffix(" [P]").or_else(|| title.strip_suffix(" (P)")) {
            self.is_parallel = true;
            return rest;
        }
        title
    }

    /// Its title before any cut.
    pub(super) fn words(&self) -> String {
        format!("{}{}", self.title, self.rest)
    }

    /// The priority in a remark such as `(high priority)`.
    pub(super) fn remarked_priority(&self) -> Option<Priority> {
        let title = self.words().to_lowercase();
        let mut levels = remarks(&title).filter_map(|remark| remark.strip_suffix(" priority"));
        levels.find_map(|level| Priority::ALL.into_iter().find(|it| it.to_string() == level))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.state.is_some_and(State::is_finished)
    }
}

/// What stands in each pair of round brackets in a title.
pub(super) fn remarks(title: &str) -> impl Iterator<Item = &str> {
    title.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0))
}

/// Where to cut a title that is a paragraph.
fn end_of_first_sentence(title: &str) -> Option<usize> {
    let ends = title.match_indices(". ").map(|(at, _)| at);
    let mut ends =
        ends.filter(|at| *at >= MIN_TITLE && title[at + 2..].starts_with(char::is_uppercase));
    ends.next().filter(|_| title.len() > MAX_TITLE)
}

/// Whether a line through its words, all but an id or a remark, takes a task off the list.
fn is_struck(text: &str) -> bool {
    let around = |(open, close): &(&str, &str)| {
        let (before, rest) = text.split_once(open)?;
        Some((before, rest.rsplit_once(close)?.1))
    };
    let Some((before, after)) = [("~~", "~~")].iter().chain(&inline::STROKES).find_map(around)
    else {
        return false;
    };
    let is_remark = !after.trim_start_matches(['*', ' ']).starts_with(char::is_alphanumeric);
    let is_mark = |word: &str| word == "P" || inline::is_id(word) || inline::is_number(word);
    is_remark && before.is_ascii() && inline::words(before).all(is_mark)
}

fn split_id(title: &str, is_numbered: bool) -> (Option<&str>, &str) {
    if let Some((number, rest)) = inline::numbered(title, &["task"]) {
        return (Some(number), rest);
    }
    let (word, is_apart, rest) = inline::first_word(title);
    let is_number = is_numbered && inline::is_number(word) && (is_apart || word.contains('.'));
    // "UTF-8 in names" has no id, and "P1: Fix it" a priority.
    let has_id = is_apart && inline::is_id(word) && (word.contains('-') || word.starts_with('T'));
    if inline::is_task_id(word) || is_number || has_id { (Some(word), rest) } else { (None, title) }
}
