//! A plan's own order as dependencies, so that only what it allows is ready.
//!
//! Tasks are taken a stage at a time: one task, or several that may be done side by side. A stage
//! waits for the one before it. A finished task holds nothing back, so whatever it would have waited
//! for is passed on to the next stage.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::outline::Kind;
use super::sections::{self, Topic};
use super::statements::{Link, Part};
use super::task::Task;
use super::tasks::{Plan, Style};
use super::tick::State;
use crate::Report;

/// The most tasks that a stage waits for directly. More are gathered under a checkpoint, or two long
/// phases would need a link for each pair of their tasks.
const MAX_AWAITED: usize = 50;
/// The most dependencies that one TODO can have.
const MAX_LINKS: usize = 1000;

pub(super) fn apply(plan: &mut Plan<'_>, links: &[Link], report: &mut Report) {
    let roots = (0..plan.tasks.len()).filter(|index| plan.tasks[*index].parent.is_none()).collect();
    let mut order = Order { plan, report, late: HashMap::new(), ends: HashMap::new() };
    let mut of_phases: HashMap<usize, Vec<Part>> = HashMap::new();
    for link in links {
        match (link.waiting, link.awaited) {
            (Part::Task(task), Part::Task(other)) => order.state(task, other, link),
            (Part::Phase(phase), awaited) => of_phases.entry(phase).or_default().push(awaited),
            (Part::Task(_), Part::Phase(_)) => {}
        }
    }
    match order.waves() {
        Some(waves) => order.follow_waves(&waves, roots),
        None => order.follow_phases(roots, &of_phases),
    }
    for link in links {
        if let (Part::Task(task), Part::Phase(phase)) = (link.waiting, link.awaited)
            && order.ends.get(&phase).is_some_and(|(last, _)| *last < task)
        {
            let end = order.end_of(phase);
            order.plan.tasks[task].depends_on.extend(end);
        }
    }
}

struct Order<'a, 'p> {
    plan: &'a mut Plan<'p>,
    report: &'a mut Report,
    /// Tasks that wait for one further down, each with the furthest. Those between cannot wait for them.
    late: HashMap<usize, usize>,
    /// For each phase, its last task, and those that finish it.
    ends: HashMap<usize, (usize, Vec<usize>)>,
}

impl Order<'_, '_> {
    /// Adds a dependency that the plan states.
    fn state(&mut self, task: usize, other: usize, link: &Link) {
        if other > task && !link.is_firm {
            let reason = "Words such as \"after\" that go against the order of the tasks";
            self.report.leave_out(reason, &self.plan.document.place(link.line));
            return;
        }
        self.plan.tasks[task].depends_on.push(other);
        let tasks = &self.plan.tasks;
        let above = |task| std::iter::successors(Some(task), |task: &usize| tasks[*task].parent);
        for held in above(task).filter(|held| other > task && !above(other).any(|it| it == *held)) {
            let furthest = self.late.entry(held).or_default();
            *furthest = other.max(*furthest);
        }
    }

    /// The outermost phase that a task is in. In an ordered plan, any heading serves as one.
    fn phase(&self, task: usize) -> Option<usize> {
        let section = self.plan.tasks[task].section;
        let chain = sections::chain(&self.plan.sections, section);
        let phases = chain.filter(|(_, it)| it.phase.is_some() || it.story.is_some());
        let phase = phases.last().map(|(index, _)| index);
        if self.is_ordered() {
            return phase.or(Some(section));
        }
        phase.filter(|phase| self.plan.sections[*phase].phase.is_some())
    }

    fn is_ordered(&self) -> bool {
        self.plan.style != Style::Checklist
    }

