//! TODOs in columns. A card's menu has the moves that are allowed, and dragging works those.

use dayshift_views::label;
use dayshift_views::todo::{Board, Column, TodoSummary};
use maud::{Markup, html};

use super::todos;
use crate::context::Context;
use crate::forms::todo::{SEEN, TodoVerb};
use crate::icons::icon;
use crate::parts::{self, capitalised, counted_heading, hidden};
use crate::verb::Verb;

pub(super) fn of(ctx: &Context<'_>, board: &Board) -> Markup {
    html! {
        form #board method="post" action=(ctx.here.without_forms()) {
            (TodoVerb::MoveCard.field()) (hidden(SEEN, &ctx.scope.cursor))
            div.board tabindex="0" role="group" aria-label="Board" {
                @for it in &board.columns { (column(ctx, it)) }
            }
        }
    }
}

fn column(ctx: &Context<'_>, Column { kind, cards, .. }: &Column) -> Markup {
    let name = kind.name();
    html! {
        section id={ "column-" (name) } data-column=(name) {
            (counted_heading(&capitalised(kind.title()), cards.total))
            @if cards.rows.is_empty() { (parts::nothing(&format!("Nothing is {}.", kind.title()))) }
            ul.cards { @for card in &cards.rows {
                @let link = todos::link(ctx, card, &ctx.selecting(&card.id));
                (todos::item(name, card, html! { (link) (moves(card)) }))
            } }
            @if cards.next.is_some() {
                p.more { a href=(ctx.here.without_forms().at("/todos").with("only", name)) {
                    "All " (label::number(cards.total)) " in the list"
                } }
            }
        }
    }
}

fn moves(card: &TodoSummary) -> Markup {
    let moves = Board::moves(card);
    html! { @if !moves.is_empty() {
        details.menu {
            summary.button.bare.grip aria-label={ "Move " (card.id) }
                title="Drag to another column, or press to choose one" { (icon("grip")) }
            div.panel { @for (to, action) in moves {
                @let warning = card.warning(action);
                @if let Some(warning) = &warning { p { (warning) } }
                button.bare name="card" value={ (TodoVerb::of(action)) " " (card.id) }
                    data-to=(to.name()) data-verb=(action.title()) data-asks[warning.is_some()] {
                    (action.title()) span.quiet { "to " (capitalised(to.title())) }
                }
            } }
        }
    } }
}
