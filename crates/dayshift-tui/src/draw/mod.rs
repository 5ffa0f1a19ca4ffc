//! From the state to cells: the tabs on top, the status line and the keys below, and the rest between.

mod canvas;
mod crew;
mod detail;
mod dialog;
mod diff;
mod form;
mod inbox;
mod lists;
mod markdown;
mod menu;
mod table;
mod text;
mod time;
mod wrap;

use dayshift_views::{Content, Tab, Tone, label, wording};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect, Size};
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::{Clear, Widget};

use self::canvas::{Canvas, below, left, right_of, row, top};
use self::text::{
    BOLD, Cells, DIM, FOCUS, Line, dim, dotted, plain, span, style_of, toned, truncate,
};
use self::wrap::wrap;
use crate::app::mouse::{Hit, LastFrame};
use crate::app::{App, explain};

/// From this many columns, a list and its detail stand side by side.
const WIDE: u16 = 120;
const MIN_SIZE: Size = Size::new(30, 8);
const MAX_STATUS_LINES: usize = 3;

pub(crate) fn draw(frame: &mut Frame, app: &mut App) {
    let area = frame.area();
    let mut canvas = Canvas {
        buffer: frame.buffer_mut(),
        now: app.now,
        last_frame: LastFrame::default(),
        cursor: None,
        offsets: app.position.offsets,
        scroll: app.position.scroll,
    };
    if area.width < MIN_SIZE.width || area.height < MIN_SIZE.height {
        canvas.notice(area, plain("The window is too small"));
    } else {
        let last = usize::from(area.height) - 1;
        let rest = below(top(area, last), 1);
        let body = top(rest, usize::from(rest.height) - 1);
        header(&mut canvas, app, row(area, 0));
        content(&mut canvas, app, body);
        status(&mut canvas, app, rest);
        dialog::draw(&mut canvas, app, body);
        footer(&mut canvas, app, row(area, last));
    }
    if !app.options.colour {
        canvas.buffer.set_style(area, Style::new().fg(Color::Reset));
    }
    let Canvas { last_frame, cursor, offsets, scroll, .. } = canvas;
    app.last_frame = last_frame;
    app.position.offsets = offsets;
    app.position.scroll = scroll;
    app.position.reveals_target = false;
    if let Some(cursor) = cursor {
        frame.set_cursor_position(cursor);
    }
}

fn header(canvas: &mut Canvas, app: &App, area: Rect) {
    let mut rest = right_of(area, 1);
    for (tab, number) in Tab::ALL.into_iter().zip(0..) {
        let is_shown = tab == app.tab();
        let mut line = Line::from(dim(number.to_string()));
        if is_shown {
            line.extend([plain(" "), span(tab.title(), FOCUS.add_modifier(Modifier::UNDERLINED))]);
        } else if area.width >= 80 {
            // All the titles, and the workspace's name, need more than 80 columns.
            let is_cut = tab == Tab::Requirements && area.width < 100;
            line += plain(format!(" {}", if is_cut { "Reqs" } else { tab.title() }));
        }
        let waiting = app.navigator.scope().map_or(0, |scope| scope.inbox);
        if tab == Tab::Inbox && waiting > 0 {
            line += span(format!(" ({})", label::number(waiting)), style_of(Tone::Bad).patch(BOLD));
        }
        let used = canvas.put(rest, line);
        canvas.hit(used, Hit::Key(number.to_string()));
        rest = right_of(rest, usize::from(used.width) + 2);
    }
    let rest = left(rest, usize::from(rest.width).saturating_sub(1));
    let key = &app.navigator.location().workspace;
    let folder = key.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(key);
    let name = app.navigator.scope().map_or(folder, |scope| &scope.workspace.name);
    let mut line = Line::from(span(name, BOLD));
    if line.cells() + 7 <= usize::from(rest.width) {
        line += dim(" Ctrl+W");
    }
    let used = canvas.put_right(rest, line);
    canvas.hit(used, Hit::Key("Ctrl+W".to_owned()));
}

