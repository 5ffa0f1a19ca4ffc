//! Importing a file, taking an import back, and downloading an export.

use dayshift_api::requirement::RequirementImport;
use dayshift_api::work::{ImportNote, ImportRow, WorkspaceImports, WorkspaceUndoImport};
use dayshift_api::{Result, Role};
use dayshift_views::import::{Account, contents};
use dayshift_views::{label, wording};
use maud::{Markup, html};

use super::boxes::Boxes;
use super::settings::section;
use crate::address::{Address, Fields};
use crate::context::Context;
use crate::forms::transfer::TransferVerb;
use crate::layout::Page;
use crate::parts::{self, action_form, hidden, nothing};
use crate::verb::Verb;
use crate::{FILE_FIELD, UPLOAD_PATH};

/// How many places a note names.
const MAX_EXAMPLES: usize = 20;

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let cursor = ctx.here.query.get("from").map(str::to_owned);
    let imports = ctx.client.run(&WorkspaceImports {
        limit: None,
        cursor,
        workspace: ctx.scope.argument(),
    })?;
    let main = html! {
        div.toolbar { h1 { "Import and export" } }
        div.scroll { div.narrow {
            (section(
                "import",
                "From another tracker, a spreadsheet, a plan in Markdown or a requirements document. \
                 It adds all or nothing, and leaves alone what an earlier import brought.",
                html! { (form(ctx)) div #account data-keep { (outcome(ctx)) } }
            ))
            (section("imports", "Undoing one keeps whatever has been worked on since.", html! {
                @if imports.items.is_empty() { (nothing("Nothing has been imported here.")) }
                ul.entries { @for import in &imports.items { (entry(ctx, import)) } }
                @if let Some(next) = &imports.next_cursor {
                    p.more { a href=(ctx.to("/import").with("from", next)) { "Earlier ones" } }
                }
            }))
            (section("export", "This workspace's TODOs, without the deleted ones.", exports(ctx)))
        } }
    };
    Ok(Page::new("Import and export", main))
}

fn form(ctx: &Context<'_>) -> Markup {
    if !ctx.scope.may::<RequirementImport>() {
        return nothing("Your role here lets you export, and not import.");
    }
    let takes_files = !ctx.host.is_desktop && ctx.scope.identity.role >= Some(Role::Admin);
    let refused = ctx.refused(TransferVerb::Check).or(ctx.refused(TransferVerb::Import));
    let sent = ctx.submission.as_ref().map(|submission| &submission.form);
    let checked = sent.filter(|form| form.text("do") == TransferVerb::Check.value());
    let kept = refused.map(|(form, _)| form).or(checked);
    let typed = kept.cloned().unwrap_or_default();
    let boxes = Boxes::refused(refused.map(|(_, error)| error));
    html! {
        form.fields #form-import method="post" data-draft data-refused[kept.is_some()]
            action=(ctx.to(if takes_files { UPLOAD_PATH } else { "/import" }))
            enctype=[takes_files.then_some("multipart/form-data")] {
            @if let Some(error) = boxes.error { (parts::problem(error)) }
            (hidden("explains", "yes"))
            @if takes_files {
                label.field.wide {
                    span { "A file, up to 256 MB" }
                    input #file type="file" name=(FILE_FIELD) data-own;
                }
                @if kept.is_some() { p.note.wide.unscripted { "If it was a file, choose it again." } }
                (boxes.lines("text", "Or paste a plan or a list", typed.text("text"), 5))
                (options(&boxes, &typed))
            } @else {
                p.note.wide {
                    @if ctx.host.is_desktop { "This window imports no TODOs. The pages of a Dayshift server do." }
                    @else { "Only an admin can import TODOs." }
                }
                (boxes.lines("text", "Paste a requirements document", typed.text("text"), 5))
            }
            div.buttons {
                button.primary[checked.is_none()] name="do" value=(TransferVerb::Check) { "Check it first" }
                button.primary[checked.is_some()] name="do" value=(TransferVerb::Import) { "Import" }
            }
        }
    }
}

