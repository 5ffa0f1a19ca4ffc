//! The mouse, which acts on what the last frame put under it.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use jiff::{SignedDuration, Timestamp};
use ratatui::layout::{Position, Rect};

use super::App;
use super::crew::OutputEnd;
use super::dialog::Dialog;

/// Within this time, a second click on the same cell is part of the first.
const DOUBLE_CLICK: SignedDuration = SignedDuration::from_millis(500);

/// Where and when a key was clicked.
pub(super) struct Click(Position, Timestamp);

/// What the last frame showed.
#[derive(Default)]
pub(crate) struct LastFrame {
    /// Later ones lie on top.
    pub(crate) hits: Vec<(Rect, Hit)>,
    /// The rows of whatever has the focus.
    pub(crate) page: usize,
    /// The first line of the help or the question that is on show.
    pub(crate) dialog_scroll: usize,
    /// Whether a question has more lines than it shows.
    pub(crate) dialog_overflows: bool,
    /// Where the output of the attempt that it showed ended.
    pub(crate) output_end: Option<OutputEnd>,
    /// When a countdown or a clock on it will be wrong.
    pub(crate) outdated_at: Option<Timestamp>,
}

#[derive(Clone, Debug)]
pub(crate) enum Hit {
    /// A click is this key.
    Key(String),
    List(usize),
    Row(usize, usize),
    Tick(usize, usize),
    Detail,
    Target(usize),
    Box(usize),
    Field(usize, Option<usize>),
    /// Of the picker or a menu.
    Entry(usize),
    /// What lies beneath takes no click.
    Cover,
}

impl App {
    pub(super) fn handle_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let under = self.last_frame.hits.iter().rev().find(|(area, _)| area.contains(at));
        let Some((_, hit)) = under.cloned() else { return };
        match mouse.kind {
            // What the first click did may have put another key under the pointer.
            MouseEventKind::Down(MouseButton::Left) if self.is_second_click(at) => {}
            MouseEventKind::Down(MouseButton::Left) => {
                let acts = matches!(hit, Hit::Key(_) | Hit::Entry(_) | Hit::Target(_));
                self.last_click = acts.then_some(Click(at, self.now));
                self.click(hit);
            }
            MouseEventKind::ScrollDown => self.wheel(&hit, 1),
            MouseEventKind::ScrollUp => self.wheel(&hit, -1),
            _ => {}
        }
    }

    fn is_second_click(&self, at: Position) -> bool {
        self.last_click.as_ref().is_some_and(|Click(place, time)| {
            *place == at && time.duration_until(self.now) < DOUBLE_CLICK
        })
    }

    fn click(&mut self, hit: Hit) {
        self.position.seeks_end = false;
        // A click elsewhere ends typing in a search or a box, as Enter would.
        let is_bound = matches!(&hit, Hit::Key(name) if self.binding(name).is_some());
        if !is_bound && !self.is_covered() {
            self.visit.search = None;
            self.visit.time.typing = false;
        }
        match hit {
            Hit::Key(name) => self.press(&name),
            Hit::List(pane) if pane == self.pane() => self.position.reading = false,
            Hit::List(pane) => self.focus_pane(pane, 0),
            Hit::Row(pane, row) => {
                let is_selected = pane == self.pane() && Some(row) == self.row();
                if is_selected && !self.position.reading {
                    self.open();
                } else {
                    self.focus_pane(pane, row);
                }
            }
            Hit::Tick(pane, row) => {
                self.focus_pane(pane, row);
                self.tick();
            }
            Hit::Detail => self.position.reading = self.selected().is_some(),
            Hit::Target(index) => {
                self.position.reading = true;
                self.choose_target(index);
                self.use_target();
            }
            Hit::Box(index) => self.type_in_box(index),
            Hit::Field(index, choice) => {
                if let Some(Dialog::Form(form)) = self.visit.dialogs.last_mut() {
                    form.point_at(index, choice);
                }
            }
            Hit::Entry(index) if self.visit.picking.is_none() => {
                if let Some(Dialog::Menu(menu)) = self.visit.dialogs.last_mut() {
                    menu.highlighted = index;
                    self.choose();
                }
            }
            Hit::Entry(index) => {
                let picker =
                    self.visit.picking.as_ref().and_then(|it| it.picker.as_ref()?.as_ref().ok());
                let highlighted = picker.map_or(0, |picker| picker.highlighted());
                self.step_in_picker(index as isize - highlighted as isize);
                self.pick();
            }
            Hit::Cover => {}
        }
    }

    /// Whether a dialog lies over the tab.
    pub(crate) fn is_covered(&self) -> bool {
        let visit = &self.visit;
        !visit.dialogs.is_empty() || visit.picking.is_some() || self.signing_in.code().is_some()
    }

    fn wheel(&mut self, hit: &Hit, by: isize) {
        self.position.seeks_end = false;
        match *hit {
            _ if self.is_covered() => self.press(if by > 0 { "Down" } else { "Up" }),
            Hit::Detail | Hit::Target(_) => {
                self.position.scroll = self.position.scroll.saturating_add_signed(3 * by);
            }
            Hit::List(pane) | Hit::Row(pane, _) | Hit::Tick(pane, _) => {
                if pane == self.pane() {
                    self.step_in_list(by, false);
                } else {
                    self.focus_pane(pane, 0);
                }
            }
            _ => {}
        }
    }
}
