//! Dependencies that a plan states in words: `depends on T012, T013`, `T008 blocks T009`, `1 → 2`.

use std::collections::{HashMap, HashSet};

use dayshift_api::{Code, Error, Result};

use super::inline::{self, plain};
use super::outline::Kind;
use super::task::remarks;
use super::tasks::Plan;
use crate::Report;
use crate::read::field::Field;

/// How many links a plan may state for each of its lines, since a range is short to write.
const LINKS_PER_LINE: usize = 100;

const NOT_THERE: &str = "Links to items that are not there";

/// What waits, or is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Task(usize),
    /// The section of a phase or a user story.
    Phase(usize),
}

/// Two parts, of which the first waits for the second.
pub(super) struct Link {
    pub(super) waiting: Part,
    pub(super) awaited: Part,
    /// Whether the words leave no doubt, as "depends on" does and "after" does not.
    pub(super) is_firm: bool,
    pub(super) line: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Verb {
    /// Whether what comes before it is what waits.
    subject_waits: bool,
    is_firm: bool,
}

fn verb(word: &str) -> Option<Verb> {
    let (subject_waits, is_firm) = match word {
        "depends" | "depend" | "dependent" | "dependency" | "dependencies" | "deps" | "blocked"
        | "prerequisite" | "prerequisites" | "depende" => (true, true),
        "after" | "requires" | "require" | "needs" | "←" => (true, false),
        "blocks" => (false, true),
        "before" | "→" => (false, false),
        _ => return None,
    };
    Some(Verb { subject_waits, is_firm })
}

const FILLERS: [&str; 12] =
    ["on", "by", "de", "and", "the", "of", "both", "completion", "task", "tasks", "user", ","];
const DOUBTS: [&str; 8] = ["no", "not", "t", "without", "never", "may", "might", "optionally"];
const ENDS: [&str; 6] = [";", "but", "parallel", "independent", "independently", "independence"];

/// The links that tasks state of themselves, and those under a heading about dependencies.
pub(super) fn read(plan: &mut Plan<'_>, report: &mut Report) -> Result<Vec<Link>> {
    let mut phases = HashMap::new();
    for (index, section) in plan.sections.iter().enumerate().rev() {
        phases.extend(section.phase.iter().map(|number| (("phase", number.clone()), index)));
        phases.extend(section.story.iter().map(|number| (("story", number.clone()), index)));
    }
    let budget = LINKS_PER_LINE * plan.document.lines.len();
    let mut reader =
        Reader { plan, phases, numbers: list_numbers(plan), report, links: Vec::new(), budget };
    let mut understood = Vec::new();
    for (index, task) in plan.tasks.iter().enumerate() {
        let own = Some(Part::Task(index));
        let in_fields = HashSet::<&str>::from_iter(task.fields.iter().map(|(_, value)| &**value));
        let title = task.words();
        let has_named = reader.sentence(&title, own, task.line)?;
        for remark in remarks(&title).filter(|_| !has_named) {
            if reader.bare_numbers(remark, index)? == Some(false) {
                let example = format!("{} {remark}", plan.document.place(task.line));
                reader.report.leave_out(NOT_THERE, &example);
            }
        }
        for line in task.details.iter().filter(|line| line.kind != Kind::Code) {
            let text = plain(line.text);
            if !inline::labelled(&text).is_some_and(|(_, value)| in_fields.contains(value)) {
                reader.sentence(&text, own, line.number)?;
            }
        }
        for (at, (meaning, value)) in task.fields.iter().enumerate() {
            let verb = match meaning.field {
                Field::DependsOn => "depends on",
                Field::Blocks => "blocks",
                _ => continue,
            };
            let text = format!("{verb} {value}");
            if reader.sentence(&text, own, task.line)?
                || reader.bare_numbers(&text, index)? == Some(true)
            {
                understood.push((index, at));
            }
        }
    }
    for line in &plan.statements {
        reader.sentence(&plain(line.text), None, line.number)?;
    }
    let links = reader.links;
    // The other fields may name a task by its title.
    for (index, at) in understood.into_iter().rev() {
        plan.tasks[index].fields.remove(at);
    }
    Ok(links)
}

/// The tasks that are items of an ordered list, by their numbers. A number that two have names none.
fn list_numbers(plan: &Plan<'_>) -> HashMap<u16, Option<usize>> {
    let lines = &plan.document.lines;
    let mut numbers = HashMap::new();
    for (index, task) in plan.tasks.iter().enumerate() {
        let line = lines.binary_search_by_key(&task.line, |line| line.number).ok();
        let marker = line.and_then(|line| lines[line].raw.trim_start().split_once(['.', ')']));
        if let Some(number) = marker.and_then(|(number, _)| number.parse().ok()) {
            numbers.entry(number).and_modify(|task| *task = None).or_insert(Some(index));
        }
    }
    numbers
}

struct Reader<'a> {
    plan: &'a Plan<'a>,
    numbers: HashMap<u16, Option<usize>>,
    phases: HashMap<(&'static str, String), usize>,
    report: &'a mut Report,
    links: Vec<Link>,
    budget: usize,
}

impl Reader<'_> {
    /// Takes the links in a sentence, and says whether it named anything. In a task's `own` words,
    /// only what directly follows a verb counts.
    fn sentence(&mut self, text: &str, own: Option<Part>, line: usize) -> Result<bool> {
        let spaced = spaced(text);
        let words = Vec::from_iter(inline_words(&spaced));
        let mut subject = Vec::from_iter(own);
        let mut named: Vec<Part> = Vec::new();
        let mut current: Option<Verb> = None;
        let mut takes_numbers = false;
        let mut has_named = false;
        for (at, word) in words.iter().enumerate() {
            let lower = word.to_lowercase();
            let before = |back| at.checked_sub(back).map_or("", |at| words[at]).to_lowercase();
            let is_number_meant = takes_numbers || (own.is_none() && word.contains('.'));
            let is_wanted = own.is_none() || current.is_some();
            if let Some(part) = self.part(word, &before(1), is_number_meant).filter(|_| is_wanted) {
                if let (Some(Part::Task(first)), Part::Task(last)) = (named.last().copied(), part)
                    && matches!(before(1).as_str(), "…" | "through")
                {
                    self.spend(last.saturating_sub(first))?;
                    named.extend((first + 1..last).map(Part::Task));
                }
                named.push(part);
                has_named = true;
            } else if inline::is_task_id(word) && current.is_some() {
                let example = format!("{} {word}", self.plan.document.place(line));
                self.report.leave_out(NOT_THERE, &example);
                has_named = true;
            } else if matches!(lower.as_str(), "task" | "tasks") {
                takes_numbers = true;
            } else if !FILLERS.contains(&lower.as_str())
                && !matches!(lower.as_str(), "…" | "through" | "phase" | "story")
            {
                let next = verb(&lower);
                let is_end = ENDS.contains(&lower.as_str());
                takes_numbers = next.is_some_and(|verb| verb.is_firm || !word.is_ascii());
                if next.is_none() && !is_end && own.is_none() {
                    continue;
                }
                self.link(&subject, current, &named, line)?;
                // "A → B → C" goes on from B, and "A blocks B, and needs C" from A.
                let is_chain = matches!(*word, "→" | "←");
                if own.is_none() && !named.is_empty() && (current.is_none() || is_chain) {
                    subject = named.clone();
                }
                named.clear();
                let is_doubted = (1..=2).any(|back| DOUBTS.contains(&before(back).as_str()));
                current = next.filter(|_| !(is_doubted || (is_chain && own.is_some())));
            }
        }
        self.link(&subject, current, &named, line)?;
        Ok(has_named)
    }

