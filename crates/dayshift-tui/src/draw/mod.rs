//! From the state to cells: the tabs on top, the status line and the keys below, and the rest between.

mod canvas;
mod detail;
mod dialog;
mod lists;
mod markdown;
mod table;
mod text;
mod time;

use dayshift_views::{Content, Tab, Tone};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Modifier, Style};

use self::canvas::{Canvas, below, beyond, left, row, top};
use self::text::{
    BOLD, DIM, FOCUS, Line, dim, dotted, fit, plain, span, style_of, toned, width, wrap,
};
use crate::app::mouse::{Drawn, Hit};
use crate::app::{App, explain};

/// From this many columns, a list and its detail stand side by side.
const WIDE: u16 = 120;
const SMALLEST: (u16, u16) = (30, 8);
const MAX_STATUS_LINES: usize = 3;

pub(crate) fn draw(frame: &mut Frame, app: &mut App) {
    let area = frame.area();
    let mut canvas = Canvas {
        buffer: frame.buffer_mut(),
        now: app.now,
        drawn: Drawn::default(),
        cursor: None,
        offsets: app.position.offsets,
        scroll: app.position.scroll,
    };
    if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
        canvas.notice(area, &[vec![plain("The window is too small")]]);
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
    let Canvas { drawn, cursor, offsets, scroll, .. } = canvas;
    app.drawn = drawn;
    app.position.offsets = offsets;
    app.position.scroll = scroll;
    app.position.reveals_target = false;
    cursor.into_iter().for_each(|cursor| frame.set_cursor_position(cursor));
}

fn header(canvas: &mut Canvas, app: &App, area: Rect) {
    let mut rest = beyond(area, 1);
    for (tab, number) in Tab::ALL.into_iter().zip(1..) {
        let is_shown = tab == app.tab();
        let mut line = vec![dim(format!("{number}"))];
        if is_shown {
            line.extend([plain(" "), span(tab.title(), FOCUS.add_modifier(Modifier::UNDERLINED))]);
        } else if area.width >= 70 {
            line.push(plain(format!(" {}", tab.title())));
        }
        let used = canvas.put(rest, line);
        canvas.hit(used, Hit::Key(number.to_string()));
        rest = beyond(rest, usize::from(used.width) + 2);
    }
    let rest = left(rest, usize::from(rest.width).saturating_sub(1));
    let key = &app.session.place().workspace;
    let folder = key.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(key);
    let mut line = vec![span(app.session.scope().map_or(folder, |it| &it.workspace.name), BOLD)];
    if width(&line) + 7 <= usize::from(rest.width) {
        line.push(dim(" Ctrl+W"));
    }
    let used = canvas.put_right(rest, line);
    canvas.hit(used, Hit::Key("Ctrl+W".to_owned()));
}

