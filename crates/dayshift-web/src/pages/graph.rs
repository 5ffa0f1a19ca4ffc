//! Dependencies as a picture, in which each TODO is a link.

use dayshift_views::todo::{DependencyGraph, Node};
use maud::{Markup, html};

use crate::context::Context;
use crate::parts::tone;

const WIDTH: usize = 232;
const HEIGHT: usize = 54;
const GAP: (usize, usize) = (56, 18);
const TITLE_LETTERS: usize = 31;

fn corner(node: &Node) -> (usize, usize) {
    (2 + node.column * (WIDTH + GAP.0), 2 + node.row * (HEIGHT + GAP.1))
}

pub(super) fn of(ctx: &Context<'_>, graph: &DependencyGraph) -> Markup {
    let corners = || graph.nodes.iter().map(corner);
    let width = corners().map(|(x, _)| x + WIDTH + 2).max().unwrap_or(0);
    let height = corners().map(|(_, y)| y + HEIGHT + GAP.1).max().unwrap_or(0);
    html! {
        div.graph {
            @if graph.more {
                p.note { "There are more. Open a TODO and choose Graph to see those around it." }
            }
            svg width=(width) height=(height) role="group" aria-label="Dependencies" {
                marker #arrow viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6"
                    orient="auto" {
                    path d="M0 0 8 4 0 8z" {}
                }
                @for &(first, then) in &graph.edges {
                    @let first = &graph.nodes[first];
                    @let then = &graph.nodes[then];
                    path.edge.met[first.todo.status.is_finished()] d=(line(first, then))
                        marker-end="url(#arrow)" {}
                }
                @for (index, node) in graph.nodes.iter().enumerate() {
                    @let before = graph.edges.iter().filter(|edge| edge.1 == index);
                    @let ids = before.map(|edge| &*graph.nodes[edge.0].todo.id);
                    (card(ctx, node, &ids.collect::<Vec<_>>(), graph.centre == Some(index)))
                }
            }
        }
    }
}

/// A line that skips columns runs between the rows, so that it passes behind no card.
fn line(first: &Node, then: &Node) -> String {
    let middle = |(x, y)| (x, y + HEIGHT / 2);
    let (left, from) = middle(corner(first));
    let (right, to) = middle(corner(then));
    let left = left + WIDTH;
    let half = GAP.0 / 2;
    let curve = |x: usize, from, to| format!("C{0} {from} {0} {to} {1} {to}", x + half, x + GAP.0);
    if then.column <= first.column + 1 {
        return format!("M{left} {from}{}", curve(left, from, to));
    }
    let lane = from + (HEIGHT + GAP.1) / 2;
    let last = right - GAP.0;
    format!("M{left} {from}{}H{last}{}", curve(left, from, lane), curve(last, lane, to))
}

fn card(ctx: &Context<'_>, node: &Node, waits_for: &[&str], is_centre: bool) -> Markup {
    let (x, y) = corner(node);
    let todo = &node.todo;
    let mut title: String = todo.title.chars().take(TITLE_LETTERS).collect();
    if title.len() < todo.title.len() {
        title.push('…');
    }
    html! {
        a.open.centre[is_centre] id={ "node-" (todo.id) } href=(ctx.selecting(&todo.id))
            autofocus[is_centre] data-reveal[is_centre]
            aria-current=[ctx.is_selected(&todo.id).then_some("true")] {
            title {
                (todo.id) " " (todo.title) ", " (todo.state.text)
                @if !waits_for.is_empty() { ", depends on " (waits_for.join(", ")) }
            }
            rect x=(x) y=(y) width=(WIDTH) height=(HEIGHT) rx="8" {}
            svg x=(x + 12) y=(y) width=(WIDTH - 20) height=(HEIGHT) {
                use.icon.(tone(todo.state.tone)) href={ "#i-" (todo.state.text) } y="9" width="14"
                    height="14" {}
                text.id x="20" y="20" {
                    (todo.id) " · " (todo.holder.as_ref().unwrap_or(&todo.state.text))
                }
                text y="41" { (title) }
            }
        }
    }
}