    /// Takes the links of a task in words such as "after 1 and 2", where a number can only be a
    /// task's. Says whether each was found, or `None` for any other words.
    fn bare_numbers(&mut self, text: &str, task: usize) -> Result<Option<bool>> {
        let text = text.to_lowercase().replace('&', "and");
        let mut words = text.split([' ', ',']).filter(|it| !it.is_empty() && !FILLERS.contains(it));
        // "Needs 2" and "before 9" are more often a quantity and an hour.
        let verb =
            words.next().and_then(|word| verb(word).filter(|it| it.is_firm || word == "after"));
        let numbers: Option<Vec<u16>> = words.map(|word| word.parse().ok()).collect();
        let may_be_a_task = |number: &u16| {
            self.numbers.contains_key(number) || usize::from(*number) <= self.plan.tasks.len()
        };
        let numbers = numbers.filter(|all| !all.is_empty() && all.iter().all(may_be_a_task));
        let Some((verb, numbers)) = verb.zip(numbers) else { return Ok(None) };
        let find = |number: &u16| {
            self.plan.find(&number.to_string()).or_else(|| *self.numbers.get(number)?)
        };
        let named: Option<Vec<Part>> = numbers.iter().map(|it| find(it).map(Part::Task)).collect();
        let Some(named) = named else { return Ok(Some(false)) };
        let firm = Verb { is_firm: true, ..verb };
        self.link(&[Part::Task(task)], Some(firm), &named, self.plan.tasks[task].line)?;
        Ok(Some(true))
    }

