//! A meeting's day as a strip for each person, above the times on offer.

use dayshift_api::time::MeetingTimes;
use dayshift_views::time::{MeetingPlan, Slot};
use serde_json::Value;

use super::table;

pub(super) fn render(result: &Value) -> Option<String> {
    let found: MeetingTimes = serde_json::from_value(result.clone()).ok()?;
    let plan = Some(MeetingPlan::of(&found)).filter(|plan| !plan.offers.is_empty())?;
    let offers = format!("{}\n{}", plan.heading(), offers(&found.timezone, &plan));
    let mut parts = vec![strips(&plan), offers];
    parts.extend(found.more_windows.map(|more| format!("and {more} more")));
    parts.push(plan.notes.join("\n"));
    Some(parts.join("\n\n").trim_end().to_owned())
}

fn strips(plan: &MeetingPlan) -> String {
    let strip = |slots: &[Slot], marked: char, unmarked: char| -> String {
        slots.iter().map(|slot| if slot.marked { marked } else { unmarked }).collect()
    };
    let hours = plan.slots.iter().step_by(6).map(|slot| format!("{:02}    ", slot.starts.hour()));
    let mut rows = vec![vec![String::new(), hours.collect()]];
    rows.extend(plan.strips.iter().map(|it| vec![it.name.clone(), strip(&it.slots, '█', '·')]));
    rows.push(vec![String::new(), strip(&plan.slots, '▲', ' ')]);
    format!("{}\n{}", plan.caption, table(rows))
}

fn offers(timezone: &str, plan: &MeetingPlan) -> String {
    let names = plan.strips.iter().map(|strip| strip.name.clone());
    let mut rows = vec![[String::new(), timezone.to_owned()].into_iter().chain(names).collect()];
    for offer in plan.offers.iter().cloned() {
        rows.push([offer.date, offer.hours].into_iter().chain(offer.local).collect());
    }
    table(rows)
}