fn options(boxes: &Boxes<'_>, typed: &Fields) -> Markup {
    let orders = [("", "As the file's other dates show"), ("dmy", "3 April"), ("mdy", "March 4")];
    let is_set = ["date_order", "source", "column", "encoding"].iter().any(|name| typed.has(name));
    html! {
        details.wide open[is_set || boxes.error.is_some()] {
            summary { "Options" }
            div.fields {
                label.field {
                    span { "Read 03/04/2027" }
                    select name="date_order" { @for (order, title) in orders {
                        option value=(order) selected[order == typed.text("date_order")] { (title) }
                    } }
                }
                (boxes.line("source", "Name of the list", typed.text("source"), "That of its format"))
                (boxes.line("column", "Columns", typed.text("column"), "title=Job; due=When"))
                (boxes.line("encoding", "Encoding", typed.text("encoding"), "Detected"))
            }
        }
    }
}

/// What the form that was just sent did or would do.
fn outcome(ctx: &Context<'_>) -> Markup {
    let success = ctx.submission.as_ref().and_then(|it| it.result.as_ref().ok());
    html! {
        @if let Some(done) = success.and_then(|success| success.account.as_ref()) {
            div.advice.account tabindex="-1" autofocus {
                (account(done))
                @if done.ending.is_some() { p { a href=(ctx.to("/todos")) { "Go to the TODOs" } } }
            }
        }
    }
}

fn account(account: &Account) -> Markup {
    let counts =
        account.counts.iter().map(|(name, count)| format!("{} {name}", label::number(*count)));
    html! {
        p.headline { (account.headline) }
        p.quiet { (Vec::from_iter(counts.chain(account.ending.clone())).join(" · ")) }
        @for (heading, notes) in &account.sections {
            h3 { (heading) }
            ul { @for note in notes { li { (self::note(note)) } } }
        }
    }
}

fn note(note: &ImportNote) -> Markup {
    let shown = &note.examples[..note.examples.len().min(MAX_EXAMPLES)];
    html! {
        p {
            (wording::text(&note.reason))
            @if note.count > 1 { " (" (label::number(note.count as u64)) ")" }
        }
        p.byline {
            (shown.join(", "))
            @if note.count > shown.len() { ", and " (note.count - shown.len()) " more" }
        }
    }
}

fn entry(ctx: &Context<'_>, import: &ImportRow) -> Markup {
    let id = import.id.to_string();
    let can_undo = !import.undone && ctx.scope.may::<WorkspaceUndoImport>();
    let is_asked = can_undo && ctx.here.query.text("ask") == id;
    html! {
        li id={ "row-" (id) } {
            div {
                p.title { span.id { (id) } " " (import.name) }
                p.byline {
                    (contents(import)) " · by " (import.by) ", " (parts::ago(ctx, import.at))
                }
                @if is_asked { div.account { (question(ctx, &id)) } }
            }
            @if import.undone { span.badge.quiet { "undone" } }
            @if can_undo && !is_asked {
                a.button href=(ctx.here.at("/import").with("ask", &id)) data-replace
                    aria-label={ "Undo " (id) } { "Undo" }
            }
        }
    }
}

/// What undoing an import would do, and the button that does it.
fn question(ctx: &Context<'_>, id: &str) -> Markup {
    let tried = ctx.client.run(&WorkspaceUndoImport {
        import: Some(id.to_owned()),
        dry_run: Some(true),
        workspace: ctx.scope.argument(),
    });
    html! {
        @match tried {
            Ok(tried) => {
                (account(&Account::of_undoing(&tried)))
                (action_form(ctx, TransferVerb::Undo, id, html! { div.buttons {
                    button.bad autofocus { "Take back " (id) }
                    a.button href=(ctx.here.without_forms()) data-replace data-key="Escape" { "Cancel" }
                } }))
            }
            Err(error) => { (parts::problem(&error)) }
        }
    }
}

/// The forms go to the server's own route, which checks the role and the size.
fn exports(ctx: &Context<'_>) -> Markup {
    if ctx.host.is_desktop {
        return nothing("This window exports no TODOs. The pages of a Dayshift server do.");
    }
    let download = |format: &str, title: &str| {
        let route = Address::new("/transfer/export", &ctx.scope.key).with("format", format);
        html! {
            form.act method="post" action=(route) data-native {
                button data-command={ "Download " (title) } { (title) }
            }
        }
    };
    html! {
        ul.entries {
            li {
                div { p { "TODOs" } p.byline { "CSV can be imported again." } }
                (download("csv", "CSV")) (download("md", "Markdown")) (download("ics", "iCalendar"))
            }
            @if ctx.scope.identity.role >= Some(Role::Admin) {
                li {
                    div {
                        p { "Everything" }
                        p.byline { "Every workspace, for a backup or a move. It takes an admin of them all." }
                    }
                    (download("jsonl", "JSON Lines"))
                }
            }
        }
    }
}