    fn part(&self, word: &str, before: &str, is_number_meant: bool) -> Option<Part> {
        let story = word.strip_prefix("US").map(|number| ("story", number.trim_start_matches('-')));
        let phase = ["phase", "story"].into_iter().find(|name| *name == before);
        if let Some((name, number)) = phase.map(|name| (name, word)).or(story) {
            return self.phases.get(&(name, number.to_lowercase())).copied().map(Part::Phase);
        }
        self.plan.find(word).filter(|_| is_number_meant || !inline::is_number(word)).map(Part::Task)
    }

    fn link(
        &mut self,
        subject: &[Part],
        verb: Option<Verb>,
        object: &[Part],
        line: usize,
    ) -> Result<()> {
        let Some(Verb { subject_waits, is_firm }) = verb else { return Ok(()) };
        self.spend(subject.len().saturating_mul(object.len()))?;
        for other in object {
            for one in subject.iter().filter(|one| *one != other) {
                let (waiting, awaited) =
                    if subject_waits { (*one, *other) } else { (*other, *one) };
                self.links.push(Link { waiting, awaited, is_firm, line });
            }
        }
        Ok(())
    }

    fn spend(&mut self, links: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(links).ok_or_else(|| {
            let message = format!("A plan states at most {LINKS_PER_LINE} links for each line");
            Error::new(Code::LimitExceeded, message).with_hint("Put long ranges of tasks in phases")
        })?;
        Ok(())
    }
}

/// `text` with one sign for each kind of arrow, range and full stop.
fn spaced(text: &str) -> String {
    let text = text.replace("-->", "→").replace("->", "→").replace("<-", "←");
    let text = text.replace(" - ", ";").replace(" – ", ";").replace('—', ";").replace(". ", ";");
    text.replace(['–', '~', '〜'], "…").replace("..", "…")
}

/// Words and the signs that matter. A range such as `T004-T007` is three.
fn inline_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|c| !inline::is_in_word(c)).flat_map(|piece| {
        let word = piece.trim_end_matches(|c| !inline::is_in_word(c));
        let sign = Some(&piece[word.len()..]).filter(|sign| "→←…;,".contains(sign));
        let word = word.trim_matches(['.', '-', '_']);
        let is_end = |end: &str| inline::is_task_id(end) || inline::is_number(end);
        let range = word.split_once('-').filter(|(first, last)| is_end(first) && is_end(last));
        let words = range.map_or([word, "", ""], |(first, last)| [first, "…", last]);
        words.into_iter().chain(sign).filter(|word| !word.is_empty())
    })
}
