//! Which page answers a request.

use dayshift_api::work::InboxCount;
use dayshift_api::{Client, Code, Error, Result};
use dayshift_views::{Content, ResolvedWorkspace, Scope, Screen, View};
use http::StatusCode;
use jiff::Timestamp;

use crate::context::Context;
use crate::forms::{self, Submission, Success};
use crate::layout::{Layout, Page, refuse};
use crate::pages::{
    crew, edit, find, inbox, overview, requirements, settings, time, todos, transfer, triage,
    workspaces,
};
use crate::{Host, Request, Response, UPLOAD_PATH, request, response};

/// The paths that [`respond`] has a page for.
pub const PATHS: &[&str] = &[
    "/",
    "/inbox",
    "/overview",
    "/crew",
    "/crew/nights",
    "/todos",
    "/todos/board",
    "/todos/graph",
    "/todos/due",
    "/triage",
    "/triage/decisions",
    "/requirements",
    "/requirements/matrix",
    "/requirements/download",
    "/time",
    "/settings",
    "/import",
    UPLOAD_PATH,
    "/workspaces",
    "/find",
];

/// Answers a request as the person whose `client` this is. It blocks while that does.
pub fn respond(request: &Request, host: &Host, client: &dyn Client, now: Timestamp) -> Response {
    if !PATHS.contains(&request.uri().path()) {
        let error = Error::new(Code::NotFound, "There is no page at this address");
        return refuse(request, host, &error.with_hint("Check the link that led here"));
    }
    if request::has_form(request) && !request::is_from_our_page(request, host) {
        let message = "That form did not come from one of these pages, so nothing was changed";
        return refuse(request, host, &Error::new(Code::Forbidden, message));
    }
    match respond_in_workspace(request, host, client, now) {
        Ok(response) => response,
        Err(error) if error.code == Code::Forbidden => {
            workspaces::instead(request, host, client, &error)
        }
        Err(error) => refuse(request, host, &error),
    }
}

fn respond_in_workspace(
    request: &Request,
    host: &Host,
    client: &dyn Client,
    now: Timestamp,
) -> Result<Response> {
    let mut here = request::address(request);
    let workspace =
        ResolvedWorkspace::resolve(client, here.query.get("workspace"), &host.workspace)?;
    let is_canonical = here.path != "/" && here.query.has("workspace");
    if !is_canonical {
        let path = if here.path == "/" { first_page(client) } else { &here.path };
        here = here.at(path).with("workspace", &workspace.name);
    }

    // The change comes first, so that everything is loaded once, as the change left it.
    let submission =
        request::has_form(request).then(|| forms::submit(client, &workspace.key, &here, request));
    if let Some(Submission { result: Ok(success), .. }) = &submission {
        here = success.next.clone();
        // A redirect keeps a reload from sending the form again.
        if !request::is_scripted(request) && !has_more_to_show(success) {
            return Ok(response::see_other(&here));
        }
    }

    let scope = Scope::load(client, &workspace.key, now);
    if !scope.as_ref().is_ok_and(|scope| scope.workspace.deleted_at.is_none())
        && let Some(page) = workspaces::if_deleted(client, &workspace.key, &here)
    {
        let layout = submission.iter().fold(Layout::outside(request, host), Layout::reporting);
        return Ok(layout.around(page));
    }
    let scope = match (scope, &submission) {
        (Ok(scope), _) => scope,
        // The change is made, so it is reported even if nothing else can be shown.
        (Err(error), Some(submission)) if submission.result.is_ok() => {
            let layout = Layout::outside(request, host).reporting(submission);
            return Ok(layout.around(Page::of_error(&error)));
        }
        (Err(error), _) => return Err(error),
    };
    let was_renamed = scope.key != workspace.key;
    let workspace = if was_renamed { scope.key.clone() } else { workspace.name };
    if was_renamed {
        here = here.with("workspace", &workspace);
    }
    let has_moved = !is_canonical || (was_renamed && !request::is_scripted(request));
    if has_moved && submission.is_none() {
        return Ok(response::see_other(&here));
    }
    Ok(draw(&Context { client, host, request, scope, workspace, here, submission }))
}

/// Where `/` leads: to the inbox while anything waits there.
fn first_page(client: &dyn Client) -> &'static str {
    let is_needed = client.run(&InboxCount::default()).is_ok_and(|size| size.total > 0);
    if is_needed { "/inbox" } else { "/overview" }
}

fn has_more_to_show(Success { outcome, new_token, account, .. }: &Success) -> bool {
    new_token.is_some()
        || account.is_some()
        || outcome.undo.is_some()
        || !outcome.warnings.is_empty()
}

fn draw(ctx: &Context<'_>) -> Response {
    if let Some(there) = crate::pages::todo::moved_to(ctx) {
        return response::see_other(&there);
    }
    let page = match ctx.here.path.as_str() {
        "/todos/due" => return response::html(StatusCode::OK, edit::due_reading(ctx)),
        "/requirements/download" => match requirements::download(ctx) {
            Ok(file) => return file,
            Err(error) => return Layout::inside(ctx).around(Page::of_error(&error)),
        },
        "/todos/board" => todos::board,
        "/todos/graph" => todos::graph,
        "/find" => find::page,
        "/triage/decisions" => triage::decisions,
        "/settings" => settings::page,
        "/import" | UPLOAD_PATH => transfer::page,
        "/workspaces" => workspaces::page,
        _ => screen,
    };
    let page = page(ctx).unwrap_or_else(|error| Page::of_error(&error));
    Layout::inside(ctx).around(page)
}

/// One of the pages that Director has too.
fn screen(ctx: &Context<'_>) -> Result<Page> {
    let location = ctx.location();
    match Screen::load_in(ctx.client, ctx.scope.clone(), &location) {
        Ok(Screen { content, detail, .. }) => match content {
            Content::Inbox(it) => Ok(inbox::page(ctx, &it, detail)),
            Content::Crew(it) => Ok(crew::page(ctx, &it, detail)),
            Content::Overview(it) => Ok(overview::page(ctx, *it)),
            Content::Todos(it) => Ok(todos::list(ctx, Ok(it), detail)),
            Content::Triage(it) => Ok(triage::page(ctx, Ok(*it), detail)),
            Content::Requirements(it) => Ok(requirements::page(ctx, Ok(it), detail)),
            Content::Time => time::page(ctx),
        },
        // A filter that is refused leaves its boxes on the page, so that it can be mended.
        Err(error) => match location.view {
            View::Todos(_) => Ok(todos::list(ctx, Err(error), ctx.load_detail())),
            View::Triage(_) if error.field.as_deref() == Some("query") => {
                Ok(triage::page(ctx, Err(error), ctx.load_detail()))
            }
            View::Requirements(_) => Ok(requirements::page(ctx, Err(error), ctx.load_detail())),
            _ => Err(error),
        },
    }
}
