//! What trackers and people call the parts of a task.

use std::collections::HashMap;
use std::sync::LazyLock;

use dayshift_api::Result;
use dayshift_time::text::quoted;

use super::jira_links::jira_link;
use super::refusal;
use super::text::keyword;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Id,
    /// Another name by which links find the item. It never becomes its key.
    Alias,
    Title,
    Body,
    /// Goes into the body, under its name as a heading.
    Section,
    /// Markdown that brings its own heading.
    Appendix,
    Url,
    Status,
    StatusCategory,
    Resolution,
    /// A tick or a date.
    Done,
    /// A share of the work, in a table.
    Progress,
    Cancelled,
    Archived,
    Deleted,
    Priority,
    Labels,
    /// A label that is never split at commas.
    Kind,
    /// A label with its name before it, such as `milestone:1.0`.
    Group,
    Assignee,
    Author,
    Parent,
    DependsOn,
    Blocks,
    Related,
    Due,
    NotBefore,
    Paths,
    Question,
    InReview,
    Parked,
    Repeat,
    Created,
    Updated,
    Requirements,
    Checklist,
    Comments,
    Summary,
}

/// Each field's names. Where a file has several, the earlier one counts first.
const NAMES: &[(Field, &str)] = &[
    (
        Field::Id,
        "issue key,key,number,issue number,identifier,id,task id,issue id,ticket id,item id,#,no,nr,uuid",
    ),
    (
        Field::Title,
        "title,summary,task name,task title,issue title,task,subject,todo,action item,item,action,titel,aufgabe,titre,tâche,título,tarea,tarefa,name,issue",
    ),
    (
        Field::Body,
        "description,body,task description,content,details,notes,note,beschreibung,descripción,descrição",
    ),
    (
        Field::Section,
        "design,acceptance criteria,test strategy,technical details,remaining,environment,references,documentation,external ref",
    ),
    (Field::Url, "html url,url,link"),
    (Field::Status, "status,state,task status,stage,statut,estado"),
    (Field::StatusCategory, "status category"),
    (Field::Resolution, "resolution,state reason"),
    (
        Field::Done,
        "finished at,closed at,completed at,resolved,completed,closed,date completed,completed date,completed on,completion date,closed date,resolution date,resolved date,finished,done,complete,is done,erledigt",
    ),
    (Field::Cancelled, "canceled,cancelled,canceled at,cancelled at"),
    (Field::Archived, "archived,archived at"),
    (Field::Deleted, "deleted at,deleted,trashed"),
    (
        Field::Priority,
        "priority,prio,pri,urgency,importance,severity,priorität,priorité,prioridad,prioridade",
    ),
    (Field::Labels, "labels,label,tags,tag,category,categories,components,component"),
    (Field::Kind, "issue type,type,section"),
    (Field::Group, "project,milestone,sprint"),
    (Field::Assignee, "assignee,assignees,assigned to,assigned,owner,responsible,who"),
    (Field::Author, "created by,reporter,creator,author,user"),
    (
        Field::Parent,
        "parent key,parent,parent id,parent issue,parent task,parent task id,custom field (epic link),epic link",
    ),
    (Field::DependsOn, "depends on,dependencies,dependency,blocked by,predecessors,predecessor"),
    (Field::Blocks, "blocks,blocking,successors"),
    (Field::Related, "related,related to,relates to,duplicate of"),
    (
        Field::Due,
        "due,due date,due at,due on,due by,date due,deadline,target date,end date,fällig,fälligkeit,échéance",
    ),
    (Field::NotBefore, "not before,defer until,deferred until,earliest start"),
    (Field::Paths, "paths"),
    (Field::Question, "open question"),
    (Field::InReview, "in review"),
    (Field::Parked, "parked"),
    (Field::Repeat, "repeat,recurrence"),
    (
        Field::Created,
        "created,created at,created date,created on,date created,creation date,created time",
    ),
    (
        Field::Updated,
        "updated,updated at,updated date,updated on,last updated,last modified,modified",
    ),
    (Field::Requirements, "requirements,functional requirements,technical requirements"),
    (Field::Checklist, "checklist,implementation tasks"),
    (Field::Comments, "comments,comment"),
    (Field::Summary, "done summary,close reason,final summary"),
];

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meaning {
    pub(super) field: Field,
    pub(super) rank: u32,
    pub(super) name: &'static str,
}

impl From<Field> for Meaning {
    fn from(field: Field) -> Self {
        Self { field, rank: 0, name: "" }
    }
}

static MEANINGS: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let names = NAMES.iter().flat_map(|(field, names)| names.split(',').map(|name| (*field, name)));
    let named = names.zip(1..);
    named.map(|((field, name), rank)| (keyword(name), Meaning { field, rank, name })).collect()
});

/// The usual names, and those that the user gave.
#[derive(Debug)]
pub(super) struct Names {
    pub(super) chosen: Vec<(String, Option<Meaning>)>,
}

impl Names {
    pub(super) fn new(columns: &[(String, String)]) -> Result<Self> {
        let choice = |(field, column): &(String, String)| match MEANINGS.get(&keyword(field)) {
            Some(meaning) => Ok((keyword(column), Some(Meaning { rank: 0, ..*meaning }))),
            None if keyword(field) == "ignore" => Ok((keyword(column), None)),
            None => Err(refusal(format!("{} is not a field", quoted(field))).with_hint(
                "Use id, title, body, status, done, priority, labels, assignee, parent, \
                 depends_on, due, not_before, paths, created or ignore",
            )),
        };
        Ok(Self { chosen: columns.iter().map(choice).collect::<Result<_>>()? })
    }

    /// Whether the user said what a column is.
    pub(super) fn is_chosen(&self, name: &str) -> bool {
        self.chosen.iter().any(|(column, _)| *column == keyword(name))
    }

    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        let word = keyword(name);
        if let Some((_, meaning)) = self.chosen.iter().find(|(column, _)| *column == word) {
            return *meaning;
        }
        // A spreadsheet or a data frame may add a remark or a number: "Due (UTC)", "Labels.1".
        let bare = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let bare = bare.split(['(', '（']).next().unwrap_or(bare);
        MEANINGS
            .get(&word)
            .or_else(|| MEANINGS.get(&keyword(bare)))
            .copied()
            .or_else(|| jira_link(name))
    }
}
