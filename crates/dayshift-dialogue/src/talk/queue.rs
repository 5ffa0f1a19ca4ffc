//! Answers about the whole queue.

use dayshift_api::Result;
use dayshift_api::triage::{GroupStatus, Section, TriageList};
use dayshift_api::work::{Priority, StatusFilter, TodoList, TodoRow};
use dayshift_views::spoken::{self, count, is_or_are};
use jiff::ToSpan;
use jiff::civil::Date;

use super::asked::{Asked, Period, Topic};
use super::listing::KEPT;
use super::{Conversation, MaybeReply, find};
use crate::language::{grammar, reference, words};
use crate::state::Listing;

/// How many TODOs are looked through, for a period or for the oldest.
const MAX_READ: u32 = 500;

impl Conversation<'_> {
    pub(super) fn tell_queue(&mut self, asked: &Asked) -> MaybeReply {
        if asked.strays() && !self.names_one(&asked.others)? {
            return self.agent_named(asked);
        }
        let is_filtered = asked.counts || !asked.priorities.is_empty();
        let (intent, reply) = match (asked.topic, &asked.period) {
            (Some(Topic::Triage), _) => ("triage", self.triage()?),
            (Some(Topic::Agents), None) => ("agents", self.agents(asked)?),
            (Some(Topic::Agents), _) if !asked.counts => ("agents", self.agents(asked)?),
            (Some(Topic::Finished), _) => ("finished", self.finished(asked, StatusFilter::Done)?),
            (Some(Topic::Cancelled), _) => {
                ("finished", self.finished(asked, StatusFilter::Cancelled)?)
            }
            (Some(Topic::Overdue), _) => {
                let filter = TodoList { overdue: Some(true), ..TodoList::default() };
                ("due", self.tasks(asked, vec![filter], "overdue")?)
            }
            (Some(Topic::Next), _) => ("next", self.next()?),
            (Some(Topic::Oldest | Topic::Newest), None) if !is_filtered => {
                ("list", self.by_age(asked.topic == Some(Topic::Oldest))?)
            }
            (Some(Topic::Oldest | Topic::Newest), _) => return Ok(None),
            (Some(Topic::Blocked), _) => ("count", self.summary()?),
            // "What is not due today" must not be answered with what is.
            (Some(Topic::Due), _) if grammar::find("excluding", &asked.others).is_some() => {
                return Ok(None);
            }
            (None, Some(_)) if asked.strays() => return Ok(None),
            (_, Some(period)) => ("due", self.due_in(asked, period)?),
            (Some(Topic::Due), None) => {
                let last = self.today.saturating_add(7.days());
                let name = "within a week".to_owned();
                ("due", self.due_in(asked, &Period { first: last, last, name, is_open: true })?)
            }
            (Some(Topic::Summary), None) => ("count", self.summary()?),
            (None, None) if !is_filtered || !asked.others.is_empty() => {
                return self.agent_named(asked);
            }
            _ if asked.counts && asked.priorities.is_empty() && asked.others.is_empty() => {
                ("count", self.summary()?)
            }
            _ => (
                if asked.counts { "count" } else { "list" },
                self.tasks(asked, vec![TodoList::default()], "open")?,
            ),
        };
        self.intent = intent;
        Ok(Some(reply))
    }

    fn due_in(&mut self, asked: &Asked, period: &Period) -> Result<String> {
        let name = format!("due {}", period.name);
        if period.is_open {
            let due_before = Some(period.last.saturating_add(1.day()).to_string());
            return self.tasks(asked, vec![TodoList { due_before, ..TodoList::default() }], &name);
        }
        let days = period.first.series(1.day()).take_while(|day| *day <= period.last);
        let on = |day: Date| TodoList { due_on: Some(day.to_string()), ..TodoList::default() };
        let mut reply = self.tasks(asked, days.map(on).collect(), &name)?;
        if period.first == self.today {
            let due_before = Some(self.today.to_string());
            let late = self
                .list(TodoList {
                    overdue: Some(true),
                    due_before,
                    limit: Some(1),
                    ..TodoList::default()
                })?
                .total;
            if late > 0 {
                reply +=
                    &format!(" {} from before {} overdue.", count(late, "task"), is_or_are(late));
            }
        }
        Ok(reply)
    }

    /// The TODOs that any of `filters` finds, which are all `state`.
    fn tasks(&mut self, asked: &Asked, filters: Vec<TodoList>, state: &str) -> Result<String> {
        // Leftover words narrow the list only if they are in some title.
        let is_narrowed = !asked.others.is_empty() && self.names_one(&asked.others)?;
        let terms = reference::terms(&asked.others);
        let query =
            is_narrowed.then(|| terms.iter().map(find::prefix).collect::<Vec<_>>().join(" "));
        let mut priorities: Vec<_> = asked.priorities.iter().copied().map(Some).collect();
        priorities.resize(priorities.len().max(1), None);
        let mut rows = Vec::new();
        let mut total = 0;
        let mut is_capped = false;
        for filter in &filters {
            for priority in priorities.iter().copied() {
                let page =
                    self.list(TodoList { priority, query: query.clone(), ..filter.clone() })?;
                is_capped |= page.warnings.iter().any(|it| it.starts_with("More than"));
                total += page.total;
                rows.extend(page.items);
            }
        }
        let levels: Vec<String> = asked.priorities.iter().map(Priority::to_string).collect();
        let noun = if levels.is_empty() {
            "task".to_owned()
        } else {
            format!("{} priority task", spoken::series(&levels, "or"))
        };
        let about = if is_narrowed {
            format!(" about {}", spoken::brief(&words::joined(&terms)))
        } else {
            String::new()
        };
        let head = match (total, is_capped) {
            (0, _) if levels.is_empty() => format!("Nothing{about} is {state}."),
            (0, _) => format!("No {noun}{about} is {state}."),
            (_, true) => format!("More than {}{about} are {state}.", count(total, &noun)),
            _ => format!("{}{about} {} {state}.", count(total, &noun), is_or_are(total)),
        };
        let day = asked.period.as_ref().filter(|it| it.first == it.last && !it.is_open);
        let due = |row: &TodoRow| self.say_due_briefly(row.due, day.map(|it| it.first));
        let items = items(&rows, |row| spoken::brief(&row.title) + &due(row));
        Ok(self.headed(head, items, total, asked.counts))
    }

    /// `head`, then the first items, unless only their number was asked for.
    fn headed(&mut self, head: String, items: Items, total: u64, counts: bool) -> String {
        if counts {
            self.state.listing = Listing { items, heard: 0..0, total };
            self.state.focus = None;
            return head;
        }
        format!("{head} {}", self.read_out(items, total)).trim_end().to_owned()
    }

    fn next(&mut self) -> Result<String> {
        let page = self.list(TodoList { ready: Some(true), ..TodoList::default() })?;
        let detail = |row: &TodoRow| {
            let due = self.say_due_briefly(row.due, None);
            format!("{}, {} priority{due}", spoken::brief(&row.title), row.priority)
        };
        let items = items(&page.items, detail);
        let first = items.first().cloned();
        let heard = 0..items.len().min(1);
        self.state.listing = Listing { items, heard, total: page.total };
        self.state.focus = first.as_ref().and_then(|it| it.0.clone());
        Ok(first
            .map_or("Nothing is ready to work on.".to_owned(), |it| format!("Next is {}.", it.1)))
    }

    /// The open TODO that was added first, or last. Ids count up.
    fn by_age(&mut self, is_oldest: bool) -> Result<String> {
        let mut page = self.list(TodoList { limit: Some(MAX_READ), ..TodoList::default() })?;
        page.items.sort_by_key(|row| row.id);
        let (age, row) =
            if is_oldest { ("oldest", page.items.first()) } else { ("newest", page.items.last()) };
        let Some(row) = row.filter(|_| page.next_cursor.is_none()) else {
            return Ok(format!("With {} open, I can't name the {age}.", count(page.total, "task")));
        };
        let item = (Some(row.id.to_string()), spoken::brief(&row.title));
        Ok(format!("The {age} open task is {}", self.read_out(vec![item], 1)))
    }

    fn summary(&mut self) -> Result<String> {
        let todos = self.workspace.todos;
        let page = self.list(TodoList::default())?;
        let late =
            self.list(TodoList { overdue: Some(true), limit: Some(1), ..TodoList::default() })?;
        let parts =
            [(todos.claimed, "in progress"), (todos.blocked, "blocked"), (late.total, "overdue")];
        let parts = parts.into_iter().filter(|(number, _)| *number > 0);
        let parts: Vec<_> =
            parts.map(|(n, state)| format!("{n} {} {state}", is_or_are(n))).collect();
        let mut head = format!("{} {} open.", count(page.total, "task"), is_or_are(page.total));
        if !parts.is_empty() {
            head += &format!(" Of those, {}.", spoken::series(&parts, "and"));
        }
        Ok(self.headed(head, items(&page.items, |row| spoken::brief(&row.title)), page.total, true))
    }

    fn claimed(&self, asked: &Asked) -> Result<(Vec<TodoRow>, u64, bool)> {
        let status = Some(StatusFilter::Claimed);
        let page = self.list(TodoList { status, limit: Some(100), ..TodoList::default() })?;
        let is_named = |row: &&TodoRow| {
            let holder = row.claimed_by.as_deref().unwrap_or_default();
            reference::likeness(&asked.others, holder) >= reference::Likeness::Near
        };
        let named: Vec<TodoRow> = page.items.iter().filter(is_named).cloned().collect();
        let count = named.len() as u64;
        Ok(if count > 0 { (named, count, true) } else { (page.items, page.total, false) })
    }

    fn agents(&mut self, asked: &Asked) -> Result<String> {
        let (rows, total, is_named) = self.claimed(asked)?;
        let head = match total {
            0 => "No agent is working on anything right now.".to_owned(),
            _ if is_named => String::new(),
            _ => format!("{} {} in progress.", count(total, "task"), is_or_are(total)),
        };
        let doing = |row: &TodoRow| {
            let holder = spoken::brief(row.claimed_by.as_deref().unwrap_or_default());
            format!("{holder} is working on {}", spoken::brief(&row.title))
        };
        Ok(self.headed(head, items(&rows, doing), total, false).trim_start().to_owned())
    }

    /// "What is builder doing?"
    fn agent_named(&mut self, asked: &Asked) -> MaybeReply {
        self.intent = "agents";
        let (.., is_named) = self.claimed(asked)?;
        if !is_named {
            return Ok(None);
        }
        Ok(Some(self.agents(asked)?))
    }

    fn finished(&mut self, asked: &Asked, status: StatusFilter) -> Result<String> {
        let limit = asked.period.is_some().then_some(MAX_READ);
        let page = self.list(TodoList { status: Some(status), limit, ..TodoList::default() })?;
        let mut rows = page.items.as_slice();
        let mut total = page.total;
        let mut least = "";
        if let Some(period) = &asked.period {
            // The latest come first, so a few of them tell where the period begins and ends.
            let mut failure = Ok(());
            let mut day = |row: &TodoRow| match self.get(&row.id.to_string()) {
                Ok(todo) => self.day_of(&todo.finished_at.unwrap_or_default().to_string()),
                Err(error) => {
                    failure = Err(error);
                    period.last
                }
            };
            let end = rows.partition_point(|row| day(row) >= period.first);
            let start = rows[..end].partition_point(|row| day(row) > period.last);
            failure?;
            least = if end == rows.len() && page.next_cursor.is_some() { "At least " } else { "" };
            rows = &rows[start..end];
            total = (end - start) as u64;
        }
        let verb = if status == StatusFilter::Done { "done" } else { "cancelled" };
        let head = match (&asked.period, total) {
            (Some(period), 0) if least.is_empty() => format!("Nothing got {verb} {}.", period.name),
            (Some(period), _) => {
                format!("{least}{} got {verb} {}.", count(total, "task"), period.name)
            }
            (None, 0) => format!("Nothing is {verb} yet."),
            (None, _) => format!("{} {} {verb}.", count(total, "task"), is_or_are(total)),
        };
        Ok(self.headed(head, items(rows, |row| spoken::brief(&row.title)), total, asked.counts))
    }

    fn triage(&mut self) -> Result<String> {
        let workspace = self.workspace_argument.clone();
        let limit = Some(KEPT as u32);
        let list = |section, status| {
            let section = Some(section);
            let workspace = workspace.clone();
            self.client.run(&TriageList { section, status, limit, workspace, ..Default::default() })
        };
        let page = list(Section::Groups, Some(GroupStatus::Waiting))?;
        let tasks = list(Section::Todos, None)?.total;
        let items = page.items.iter().map(|group| match group.report_count {
            Some(times @ 2..) => {
                (None, format!("{}, reported {times} times", spoken::brief(&group.title)))
            }
            _ => (None, spoken::brief(&group.title)),
        });
        let head = match page.total {
            0 => "Nothing is waiting in triage.".to_owned(),
            total => format!("{} {} waiting in triage.", count(total, "bug"), is_or_are(total)),
        };
        let reply = self.headed(head, items.collect(), page.total, false);
        Ok(match tasks {
            0 => reply,
            _ => format!("{reply} {} from triage {} open.", count(tasks, "task"), is_or_are(tasks)),
        })
    }
}

type Items = Vec<(Option<String>, String)>;

fn items(rows: &[TodoRow], sentence: impl Fn(&TodoRow) -> String) -> Items {
    rows.iter().take(KEPT).map(|row| (Some(row.id.to_string()), sentence(row))).collect()
}
