//! Trello's JSON export of a board, or of one card.

use std::collections::HashMap;

use dayshift_api::Result;
use serde_json::Value;

use super::{Object, entries};
use crate::read::draft::{Draft, DraftComment, Drafts, check_inherited, named, text};
use crate::read::field::Field;
use crate::read::waits;
use crate::read::words::{self, Stage};

/// More names than an assignee has room for.
const MAX_MEMBERS: usize = 50;

pub(super) fn is_like(root: &Object) -> bool {
    let has_list = |key: &str| root.get(key).is_some_and(Value::is_array);
    let is_card = root.contains_key("idList") && has_list("actions") && has_list("checklists");
    (has_list("cards") && has_list("lists")) || is_card
}

pub(super) fn read(root: Object, drafts: &mut Drafts) -> Result<()> {
    let root = Value::Object(root);
    let mut board = Board::new(&root)?;
    let cards = root.get("cards").map_or(std::slice::from_ref(&root), entries);
    for (card, number) in cards.iter().zip(1..) {
        let mut draft = Draft::at(format!("card {number}"));
        if card["cardRole"] == "separator" {
            drafts.report.leave_out("Separators", &draft.location);
            continue;
        }
        add_fields(card, &mut draft);
        board.add_place(card, &mut draft);
        board.add_parts(card, &mut draft);
        if card["badges"]["comments"].as_u64().is_some_and(|all| all > draft.comments.len() as u64)
        {
            let reason = "Older comments, which Trello does not export";
            drafts.report.leave_out(reason, &draft.location);
        }
        for key in ["customFieldItems", "recurrenceRule"] {
            if card[key].is_object() || !entries(&card[key]).is_empty() {
                drafts.report.unused(key);
            }
        }
        drafts.push(draft)?;
    }
    Ok(())
}

/// What cards refer to, by its id, and what refers to them, by theirs.
#[derive(Default)]
struct Board<'a> {
    /// Each list's name, and whether it is archived.
    lists: HashMap<&'a str, (String, bool)>,
    members: HashMap<&'a str, String>,
    checklists: HashMap<&'a str, Vec<&'a Value>>,
    comments: HashMap<&'a str, Vec<&'a Value>>,
}

impl<'a> Board<'a> {
    fn new(root: &'a Value) -> Result<Self> {
        let mut board = Self::default();
        for list in entries(&root["lists"]) {
            let name = text(&list["name"]);
            check_inherited(&name)?;
            board.lists.insert(id(&list["id"]), (name, list["closed"] == true));
        }
        for member in entries(&root["members"]) {
            let name = person(member);
            check_inherited(&name)?;
            board.members.insert(id(&member["id"]), name);
        }
        for checklist in in_order(&root["checklists"]) {
            board.checklists.entry(id(&checklist["idCard"])).or_default().push(checklist);
        }
        // The newest action comes first.
        let actions = entries(&root["actions"]).iter().rev();
        for comment in actions.filter(|action| action["type"] == "commentCard") {
            board.comments.entry(id(&comment["data"]["card"]["id"])).or_default().push(comment);
        }
        Ok(board)
    }

    /// A card's list is its status, if its name is one.
    fn add_place(&self, card: &Value, draft: &mut Draft) {
        let list = self.lists.get(id(&card["idList"]));
        let (name, is_archived) = list.cloned().unwrap_or_default();
        draft.add(Field::Archived, is_archived || card["closed"] == true);
        if card["dueComplete"] == true && words::stage(&name) != Some(Stage::Cancelled) {
            draft.stage = Some(Stage::Done);
        }
        if waits::is_unknown(&name) {
            draft.add(Field::Labels, vec![format!("list:{name}")]);
            draft.add(Field::Status, words::finishing_word(&name));
        } else {
            draft.add(Field::Status, name);
        }
    }

    fn add_parts(&mut self, card: &Value, draft: &mut Draft) {
        let members = entries(&card["idMembers"]).iter().filter_map(|it| self.members.get(id(it)));
        draft.add(Field::Assignee, members.take(MAX_MEMBERS).cloned().collect::<Vec<_>>());
        for checklist in self.checklists.remove(id(&card["id"])).unwrap_or_default() {
            let steps = in_order(&checklist["checkItems"]).into_iter().cloned();
            draft.add(Field::Checklist, steps.collect::<Vec<_>>());
        }
        for comment in self.comments.remove(id(&card["id"])).unwrap_or_default() {
            draft.comments.push(DraftComment {
                at: text(&comment["date"]),
                author: person(&comment["memberCreator"]),
                text: text(&comment["data"]["text"]),
            });
        }
    }
}

fn add_fields(card: &Value, draft: &mut Draft) {
    for (field, key) in [
        (Field::Id, "id"),
        (Field::Title, "name"),
        (Field::Body, "desc"),
        (Field::Url, "shortUrl"),
        (Field::Due, "due"),
        (Field::NotBefore, "start"),
        (Field::Updated, "dateLastActivity"),
        (Field::Done, "dateCompleted"),
    ] {
        draft.add(field, text(&card[key]));
    }
    let labels = entries(&card["labels"]).iter().map(|label| named(label, &["name", "color"]));
    draft.add(Field::Labels, labels.collect::<Vec<_>>());
    let line = |file: &Value| format!("- {}", text(&file["url"]));
    let attachments: Vec<String> = entries(&card["attachments"]).iter().map(line).collect();
    if !attachments.is_empty() {
        draft.add(Field::Appendix, format!("## Attachments\n\n{}", attachments.join("\n")));
    }
    if card["isTemplate"] == true {
        draft.park("It is a template in Trello");
    }
}

fn id(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn person(member: &Value) -> String {
    named(member, &["fullName", "username"])
}

/// A list's entries as the board shows them.
fn in_order(list: &Value) -> Vec<&Value> {
    let position = |entry: &Value| entry["pos"].as_f64().unwrap_or_default();
    let mut list: Vec<&Value> = entries(list).iter().collect();
    list.sort_by(|one, other| position(one).total_cmp(&position(other)));
    list
}