fn content(canvas: &mut Canvas, app: &App, area: Rect) {
    let Some(screen) = app.navigator.screen() else {
        let inside = canvas.frame(area, app.tab().title(), Line::default(), true);
        let Some(error) = app.navigator.failure() else {
            return canvas.notice(inside, dim("Loading…"));
        };
        let advice = "Director keeps trying. Ctrl+R tries now, and Ctrl+W switches workspace.";
        let lines: Vec<Line> = vec![
            span(wording::text(&error.message), style_of(Tone::Bad)).into(),
            error.hint.iter().map(|hint| plain(wording::text(hint))).collect(),
            Line::default(),
            dim(advice).into(),
        ];
        return canvas.notice(inside, lines);
    };
    let scope = &screen.scope;
    match &screen.content {
        Content::Overview(overview) => lists::overview(canvas, app, scope, overview, area),
        Content::Inbox(all) => beside_detail(canvas, app, area, all.list.rows.len(), |it, area| {
            inbox::list(it, app, all, area);
        }),
        Content::Crew(all) => {
            let rows = crate::app::crew::panes(all).map(<[_]>::len).iter().sum();
            beside_detail(canvas, app, area, rows, |it, area| crew::lists(it, app, all, area));
        }
        Content::Time => time::draw(canvas, app, area),
        Content::Todos(todos) => {
            beside_detail(canvas, app, area, todos.list.rows.len(), |it, area| {
                lists::todos(it, app, scope, todos, area);
            })
        }
        Content::Requirements(all) => {
            beside_detail(canvas, app, area, all.list.rows.len(), |it, area| {
                lists::requirements(it, app, all, area);
            })
        }
        Content::Triage(triage) => {
            let rows = triage.sections.iter().map(|section| section.list.rows.len()).sum();
            beside_detail(canvas, app, area, rows, |it, area| lists::triage(it, app, triage, area));
        }
    }
}

/// Shares `area` between a list of so many `rows` and the detail.
fn beside_detail(
    canvas: &mut Canvas,
    app: &App,
    area: Rect,
    rows: usize,
    list: impl FnOnce(&mut Canvas, Rect),
) {
    let (for_list, for_detail) = split_for_detail(app, area, rows);
    if !for_list.is_empty() {
        list(canvas, for_list);
    }
    if !for_detail.is_empty() {
        detail::draw(canvas, app, for_detail);
    }
}

/// The list's part of `area` and the detail's. Either can be empty.
fn split_for_detail(app: &App, area: Rect, rows: usize) -> (Rect, Rect) {
    let nothing = top(area, 0);
    if rows == 0 && !app.position.reading {
        return (area, nothing);
    }
    if area.width >= WIDE {
        // A diff needs the room more than the inbox's list does.
        let percent = if app.tab() == Tab::Inbox { 40 } else { 58 };
        let columns = usize::from(area.width) * percent / 100;
        return (left(area, columns), right_of(area, columns));
    }
    if app.position.reading {
        return (nothing, area);
    }
    // Triage and the crew stack three lists, so they need more of the height.
    let is_stacked = matches!(app.tab(), Tab::Triage | Tab::Crew);
    let min_height = if is_stacked { 34 } else { 18 };
    if area.height < min_height {
        return (area, nothing);
    }
    let percent = match app.tab() {
        Tab::Inbox => 35,
        Tab::Triage => 68,
        _ => 62,
    };
    let height = usize::from(area.height) * percent / 100;
    (top(area, height), below(area, height))
}

