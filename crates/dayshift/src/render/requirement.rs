//! Requirements as people read them.

use dayshift_api::requirement::{Imported, Requirement, RequirementRow};
use dayshift_api::work::Page;
use dayshift_api::{RequirementId, comma_separated};
use dayshift_views::terse::gaps;
use serde_json::{Value, json};

use super::fields;
use super::table::{headed, paged, table};

const MAX_IDS_SHOWN: usize = 20;

pub(super) fn one(result: &Value) -> Option<String> {
    let it: Requirement = serde_json::from_value(result.clone()).ok()?;
    let commits =
        Vec::from_iter(it.commits.iter().map(|(id, commit)| format!("{commit:.12} for {id}")));
    let facts = fields(&json!({
        "kind": it.kind,
        "scope": it.scope,
        "links": comma_separated(&it.links),
        "TODOs": comma_separated(&it.todos),
        "commits": comma_separated(&commits),
        "gaps": gaps(&it.gaps),
        "version": it.version,
        "deleted": it.deleted_at,
    }));
    let criteria = it.acceptance_criteria.iter().zip(1..).map(|(criterion, number)| {
        let evidence = criterion.evidence.iter().map(|evidence| format!("\nevidence: {evidence}"));
        let text: String = [criterion.text.clone()].into_iter().chain(evidence).collect();
        let tick = if criterion.met { 'x' } else { ' ' };
        format!("{number:>2}. [{tick}] {}", text.replace('\n', "\n        "))
    });
    let criteria = criteria.collect::<Vec<_>>().join("\n");
    let mut blocks = vec![format!("{}  {}\n{facts}", it.id, it.title), it.body, criteria];
    blocks.retain(|block| !block.is_empty());
    Some(blocks.join("\n\n"))
}

pub(super) fn list(result: &Value) -> Option<String> {
    let page: Page<RequirementRow> = serde_json::from_value(result.clone()).ok()?;
    let row = |it: &RequirementRow| {
        vec![it.id.to_string(), it.kind.to_string(), gaps(&it.gaps), it.title.clone()]
    };
    let rows = if page.items.iter().any(|it| it.body.is_some()) {
        result["items"].as_array()?.iter().map(fields).collect::<Vec<_>>().join("\n\n")
    } else {
        headed("ID KIND GAPS TITLE", page.items.iter().map(row))
    };
    Some(paged(&page, rows, "No requirements"))
}

pub(super) fn imported(result: &Value) -> Option<String> {
    let it: Imported = serde_json::from_value(result.clone()).ok()?;
    let counted = |name: &str, ids: &[RequirementId]| {
        let shown = ids.iter().take(MAX_IDS_SHOWN).map(RequirementId::as_str);
        let shown = shown.chain((ids.len() > MAX_IDS_SHOWN).then_some("…"));
        vec![name.to_owned(), ids.len().to_string(), shown.collect::<Vec<_>>().join(", ")]
    };
    let mut rows = vec![counted("created", &it.created), counted("updated", &it.updated)];
    rows.push(vec!["unchanged".to_owned(), it.unchanged.to_string()]);
    if !it.outdated.is_empty() {
        rows.push(counted("outdated", &it.outdated));
    }
    rows.push(vec!["links added".to_owned(), it.links_added.to_string()]);
    let left_out = it.left_out.iter().map(|note| format!("\nleft out: {note}"));
    Some([table(rows)].into_iter().chain(left_out).collect())
}