fn content(canvas: &mut Canvas, app: &App, area: Rect) {
    let Some(screen) = app.session.screen() else {
        let inside = canvas.frame(area, app.tab().title(), Line::new(), true);
        let lines = match app.session.failure() {
            None => vec![vec![dim("Loading…")]],
            Some(error) => vec![
                vec![span(&error.message, style_of(Tone::Bad))],
                error.hint.iter().map(plain).collect(),
                vec![],
                vec![dim(
                    "Director keeps trying. Ctrl+R tries now, and Ctrl+W switches workspace.",
                )],
            ],
        };
        return canvas.notice(inside, &lines);
    };
    let scope = &screen.scope;
    match &screen.content {
        Content::Overview(overview) => lists::overview(canvas, app, scope, overview, area),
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
    let columns = usize::from(area.width);
    let height = usize::from(area.height);
    let is_triage = app.tab() == Tab::Triage;
    let nothing = top(area, 0);
    let (for_list, for_detail) = match () {
        () if rows == 0 && !app.position.reading => (area, nothing),
        () if area.width >= WIDE => {
            (left(area, columns * 58 / 100), beyond(area, columns * 58 / 100))
        }
        () if app.position.reading => (nothing, area),
        () if height < if is_triage { 34 } else { 18 } => (area, nothing),
        () => {
            let rows = height * if is_triage { 68 } else { 62 } / 100;
            (top(area, rows), below(area, rows))
        }
    };
    if !for_list.is_empty() {
        list(canvas, for_list);
    }
    if !for_detail.is_empty() {
        detail::draw(canvas, app, for_detail);
    }
}

/// The last row of `area`. A long message takes the rows above it too.
fn status(canvas: &mut Canvas, app: &App, area: Rect) {
    let bottom = |rows| below(area, usize::from(area.height).saturating_sub(rows));
    let line = bottom(1).inner(Margin::new(1, 0));
    let visit = &app.visit;
    let failure = app.session.failure().filter(|_| app.session.screen().is_some());
    let failure = failure.map(|error| span(explain(error), style_of(Tone::Bad)));
    let message = visit.message.as_ref().map(|(message, _)| toned(message)).or(failure);
    let standing = standing(app, area.width >= 100);
    let room = usize::from(line.width).saturating_sub(width(&standing) + 2);
    if let Some(message) = message.as_ref().filter(|it| it.width() > room && visit.search.is_none())
    {
        let lines = wrap(std::slice::from_ref(message), line.width.into());
        let area = bottom(lines.len().min(MAX_STATUS_LINES));
        ratatui::widgets::Widget::render(ratatui::widgets::Clear, area, canvas.buffer);
        return canvas.lines(area.inner(Margin::new(1, 0)), lines);
    }
    canvas.put_right(line, standing);
    let line = left(line, room);
    if let Some(search) = &visit.search {
        let used = canvas.put(line, vec![span("/ ", FOCUS)]);
        canvas.input(beyond(line, used.width.into()), search, "words to find", true);
    } else if let Some(message) = message {
        canvas.put(line, vec![message]);
    } else if app.unanswered > 0 {
        canvas.put(line, vec![dim("Saving…")]);
    } else if !visit.ticks.ids().is_empty() && app.tab() == Tab::Triage {
        canvas.put(line, vec![span(format!("{} ticked", visit.ticks.summary()), BOLD)]);
    } else if let Some(notice) = &visit.notice {
        canvas.put(line, dotted([span(&notice.text, style_of(notice.tone)), dim(&notice.title)]));
    }
}

/// Who is looking, through which server, and whether events arrive.
fn standing(app: &App, is_wide: bool) -> Line {
    let mut parts = Vec::new();
    let identity = app.session.scope().map(|scope| &scope.identity);
    if let Some((url, _)) = app.options.server.as_ref().filter(|_| is_wide) {
        parts.extend(identity.into_iter().flat_map(|it| fit(vec![dim(&it.name)], 20)));
        parts.extend(fit(
            vec![dim(url.rsplit("://").next().unwrap_or(url).trim_end_matches('/'))],
            28,
        ));
    }
    let role = identity.and_then(|identity| identity.role);
    let is_telling = |role: &_| app.options.server.is_some() || *role == dayshift_api::Role::Viewer;
    parts.extend(role.filter(is_telling).map(|role| dim(role.to_string())));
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
    let entry = |key, word| vec![span(key_cap(key), BOLD), span(format!(" {word}"), DIM)];
    if !app.is_modal() {
        let used = canvas.put_right(rest, entry("?", "keys"));
        canvas.hit(used, Hit::Key("?".to_owned()));
        rest.width -= used.width + 2;
    }
    let mut shown = Vec::new();
    for binding in app.bindings().into_iter().filter(|it| it.applies && !it.word.is_empty()) {
        let key = binding.keys.split(' ').next().unwrap_or_default();
        let line = entry(key, binding.word);
        if !shown.contains(&key) && width(&line) <= usize::from(rest.width) {
            let used = canvas.put(rest, line);
            canvas.hit(used, Hit::Key(key.to_owned()));
            rest = beyond(rest, usize::from(used.width) + 2);
        }
        shown.push(key);
    }
}
