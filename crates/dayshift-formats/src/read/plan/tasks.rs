//! Which lines of a plan are tasks, and which belong to one.

use std::collections::{HashMap, HashSet};

use dayshift_api::Result;
use dayshift_api::work::Step;
use dayshift_time::text::quoted;

use super::document::Document;
use super::inline::{self, plain};
use super::outline::{self, Kind, Line};
use super::sections::{self, Section, Topic};
use super::tick::{self, State};
use super::{table, task::Task};
use crate::Report;
use crate::read::draft::{Drafts, check_count};

/// How deep subtasks go. Those below are subtasks of the last level.
const MAX_DEPTH: usize = 20;
/// Below every heading.
const CAPTION: u8 = 7;

/// Whose conventions a plan follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Tasks `T001` in phases, done in order unless marked `[P]`.
    SpecKit,
    /// Tasks `1.` and `1.1`, done in order.
    Kiro,
    Checklist,
}

pub(super) struct Plan<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) style: Style,
    pub(super) sections: Vec<Section>,
    pub(super) tasks: Vec<Task<'a>>,
    /// The first task with each id, in lower case.
    pub(super) ids: HashMap<String, usize>,
    /// The lines under a heading about dependencies.
    pub(super) statements: Vec<&'a Line<'a>>,
}

impl Plan<'_> {
    pub(super) fn find(&self, id: &str) -> Option<usize> {
        self.ids.get(&id.to_lowercase()).copied()
    }
}

/// What a line, and so what is under it, belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Section(usize),
    Task(usize),
    /// A task's acceptance criteria.
    Criteria(usize),
    /// A list item that was left out.
    Nobody(usize),
}

pub(super) fn read<'a>(document: &'a Document<'a>, drafts: &mut Drafts) -> Result<Plan<'a>> {
    let lines = &document.lines;
    let boxes = Vec::from_iter(lines.iter().filter(|line| line.has_box()));
    check_count(boxes.len())?;
    let count = |is_id: fn(&str) -> bool| {
        boxes.iter().filter(|line| is_id(line.text.trim_start_matches(['*', '~']))).count()
    };
    let is_numbered = count(starts_with_number) * 2 > boxes.len();
    let spec_kit_ids = count(|text| inline::is_task_id(inline::first_word(text).0));
    let is_kiro = || {
        document.stem() == "tasks"
            || document.title.starts_with("Implementation Plan")
            || lines.iter().any(|line| line.text.starts_with("_Requirements:"))
    };
    let is_spec_kit = || {
        let has_marks = lines.iter().any(|line| line.text.contains("[P]"));
        has_marks || document.stem() == "tasks" || document.title.starts_with("Tasks")
    };
    let is_task_heading =
        |line: &Line<'_>| line.is_heading() && inline::is_task_id(inline::first_word(line.text).0);
    let has_ids = spec_kit_ids * 4 > boxes.len() || lines.iter().any(is_task_heading);
    let style = if has_ids && is_spec_kit() {
        Style::SpecKit
    } else if is_numbered && is_kiro() {
        Style::Kiro
    } else {
        Style::Checklist
    };
    let is_todo_list = document.is_todo_list();
    let is_bare_list = !is_todo_list && document.is_bare_list();
    let has_entries = lines.iter().any(|line| matches!(line.kind, Kind::Item | Kind::Row));
    let mut reader = Reader {
        plan: Plan {
            document,
            style,
            sections: vec![Section { is_title: true, ..Section::default() }],
            tasks: Vec::new(),
            ids: HashMap::new(),
            statements: Vec::new(),
        },
        is_numbered,
        is_todo_list: is_todo_list || is_bare_list,
        takes_headings: is_todo_list && !has_entries,
        has_work_headings: !has_entries && has_work_headings(lines),
        is_about_the_project: document.is_about_the_project(),
        has_boxes: !boxes.is_empty(),
        groups: groups(lines),
        section: 0,
        beside_tasks: false,
        noted: HashSet::new(),
    };
    reader.read(drafts)?;
    if is_bare_list && !reader.plan.tasks.is_empty() {
        let reason = "The file is only a list, so its items were taken for tasks";
        drafts.report.assume(reason, document.name);
    }
    Ok(reader.plan)
}

/// Whether it has tasks such as `- [ ] T001` or `- [ ] 1.2`, whatever it calls itself.
pub(super) fn has_numbered_boxes(document: &Document<'_>) -> bool {
    let mut boxes = document.lines.iter().filter(|line| line.has_box());
    let is_plan =
        document.title.starts_with("Implementation Plan") || document.title.starts_with("Tasks");
    is_plan && boxes.any(has_id)
}

