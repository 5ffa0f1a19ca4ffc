//! Headings, and what they say about the tasks under them.

use dayshift_api::work::Priority;

use super::inline;
use super::tick::State;
use crate::read::text::{cut, keyword, one_line};
use crate::read::words::{self, Stage};

/// How many of the headings above a task are looked at, from the nearest.
const MAX_DEPTH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    /// Its list is of tasks, whatever the file is.
    Todo,
    /// In a plan, its list is of tasks in this state.
    Work(State),
    Notes,
    Dependencies,
    Criteria,
}

const TOPICS: [(Topic, &str); 7] = [
    (
        Topic::Todo,
        "todo todos todolist thingstodo actionitems àfaire pendientes 待办 待办事项 やること",
    ),
    (
        Topic::Work(State::Open),
        "tasks tasklist backlog roadmap next nextsteps upnext now later open opentasks pending planned remaining remainingwork aufgaben tâches tareas tarefas задачи 任务 タスク",
    ),
    (Topic::Work(State::Started), "doing inprogress wip"),
    (
        Topic::Work(State::Deferred),
        "deferred postponed someday somedaymaybe maybe icebox onhold parked blocked waiting",
    ),
    (Topic::Work(State::Cancelled), "outofscope nongoals notdoing"),
    (
        Topic::Notes,
        "notes note references reference links resources legend key contents tableofcontents overview summary context background about conventions howtouse usage license decisions assumptions risks relatedfiles relevantfiles keyfiles relateddocs seealso",
    ),
    (
        Topic::Criteria,
        "acceptancecriteria acceptancescenarios acceptance definitionofdone donewhen",
    ),
];

const PHASES: [&str; 10] =
    ["phase", "stage", "step", "wave", "fase", "etapa", "étape", "этап", "阶段", "フェーズ"];

pub(super) const STORIES: [&str; 8] = [
    "user story",
    "us",
    "historia de usuario",
    "história de usuário",
    "ユーザーストーリー",
    "用户故事",
    "使用者故事",
    "사용자 스토리",
];

/// What a heading or caption is about, if it is one of the usual ones.
pub(super) fn topic(heading: &str) -> Option<Topic> {
    let head = heading.split(['(', '—', '–']).next().unwrap_or(heading);
    let word = keyword(head.trim_start_matches(|c: char| !c.is_alphabetic()));
    let known = TOPICS.iter().find(|(_, words)| words.split(' ').any(|known| known == word));
    if let Some((topic, _)) = known {
        return Some(*topic);
    }
    let bare = word.trim_start_matches("recently").trim_start_matches("already");
    match words::stage(bare.trim_end_matches("tasks").trim_end_matches("items")) {
        Some(Stage::Done | Stage::Archived) => Some(Topic::Work(State::Done)),
        Some(Stage::Cancelled) => Some(Topic::Work(State::Cancelled)),
        _ if starts_as_done(heading) => Some(Topic::Work(State::Done)),
        _ => {
            let is_order = ["dependenc", "依存", "依赖"].iter().any(|part| word.contains(part));
            let is_phase = inline::numbered(heading, &PHASES).is_some();
            let is_list =
                ["roadmap", "backlog"].iter().any(|it| word.starts_with(it) || word.ends_with(it));
            let order = (is_order && !is_phase).then_some(Topic::Dependencies);
            order.or(is_list.then_some(Topic::Work(State::Open)))
        }
    }
}

/// Whether a heading is one such as "Done in 1.2" or "Completed features".
fn starts_as_done(heading: &str) -> bool {
    let word = words::finishing_word(heading).map(keyword).unwrap_or_default();
    ["done", "completed", "finished", "implemented", "shipped"].contains(&word.as_str())
}

/// A heading, a caption, or a list item that only groups tasks.
#[derive(Debug, Default)]
pub(super) struct Section {
    pub(super) heading: String,
    pub(super) level: u8,
    pub(super) parent: Option<usize>,
    pub(super) topic: Option<Topic>,
    /// Whether it is the file's own title.
    pub(super) is_title: bool,
    /// The task that its heading is, or that it lies in.
    pub(super) task: Option<usize>,
    /// The `2` of `Phase 2`.
    pub(super) phase: Option<String>,
    /// The `1` of `User Story 1`.
    pub(super) story: Option<String>,
    pub(super) priority: Option<Priority>,
}

impl Section {
    pub(super) fn new(heading: &str, level: u8, parent: Option<usize>) -> Self {
        let heading = cut(heading, 200).0.trim_end_matches(':');
        let phase = inline::numbered(heading, &PHASES);
        let story = inline::numbered(phase.map_or(heading, |(_, rest)| rest), &STORIES);
        let remark = heading.rsplit_once("(Priority").and_then(|(_, rest)| rest.split(')').next());
        let priority = remark.and_then(words::priority);
        Self {
            heading: heading.to_owned(),
            level,
            parent,
            topic: topic(heading),
            phase: phase.map(|(number, _)| number.to_lowercase()),
            story: story.map(|(number, _)| number.to_owned()),
            priority: priority.or_else(|| words::priority_label(heading)),
            ..Self::default()
        }
    }

    /// Its heading as a label, unless that says nothing that a task's fields do not.
    pub(super) fn label(&self) -> Option<String> {
        let is_state = matches!(self.topic, Some(Topic::Todo | Topic::Work(State::Done)));
        let is_plain = self.is_title || is_state || keyword(&self.heading) == "tasks";
        let head = self.heading.split(" (").next().filter(|_| !is_plain && self.task.is_none())?;
        let head = head.trim_matches(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
        let label = one_line(&cut(head, 60).0.replace([',', ';', '|', '`'], " "));
        Some(label).filter(|label| !label.is_empty())
    }
}

/// A section and those around it, from the nearest, each with its index.
pub(super) fn chain(sections: &[Section], first: usize) -> impl Iterator<Item = (usize, &Section)> {
    let indices = std::iter::successors(Some(first), |index| sections[*index].parent);
    indices.take(MAX_DEPTH).map(|index| (index, &sections[index]))
}
