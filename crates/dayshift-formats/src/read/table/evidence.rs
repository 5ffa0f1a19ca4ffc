//! Tells a list of tasks from a table of sales, books or people, and from prose.
//!
//! Nearly any table has a column called Name, Item or Title, so that alone shows nothing.

use dayshift_api::Error;
use dayshift_time::text::quoted;

use super::Table;
use super::header::Header;
use crate::Format;
use crate::read::field::Field;
use crate::read::text::mentions;
use crate::read::{refusal, words};

/// Names for the title that only a list of work has.
const TASK_NAMES: &str = "task,task name,task title,task description,issue,issue title,todo,\
    action item,user story,aufgabe,tâche,tarea,tarefa";
/// Those that a list with few other columns often has.
const TITLE_NAMES: &str = "title,summary,titel,titre,título";

const WORK_FIELDS: [Field; 10] = [
    Field::StatusCategory,
    Field::Resolution,
    Field::Done,
    Field::Progress,
    Field::Priority,
    Field::Assignee,
    Field::DependsOn,
    Field::Blocks,
    Field::Due,
    Field::Checklist,
];
/// Parts of names that speak of work, whether or not the column is imported.
const WORK_WORDS: &str = "estimate storypoints effort sprint milestone epic acceptance issuetype";
/// Parts of names that speak of goods, money or people.
const OTHER_WORDS: &str = "price revenue sales amount quantity qty units sku profit salary invoice \
    customer isbn phone population preis umsatz menge prix quantité precio cantidad preço prezzo цена";

pub(super) fn holds_tasks(table: &Table) -> bool {
    let header = &table.header;
    if names_tasks(header) {
        return true;
    }
    let has_any = |parts| header.keywords.iter().any(|name| mentions(name, parts));
    let fields = header.fields();
    let signs = WORK_FIELDS.iter().filter(|field| fields.contains(field)).count()
        + usize::from(has_any(WORK_WORDS))
        + usize::from(has_statuses(table));
    if has_any(OTHER_WORDS) {
        return signs >= 3;
    }
    if signs > 0 {
        return true;
    }
    let named = header.named();
    let known = header.meanings.iter().flatten().filter(|one| one.field != Field::Author).count();
    match named {
        1 => !is_prose(table),
        _ if is_titled(header, TITLE_NAMES) => known * 2 >= named,
        _ => known == named,
    }
}

/// Whether the header itself, or the user, says that the rows are tasks.
pub(super) fn names_tasks(header: &Header) -> bool {
    let is_chosen = header.title().is_some_and(|(_, title)| title.rank == 0);
    is_chosen || header.format != Format::Spreadsheet || is_titled(header, TASK_NAMES)
}

pub(super) fn no_tasks(header: &Header) -> Error {
    let title = header.title().map(|(column, _)| quoted(&header.name(column))).unwrap_or_default();
    refusal(format!(
        "This does not look like a list of tasks: it has {title}, but too few columns such as \
         Status, Priority or Due"
    ))
    .with_hint(format!("If each row is a task, add --column title={title}"))
}

fn is_titled(header: &Header, names: &str) -> bool {
    let mut titles = header.meanings.iter().flatten().filter(|one| one.field == Field::Title);
    titles.any(|title| names.split(',').any(|name| name == title.name))
}

/// A column called State may hold Texas.
fn has_statuses(table: &Table) -> bool {
    let mut statuses = table.records.iter().flat_map(|record| record.all(Field::Status));
    statuses.any(|status| words::stage(status).is_some() || words::tick(status).is_some())
}

/// Whether a lone column is sentences under a heading.
fn is_prose(table: &Table) -> bool {
    let lines = table.records.iter().filter_map(|record| record.first(Field::Title));
    let sentences = lines.filter(|line| line.ends_with(['.', '。']) || line.contains(". ")).count();
    sentences * 2 > table.records.len()
}
