//! Cancelling, reopening, commenting and searching, by way of `todo_update` and `todo_list`.

use dayshift_api::work::{
    Page, Status, StatusFilter, Todo, TodoCancel, TodoComment, TodoList, TodoReopen, TodoRow,
    TodoSearch, TodoUpdate,
};
use dayshift_api::{Error, Result};

use super::{fields, seen, store, update, view};
use crate::call::{Call, Run};

impl Run for TodoSearch {
    fn run(self, call: &mut Call<'_>) -> Result<Page<TodoRow>> {
        let Self { query, status, label, sort, reverse, limit, cursor, workspace } = self;
        let query = fields::text_in(Some(&query))
            .ok_or_else(|| Error::invalid("query", "There is nothing to search for"))?;
        let list = TodoList {
            query: Some(query),
            status: status.or(Some(StatusFilter::All)),
            label,
            sort,
            reverse,
            limit,
            cursor,
            workspace,
            ..TodoList::default()
        };
        list.run(call)
    }
}

impl Run for TodoComment {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let Self { id, text, lease, idempotency_key, workspace } = self;
        if text.trim().is_empty() {
            return Err(Error::invalid("text", "The comment is blank"));
        }
        let comment = Some(text);
        TodoUpdate { id, comment, lease, idempotency_key, workspace, ..TodoUpdate::default() }
            .run(call)
    }
}

impl Run for TodoCancel {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let Self { id, text, unchanged_since, workspace } = self;
        set_status(call, workspace.as_deref(), &id, text, unchanged_since, Status::Cancelled)
    }
}

impl Run for TodoReopen {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let Self { id, text, unchanged_since, workspace } = self;
        set_status(call, workspace.as_deref(), &id, text, unchanged_since, Status::Open)
    }
}

/// Asked for again, it changes nothing and adds no second comment, so a retry is safe.
fn set_status(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    id: &str,
    comment: Option<String>,
    unchanged_since: Option<String>,
    status: Status,
) -> Result<Todo> {
    view::changing(call, workspace, id, |work, call| {
        let before = store::load(work, id, "id")?;
        let id = before.id();
        if before.status != status {
            seen::check(work, &before, unchanged_since.as_deref())?;
        }
        if (before.status, status) == (Status::Done, Status::Cancelled) {
            return Err(Error::invalid("id", format!("{id} is done")).with_hint(format!(
                "To cancel it all the same, first run `dayshift todo reopen {id}`"
            )));
        }
        if before.status.is_finished() == status.is_finished() {
            call.warnings.add(format!("{id} is already {}: nothing changed", before.status));
            return view::after_change(work, call, before);
        }
        let change =
            TodoUpdate { id: id.into(), status: Some(status), comment, ..TodoUpdate::default() };
        update::update(work, call, &change)?;
        view::after_change(work, call, store::get(work, id)?)
    })
}
