//! The list of the Inbox tab.

use dayshift_views::inbox::{Inbox, InboxRow};
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::table::Column::{Kept, Spare, Title};
use super::table::{Table, when_empty};
use super::text::{ACCENT, dim, plain, span, toned};
use crate::app::App;

pub(super) fn list(canvas: &mut Canvas, app: &App, inbox: &Inbox, area: Rect) {
    let names_workspace = inbox.spans_workspaces();
    let cells = |row: &InboxRow| {
        let item = &row.item;
        vec![
            toned(&row.kind()),
            span(if names_workspace { &item.workspace } else { "" }, ACCENT),
            dim(&item.id),
            plain(&item.title),
            canvas.ago(item.since.timestamp()),
        ]
    };
    let table = Table {
        pane: 0,
        title: "Inbox",
        note: dim("all your workspaces").into(),
        total: inbox.list.total,
        columns: &[Kept(8), Kept(14), Kept(12), Title, Spare { cells: 9, rank: 0 }],
        rows: inbox.list.rows.iter().map(cells).collect(),
        has_ticks: false,
        when_empty: when_empty(Inbox::WHEN_EMPTY, None),
    };
    table.draw(canvas, app, area);
}