/// The last row of `area`. A long message takes the rows above it too.
fn status(canvas: &mut Canvas, app: &App, area: Rect) {
    let bottom = |rows| below(area, usize::from(area.height).saturating_sub(rows));
    let line = bottom(1).inner(Margin::new(1, 0));
    let visit = &app.visit;
    let failure = app.navigator.failure().filter(|_| app.navigator.screen().is_some());
    let failure = failure.map(|error| span(explain(error), style_of(Tone::Bad)));
    let message = visit.message.as_ref().map(|(message, _)| toned(message)).or(failure);
    let session_summary = session_summary(app, area.width >= 100);
    let room = usize::from(line.width).saturating_sub(session_summary.cells() + 2);
    if let Some(message) = &message
        && message.cells() > room
        && visit.search.is_none()
    {
        let lines = wrap(message.clone(), line.width.into());
        let area = bottom(lines.len().min(MAX_STATUS_LINES));
        Clear.render(area, canvas.buffer);
        return canvas.lines(area.inner(Margin::new(1, 0)), lines);
    }
    canvas.put_right(line, session_summary);
    let line = left(line, room);
    if let Some(search) = &visit.search {
        let used = canvas.put(line, span("/ ", FOCUS));
        canvas.input(right_of(line, used.width.into()), search, "words to find", true);
    } else if let Some(message) = message {
        canvas.put(line, message);
    } else if app.unanswered > 0 {
        canvas.put(line, dim("Saving…"));
    } else if let Some(ticked) = app.ticks_in_words() {
        canvas.put(line, span(format!("{ticked} ticked"), BOLD));
    } else if let Some(notice) = &visit.notice {
        canvas.put(line, dotted([span(&notice.text, style_of(notice.tone)), dim(&notice.title)]));
    }
}

/// Who is looking, through which server, and whether events arrive.
fn session_summary(app: &App, is_wide: bool) -> Line {
    let mut parts = Vec::new();
    let identity = app.navigator.scope().map(|scope| &scope.identity);
    if is_wide && let Some((url, _)) = &app.options.server {
        if let Some(identity) = identity {
            parts.extend(truncate(dim(&identity.name), 20));
        }
        let host = url.rsplit("://").next().unwrap_or(url).trim_end_matches('/');
        parts.extend(truncate(dim(host), 28));
    }
    if let Some(role) = identity.and_then(|identity| identity.role)
        && (app.options.server.is_some() || role == dayshift_api::Role::Viewer)
    {
        parts.push(dim(role.to_string()));
    }
    parts.push(match app.visit.connection.as_ref().map(|it| it.label()) {
        Some(label) => span(format!("● {}", label.text), style_of(label.tone)),
        None => dim("○ connecting"),
    });
    dotted(parts)
}

/// A key's name as it is shown.
fn key_cap(name: &str) -> &str {
    match name {
        "Up" => "↑",
        "Down" => "↓",
        "Left" => "←",
        "Right" => "→",
        "PageUp" => "PgUp",
        "PageDown" => "PgDn",
        other => other,
    }
}

/// As many as fit of the keys that apply now.
fn footer(canvas: &mut Canvas, app: &App, area: Rect) {
    let mut rest = area.inner(Margin::new(1, 0));
    let entry = |key, word| span(key_cap(key), BOLD) + span(format!(" {word}"), DIM);
    if !app.is_modal() {
        for (key, word) in [("?", "keys"), (":", "more")] {
            let used = canvas.put_right(rest, entry(key, word));
            canvas.hit(used, Hit::Key(key.to_owned()));
            rest.width -= used.width + 2;
        }
    }
    let mut shown = Vec::new();
    for binding in app.bindings().into_iter().filter(|it| it.applies && !it.word.is_empty()) {
        let key = binding.keys.split(' ').next().unwrap_or_default();
        let line = entry(key, binding.word);
        if !shown.contains(&key) && line.cells() <= usize::from(rest.width) {
            let used = canvas.put(rest, line);
            canvas.hit(used, Hit::Key(key.to_owned()));
            rest = right_of(rest, usize::from(used.width) + 2);
        }
        shown.push(key);
    }
}