    fn follow_phases(&mut self, roots: Vec<usize>, stated: &HashMap<usize, Vec<Part>>) {
        let phased = roots.into_iter().filter_map(|task| Some((self.phase(task)?, task)));
        let phased = Vec::from_iter(phased);
        // spec-kit says under this heading which of its stories wait for another.
        let sections = &self.plan.sections;
        let has_free_stories = sections.iter().any(|it| it.topic == Some(Topic::Dependencies));
        let mut before = Vec::new();
        let mut after: Vec<usize> = Vec::new();
        let mut previous: Option<usize> = None;
        let mut late = Vec::new();
        for members in phased.chunk_by(|a, b| a.0 == b.0) {
            let phase = members[0].0;
            let tasks = Vec::from_iter(members.iter().map(|(_, task)| *task));
            let section = &self.plan.sections[phase];
            let earlier = previous.replace(phase).map(|index| &self.plan.sections[index]);
            let are_stories =
                earlier.is_some_and(|it| it.story.is_some()) && section.story.is_some();
            let is_restart = earlier.is_some_and(|it| rank(&it.phase) >= rank(&section.phase));
            if is_restart && !self.is_ordered() {
                before.clear();
                after.clear();
            } else if !(are_stories && has_free_stories) {
                after.extend(late.extract_if(.., |task| self.late[task] < tasks[0]));
                before = self.narrow(std::mem::take(&mut after));
            }
            let mut awaited = before.clone();
            for part in stated.get(&phase).into_iter().flatten() {
                match part {
                    Part::Task(task) => awaited.extend(Some(task).filter(|task| **task < tasks[0])),
                    Part::Phase(other) => awaited.extend(self.end_of(*other)),
                }
            }
            let end = self.siblings(&tasks, awaited);
            after.extend(&end);
            late.truncate(MAX_AWAITED);
            late.extend(tasks.iter().filter(|task| self.late.contains_key(task)));
            self.ends.insert(phase, (tasks[tasks.len() - 1], end));
        }
    }

    /// What to wait for to wait for a phase, which is nothing until that has been ordered.
    fn end_of(&mut self, phase: usize) -> Vec<usize> {
        let Some((last, end)) = self.ends.remove(&phase) else { return Vec::new() };
        let end = self.narrow(end);
        self.ends.insert(phase, (last, end.clone()));
        end
    }

    /// Orders tasks of one level, and gives what must be waited for to wait for them all.
    fn siblings(&mut self, tasks: &[usize], mut before: Vec<usize>) -> Vec<usize> {
        let is_beside = |a: &usize, b: &usize| {
            let [a, b] = [a, b].map(|task| &self.plan.tasks[*task]);
            !self.is_ordered() || (a.is_parallel && b.is_parallel && a.section == b.section)
        };
        for stage in Vec::from_iter(tasks.chunk_by(is_beside)) {
            before = self.stage(stage, before);
        }
        before
    }

    fn stage(&mut self, stage: &[usize], before: Vec<usize>) -> Vec<usize> {
        let before = self.narrow(before);
        let unfinished = self.unfinished(&before);
        let mut after = Vec::new();
        for &index in stage {
            let task = &mut self.plan.tasks[index];
            task.depends_on.extend(&before);
            let is_finished = task.is_finished();
            let children = task.children.clone();
            // A parent that waits holds its subtasks back, but one that is finished does not.
            let inherited = if is_finished { unfinished.clone() } else { Vec::new() };
            let below = self.siblings(&children, inherited);
            if self.is_skipped(index) {
                continue;
            }
            if is_finished {
                after.push(index);
                after.extend(self.unfinished(&below));
            } else if self.has_skipped_subtask(index) {
                after.extend(below);
            } else {
                after.push(index);
            }
        }
        if self.unfinished(&after).iter().all(|task| before.contains(task)) {
            after.extend(unfinished);
        }
        after
    }

    /// Whether the tasks after this one go ahead without it.
    fn is_skipped(&self, index: usize) -> bool {
        let task = &self.plan.tasks[index];
        let is_put_off = task.is_optional || task.state == Some(State::Deferred);
        (is_put_off && !task.is_finished()) || self.late.contains_key(&index)
    }

    /// A parent waits for all its subtasks, so to wait for it is to wait for the optional ones.
    fn has_skipped_subtask(&self, index: usize) -> bool {
        let mut children = self.plan.tasks[index].children.iter();
        children.any(|child| self.is_skipped(*child) || self.has_skipped_subtask(*child))
    }

    fn unfinished(&self, tasks: &[usize]) -> Vec<usize> {
        tasks.iter().copied().filter(|task| !self.plan.tasks[*task].is_finished()).collect()
    }

