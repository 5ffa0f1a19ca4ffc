//! Trello's JSON export of a board, or of one card.

use std::collections::HashMap;

use dayshift_api::Result;
use dayshift_api::work::Step;
use serde_json::Value;

use super::stream::{Detail, List, Part, Stream};
use super::{Object, entries, take, whole};
use crate::read::budget::{Budget, weight};
use crate::read::draft::{
    Draft, DraftComment, Drafts, check_inherited, named, steps, steps_weight, text,
};
use crate::read::field::Field;
use crate::read::waits;
use crate::read::words::{self, Stage};

/// More names than an assignee has room for.
const MAX_MEMBERS: usize = 50;
/// The memory of an entry in one of the board's tables.
const ENTRY: usize = 200;

pub(super) fn is_like(root: &Object) -> bool {
    let has_list = |key: &str| root.get(key).is_some_and(Value::is_array);
    let is_card = root.contains_key("idList") && has_list("actions") && has_list("checklists");
    (has_list("cards") && has_list("lists")) || is_card
}

pub(super) fn read(
    mut root: Object,
    detail: Detail,
    stream: &Stream,
    drafts: &mut Drafts,
) -> Result<()> {
    let mut board = Board { budget: drafts.budget.part(), ..Board::default() };
    let is_card = !root.contains_key("cards");
    let mut each = |key: &str, visit: &mut dyn FnMut(&Value) -> Result<()>| -> Result<()> {
        let mut list = List::new(Some(take(&mut root, key)).filter(Value::is_array).into(), detail);
        while let Some(part) = stream.next_keeping_text(&mut list)? {
            visit(&whole(part, key)?)?;
        }
        Ok(())
    };
    each("lists", &mut |list| board.note_list(list))?;
    each("members", &mut |member| board.note_member(member))?;
    each("checklists", &mut |checklist| board.note_checklist(checklist))?;
    each("actions", &mut |action| board.note_action(action))?;
    if is_card {
        let card = whole(Part { value: root.into(), detail }, "card 1")?;
        return board.read_card(&card, 1, drafts);
    }
    let mut number = 0;
    each("cards", &mut |card| {
        number += 1;
        board.read_card(card, number, drafts)
    })
}

/// What cards refer to, by its id, and what refers to them, by theirs.
#[derive(Default)]
struct Board {
    budget: Budget,
    /// Each list's name, and whether it is archived.
    lists: HashMap<String, (String, bool)>,
    members: HashMap<String, String>,
    /// Each checklist's position, and its steps.
    checklists: HashMap<String, Vec<(f64, Vec<Step>)>>,
    /// The newest comes first.
    comments: HashMap<String, Vec<DraftComment>>,
}

impl Board {
    /// The key under which to keep something that takes `size` bytes.
    fn key(&mut self, value: &Value, size: usize) -> Result<String> {
        self.budget.spend(ENTRY + weight(id(value)) + size)?;
        Ok(id(value).to_owned())
    }

    fn note_list(&mut self, list: &Value) -> Result<()> {
        let name = text(&list["name"]);
        check_inherited(&name)?;
        let key = self.key(&list["id"], name.len())?;
        self.lists.insert(key, (name, list["closed"] == true));
        Ok(())
    }

    fn note_member(&mut self, member: &Value) -> Result<()> {
        let name = person(member);
        check_inherited(&name)?;
        let key = self.key(&member["id"], name.len())?;
        self.members.insert(key, name);
        Ok(())
    }

    fn note_checklist(&mut self, checklist: &Value) -> Result<()> {
        let mut items = Vec::from_iter(entries(&checklist["checkItems"]));
        items.sort_by(|one, other| position(one).total_cmp(&position(other)));
        let steps = Vec::from_iter(items.into_iter().flat_map(steps));
        let key = self.key(&checklist["idCard"], steps_weight(&steps))?;
        self.checklists.entry(key).or_default().push((position(checklist), steps));
        Ok(())
    }

    fn note_action(&mut self, action: &Value) -> Result<()> {
        if action["type"] == "commentCard" {
            let comment = DraftComment {
                at: text(&action["date"]),
                author: person(&action["memberCreator"]),
                text: text(&action["data"]["text"]),
            };
            let key = self.key(&action["data"]["card"]["id"], comment.weight())?;
            self.comments.entry(key).or_default().push(comment);
        }
        Ok(())
    }

    fn read_card(&mut self, card: &Value, number: usize, drafts: &mut Drafts) -> Result<()> {
        let mut draft = Draft::at(format!("card {number}"));
        if card["cardRole"] == "separator" {
            drafts.report.leave_out("Separators", &draft.location);
            return Ok(());
        }
        add_fields(card, &mut draft);
        self.add_place(card, &mut draft);
        self.add_parts(card, &mut draft);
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
        drafts.push(draft)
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
        let mut checklists = self.checklists.remove(id(&card["id"])).unwrap_or_default();
        checklists.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        draft.steps.extend(checklists.into_iter().flat_map(|(_, steps)| steps));
        draft.comments = self.comments.remove(id(&card["id"])).unwrap_or_default();
        draft.comments.reverse();
        // The draft pays for these from now on.
        let comments: usize = draft.comments.iter().map(DraftComment::weight).sum();
        self.budget.refund(comments + steps_weight(&draft.steps));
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

/// Where the board shows an entry among the others.
fn position(entry: &Value) -> f64 {
    entry["pos"].as_f64().unwrap_or_default()
}