fn starts_with_number(text: &str) -> bool {
    let (word, is_apart, _) = inline::first_word(text);
    inline::is_number(word) && (is_apart || word.contains('.'))
}

/// For each line, whether there is a box somewhere under it.
fn groups(lines: &[Line<'_>]) -> Vec<bool> {
    let mut groups = vec![false; lines.len()];
    for (index, line) in lines.iter().enumerate().rev() {
        if let Some(parent) = line.parent {
            let is_introduced = lines[parent].text.trim_end_matches('*').ends_with(':');
            groups[parent] |= groups[index] || line.has_box();
            groups[parent] |= is_introduced && line.kind == Kind::Item && line.tick.is_some();
        }
    }
    groups
}

struct Reader<'a> {
    plan: Plan<'a>,
    is_numbered: bool,
    is_todo_list: bool,
    /// Whether it has no list, so that the headings under one such as "Planned" are its tasks.
    takes_headings: bool,
    /// Without one such as "Planned", the headings under its title are taken instead.
    has_work_headings: bool,
    is_about_the_project: bool,
    has_boxes: bool,
    groups: Vec<bool>,
    section: usize,
    /// Whether the current heading's list has tasks beyond doubt.
    beside_tasks: bool,
    /// The sections whose prose the report has named.
    noted: HashSet<usize>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, drafts: &mut Drafts) -> Result<()> {
        let lines: &'a [Line<'a>] = &self.plan.document.lines;
        let mut owners: Vec<Owner> = Vec::with_capacity(lines.len());
        self.look_ahead(0);
        while let Some(line) = lines.get(owners.len()) {
            let index = owners.len();
            let around = line.parent.map_or_else(|| self.current(), |parent| owners[parent]);
            let is_free = matches!(around, Owner::Section(_));
            let (owner, length) = match line.kind {
                Kind::Heading(level) => (self.heading(index, level, &mut drafts.report), 1),
                Kind::Item => self.item(index, around, &mut drafts.report),
                Kind::Text if line.is_caption() && line.parent.is_none() => {
                    (self.heading(index, CAPTION, &mut drafts.report), 1)
                }
                Kind::Row if is_free => (around, self.table(index, drafts)),
                _ => (self.other(line, around, &mut drafts.report), 1),
            };
            owners.extend(std::iter::repeat_n(owner, length));
            check_count(self.plan.tasks.len())?;
        }
        Ok(())
    }

    /// What a line that is in no list belongs to.
    fn current(&self) -> Owner {
        let section = &self.plan.sections[self.section];
        match section.task {
            Some(task) if section.topic == Some(Topic::Criteria) => Owner::Criteria(task),
            Some(task) => Owner::Task(task),
            None => Owner::Section(self.section),
        }
    }

    fn look_ahead(&mut self, from: usize) {
        let lines = &self.plan.document.lines[from..];
        let style = self.plan.style;
        let mut own = lines.iter().take_while(|line| !line.is_heading());
        self.beside_tasks =
            own.any(|line| line.has_box() && (style == Style::Checklist || has_id(line)));
    }

    fn heading(&mut self, index: usize, level: u8, report: &mut Report) -> Owner {
        let line = &self.plan.document.lines[index];
        let sections = &self.plan.sections;
        let above = sections::chain(sections, self.section).find(|(_, it)| it.level < level);
        let parent = above.map_or(0, |(index, _)| index);
        let heading = plain(line.text);
        let mut section = Section::new(&heading, level, Some(parent));
        section.is_title = sections.len() == 1 && level == 1 && section.phase.is_none();
        section.task = sections[parent].task;
        let is_ticked = line.tick.is_some_and(|tick| tick.state == State::Done);
        if section.topic.is_none() && (is_ticked || tick::ends_as_done(&heading).is_some()) {
            section.topic = Some(Topic::Work(State::Done));
        }
        if level < CAPTION {
            self.look_ahead(index + 1);
        }
        let mut task = Task::new(line, line.text, self.is_numbered && line.has_box());
        let (word, ..) = inline::first_word(&heading);
        let has_task_id =
            inline::is_task_id(word) || inline::numbered(&heading, &["task"]).is_some();
        // A heading such as "T001-T004" only names the tasks under it.
        let repeats_ids = self.plan.style != Style::Checklist && self.beside_tasks;
        let is_listed = task.id.as_ref().is_some_and(|id| self.plan.find(id).is_some());
        let has_own_id = task.id.is_some() && (has_task_id || self.is_todo_list) && !repeats_ids;
        let around = &self.plan.sections[parent];
        let is_under_work = if self.has_work_headings {
            is_of_work(around.topic) && !around.is_title
        } else {
            around.is_title && !section.is_title
        };
        let is_entry = self.takes_headings
            && is_under_work
            && section.task.is_none()
            && sections::topic(&heading).is_none();
        let is_task = line.has_box() || is_entry || (has_own_id && !is_listed);
        let is_task = is_task && !self.is_about_the_project;
        if is_task && level < CAPTION && !task.title.is_empty() {
            task.section = parent;
            task.parent = section.task;
            section.task = Some(self.push(task, report));
        } else if let Some(task) = section.task.filter(|_| section.topic != Some(Topic::Criteria)) {
            self.plan.tasks[task].details.push(line);
        }
        self.section = self.plan.sections.len();
        self.plan.sections.push(section);
        self.current()
    }

    /// Takes a list item, and says how many lines that was.
    fn item(&mut self, index: usize, around: Owner, report: &mut Report) -> (Owner, usize) {
        let lines = &self.plan.document.lines;
        let line = &lines[index];
        let (text, wrapped) = outline::sentence(lines, index);
        let (section, parent) = match around {
            Owner::Criteria(task) if line.has_box() => {
                let done = line.tick.is_some_and(|tick| tick.state == State::Done);
                self.plan.tasks[task].steps.push(Step { text: plain(&text), done });
                return (around, 1 + wrapped);
            }
            Owner::Task(task) if line.has_box() => (self.plan.tasks[task].section, Some(task)),
            Owner::Task(task) | Owner::Criteria(task) => {
                let is_criteria = sections::topic(line.text) == Some(Topic::Criteria);
                self.other(line, around, report);
                return (if is_criteria { Owner::Criteria(task) } else { around }, 1);
            }
            Owner::Nobody(_) if !line.has_box() => return (self.other(line, around, report), 1),
            Owner::Section(section) | Owner::Nobody(section) => (section, None),
        };
        if self.groups[index] && !line.has_box() {
            self.plan.sections.push(Section::new(&plain(&text), CAPTION, Some(section)));
            return (Owner::Section(self.plan.sections.len() - 1), 1 + wrapped);
        }
        let mut task = Task::new(line, &text, self.is_numbered);
        let refusal = if task.title.is_empty() {
            Some("Items with no title")
        } else if parent.is_some() {
            None
        } else {
            self.why_no_task(line, section)
        };
        if let Some(reason) = refusal {
            if self.is_about_order(section) && !line.has_box() {
                self.plan.statements.push(line);
            } else {
                let place = self.plan.document.place(line.number);
                report.leave_out(reason, &format!("{place} {}", quoted(line.text)));
            }
            return (parent.map_or(Owner::Nobody(section), Owner::Task), 1);
        }
        task.section = section;
        // Kiro may write 2.1 beside 2, and not under it.
        let by_number = || self.plan.find(task.id.as_ref()?.rsplit_once('.')?.0);
        let is_near = |other: &usize| self.plan.tasks[*other].section == section;
        task.parent = parent.or_else(|| by_number().filter(is_near));
        (Owner::Task(self.push(task, report)), 1 + wrapped)
    }

    /// Why a list item that is under no task is none itself, if so.
    fn why_no_task(&self, line: &Line<'_>, section: usize) -> Option<&'static str> {
        let chain = || sections::chain(&self.plan.sections, section).map(|(_, section)| section);
        let topic = chain().filter(|it| !it.is_title).find_map(|it| it.topic);
        let is_called_work = matches!(topic, Some(Topic::Todo | Topic::Work(_)));
        if line.has_box() && self.is_about_the_project {
            return (!is_called_work).then_some("Boxes under no heading such as TODO or Roadmap");
        }
        if line.has_box() {
            let is_in_phase = chain().any(|it| it.phase.is_some());
            let is_task = self.beside_tasks || is_in_phase || is_called_work;
            return (!is_task).then_some("Boxes with no id, apart from the numbered tasks");
        }
        let is_task = match topic {
            _ if self.plan.style != Style::Checklist => false,
            Some(Topic::Todo) => true,
            Some(Topic::Work(_)) => self.is_todo_list,
            Some(Topic::Dependencies) => self.is_todo_list && !self.has_boxes,
            Some(Topic::Notes | Topic::Criteria) => false,
            None => self.is_todo_list && (self.beside_tasks || !self.has_boxes),
        };
        let is_contents = line.text.starts_with('[') && line.text.contains("](#");
        (!is_task || is_contents).then_some("List items with no box, which were taken for notes")
    }

    fn is_about_order(&self, section: usize) -> bool {
        let mut chain = sections::chain(&self.plan.sections, section);
        chain.any(|(_, it)| it.topic == Some(Topic::Dependencies) && !it.is_title)
    }

    /// Takes a table, and says how many lines that was.
    fn table(&mut self, index: usize, drafts: &mut Drafts) -> usize {
        let lines = &self.plan.document.lines[index..];
        let is_row = |line: &&Line<'_>| line.kind == Kind::Row && line.blanks_before == 0;
        let rows = &lines[..1 + lines[1..].iter().take_while(is_row).count()];
        let chain = sections::chain(&self.plan.sections, self.section);
        let topic = chain.filter(|(_, it)| !it.is_title).find_map(|(_, it)| it.topic);
        let may_hold_tasks = match topic {
            _ if self.plan.style != Style::Checklist => false,
            Some(Topic::Todo) => true,
            Some(Topic::Work(_)) | None => !self.is_about_the_project,
            Some(_) => false,
        };
        let is_expected = topic == Some(Topic::Todo) || (self.is_todo_list && !self.has_boxes);
        let tasks = may_hold_tasks.then(|| table::tasks(rows, is_expected, drafts)).flatten();
        let report = &mut drafts.report;
        let Some(tasks) = tasks else {
            let place = self.plan.document.place(rows[0].number);
            report.leave_out("Tables that were not taken for tasks", &place);
            return rows.len();
        };
        for task in tasks {
            if task.title.is_empty() {
                report.leave_out("Items with no title", &self.plan.document.place(task.line));
            } else {
                self.push(Task { section: self.section, ..task }, report);
            }
        }
        rows.len()
    }

    /// Takes a line that is no task.
    fn other(&mut self, line: &'a Line<'a>, around: Owner, report: &mut Report) -> Owner {
        let place = || self.plan.document.place(line.number);
        match around {
            Owner::Task(task) | Owner::Criteria(task) => {
                if line.kind != Kind::Rule {
                    self.plan.tasks[task].details.push(line);
                }
            }
            Owner::Section(section) | Owner::Nobody(section) => {
                let is_hidden = matches!(line.kind, Kind::Code | Kind::Comment);
                let is_title = line.number == 1 && self.is_todo_list;
                if is_hidden && line.tick.is_some_and(|tick| tick.is_box) {
                    report.leave_out("Boxes inside code or a comment", &place());
                } else if self.is_about_order(section) {
                    self.plan.statements.push(line);
                } else if !matches!(line.kind, Kind::Rule | Kind::Comment)
                    && !is_title
                    && self.noted.insert(section)
                {
                    let example = format!("{} {}", place(), quoted(line.text));
                    report.leave_out("Text that is part of no task", &example);
                }
            }
        }
        around
    }

    fn push(&mut self, mut task: Task<'a>, report: &mut Report) -> usize {
        let tasks = &mut self.plan.tasks;
        let index = tasks.len();
        if let Some(parent) = task.parent.filter(|parent| tasks[*parent].depth == MAX_DEPTH) {
            let reason =
                format!("Subtasks go {MAX_DEPTH} levels deep, so those below were moved up");
            report.assume(&reason, &self.plan.document.place(task.line));
            task.parent = tasks[parent].parent;
        }
        if let Some(parent) = task.parent {
            task.depth = tasks[parent].depth + 1;
            tasks[parent].children.push(index);
        }
        if let Some(id) = &task.id {
            self.plan.ids.entry(id.to_lowercase()).or_insert(index);
        }
        tasks.push(task);
        index
    }
}

fn has_id(line: &Line<'_>) -> bool {
    Task::new(line, line.text, true).id.is_some()
}

fn is_of_work(topic: Option<Topic>) -> bool {
    matches!(topic, Some(Topic::Todo | Topic::Work(_)))
}

/// Whether a heading below the first is one such as "Planned".
fn has_work_headings(lines: &[Line<'_>]) -> bool {
    let mut headings = lines.iter().filter(|line| line.is_heading()).skip(1);
    headings.any(|line| is_of_work(sections::topic(&plain(line.text))))
}