    /// Few enough tasks to wait for, which are finished when all of `tasks` are.
    fn narrow(&mut self, mut tasks: Vec<usize>) -> Vec<usize> {
        tasks.sort_unstable();
        tasks.dedup();
        if tasks.len() > MAX_AWAITED {
            tasks = self.unfinished(&tasks);
        }
        while tasks.len() > MAX_AWAITED {
            tasks = tasks.chunks(MAX_LINKS).map(|chunk| self.checkpoint(chunk)).collect();
        }
        tasks
    }

    fn checkpoint(&mut self, awaited: &[usize]) -> usize {
        let last = &self.plan.tasks[awaited[awaited.len() - 1]];
        let reason =
            format!("A checkpoint was added where over {MAX_AWAITED} tasks are waited for");
        self.report.assume(&reason, &self.plan.document.place(last.line));
        let checkpoint = Task {
            line: last.line,
            title: format!("Checkpoint: {}", self.plan.sections[last.section].heading),
            section: last.section,
            depends_on: awaited.to_vec(),
            ..Task::default()
        };
        self.plan.tasks.push(checkpoint);
        self.plan.tasks.len() - 1
    }

    /// The tasks of each wave in Kiro's "Task Dependency Graph".
    fn waves(&mut self) -> Option<Vec<Vec<usize>>> {
        let code = self.plan.statements.iter().filter(|line| line.kind == Kind::Code);
        let blocks = Vec::from_iter(code.map(|line| line.text)).join("\n");
        let block = blocks.split("```").find(|block| block.contains("\"waves\""))?;
        let graph: Value =
            serde_json::from_str(block.trim_start_matches("json")).unwrap_or_default();
        let mut seen = HashSet::new();
        let mut waves = Vec::new();
        for wave in graph["waves"].as_array().into_iter().flatten() {
            let mut tasks = Vec::new();
            for id in wave["tasks"].as_array().or(wave.as_array()).into_iter().flatten() {
                let id = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
                match self.plan.find(&id) {
                    Some(task) => tasks.extend(seen.insert(task).then_some(task)),
                    None => self.report.leave_out("Links to items that are not there", &id),
                }
            }
            waves.push(tasks);
        }
        if seen.is_empty() {
            let reason =
                "Dependency graphs that could not be read, so tasks follow the file's order";
            self.report
                .leave_out(reason, &self.plan.document.place(self.plan.statements[0].number));
            return None;
        }
        Some(waves)
    }

    fn follow_waves(&mut self, waves: &[Vec<usize>], roots: Vec<usize>) {
        let listed = HashSet::from_iter(waves.iter().flatten().copied());
        let mut parents = HashSet::new();
        for task in &listed {
            let above = |task: &usize| self.plan.tasks[*task].parent;
            parents.extend(std::iter::successors(above(task), above));
        }
        let mut before = Vec::new();
        for wave in waves {
            let stage = Vec::from_iter(wave.iter().copied().filter(|task| !parents.contains(task)));
            before = self.stage(&stage, before);
        }
        self.place_unlisted(&roots, Vec::new(), &listed, &parents);
    }

    /// The graph omits checkpoints. Each waits for all that stands above it in the file.
    fn place_unlisted(
        &mut self,
        tasks: &[usize],
        mut above: Vec<usize>,
        listed: &HashSet<usize>,
        parents: &HashSet<usize>,
    ) -> Vec<usize> {
        for task in tasks {
            if parents.contains(task) {
                let children = self.plan.tasks[*task].children.clone();
                above = self.place_unlisted(&children, above, listed, parents);
            } else if !listed.contains(task) {
                above = self.stage(&[*task], above);
            } else if !self.is_skipped(*task) {
                above.push(*task);
            }
        }
        above
    }
}

/// What a phase's number sorts by: `2`, `2.1`, `2b`, `10`.
fn rank(number: &Option<String>) -> (Vec<u64>, Option<char>) {
    let number = number.as_deref().unwrap_or_default();
    let digits = number.trim_end_matches(char::is_alphabetic);
    let parts = digits.split('.').filter_map(|part| part.parse().ok());
    (parts.collect(), number[digits.len()..].chars().next())
}
