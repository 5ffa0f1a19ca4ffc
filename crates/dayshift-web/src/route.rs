//! Which page answers a request.

use dayshift_api::{Client, Code, Error, Result};
use dayshift_views::listener::Listener;
use dayshift_views::{ResolvedWorkspace, Scope};

use crate::address::{Address, Fields};
use crate::pages::{edit, overview, requirements, settings, time, todos, triage, workspaces};
use crate::shell::{Frame, Page};
use crate::visit::{Sent, Visit};
use crate::{Host, Request, Response, actions, parts};

/// The paths that [`respond`] has a page for.
pub const PATHS: &[&str] = &[
    "/",
    "/overview",
    "/todos",
    "/todos/board",
    "/todos/graph",
    "/todos/due",
    "/triage",
    "/requirements",
    "/requirements/matrix",
    "/requirements/download",
    "/time",
    "/settings",
    "/workspaces",
];

/// Answers a request as the person whose `client` this is. It blocks while that does.
pub fn respond(request: &Request, host: &Host, client: &dyn Client) -> Response {
    let here = Address::parse(&request.target);
    if !PATHS.contains(&here.path.as_str()) {
        let error = Error::new(Code::NotFound, "There is no page at this address");
        return refuse(request, host, &error.with_hint("Check the link that led here"));
    }
    if request.form.is_some() && !request.is_from_our_page(host) {
        let message = "That form did not come from one of these pages, so nothing was changed";
        return refuse(request, host, &Error::new(Code::Forbidden, message));
    }
    match enter(request, host, client, &here) {
        Ok(visit) => answer(visit),
        Err(error) if error.code == Code::Forbidden => {
            workspaces::instead(request, host, client, &error)
        }
        Err(error) => refuse(request, host, &error),
    }
}

/// The page that says why a request got no further.
pub fn refuse(request: &Request, host: &Host, error: &Error) -> Response {
    Frame::outside(request, host).around(trouble(error))
}

fn enter<'a>(
    request: &'a Request,
    host: &'a Host,
    client: &'a dyn Client,
    here: &Address,
) -> Result<Visit<'a>> {
    let resolved =
        ResolvedWorkspace::resolve(client, here.query.get("workspace"), &host.workspace)?;
    let scope = Scope::load(client, &resolved.key, request.now)?;
    Ok(Visit {
        client,
        host,
        request,
        scope,
        workspace: resolved.name,
        here: here.clone(),
        sent: None,
    })
}

fn answer(mut visit: Visit<'_>) -> Response {
    let is_unsettled = visit.here.path == "/" || !visit.here.query.has("workspace");
    if is_unsettled {
        let path = if visit.here.path == "/" { "/overview" } else { &visit.here.path };
        visit.here = visit.here.at(path).with("workspace", &visit.workspace);
    }
    if let Some(form) = &visit.request.form {
        actions::perform(&mut visit, Fields::parse(form));
    }
    let redirects = match &visit.sent {
        None => is_unsettled,
        // With nothing more to show, a redirect keeps a reload from sending the form again.
        Some(Sent::Done(outcome, None)) => {
            let is_scripted = visit.request.header("x-dayshift-script").is_some();
            !is_scripted && outcome.undo.is_none() && outcome.warnings.is_empty()
        }
        Some(_) => false,
    };
    if redirects {
        return Response::see_other(&visit.here);
    }
    let draw = match visit.here.path.as_str() {
        "/todos/due" => return Response::html(200, edit::due_reading(&visit)),
        "/requirements/download" => match requirements::download(&visit) {
            Ok(file) => return file,
            Err(error) => return Frame::inside(&visit, None).around(trouble(&error)),
        },
        "/todos" => todos::list,
        "/todos/board" => todos::board,
        "/todos/graph" => todos::graph,
        "/triage" => triage::page,
        "/requirements" => requirements::list,
        "/requirements/matrix" => requirements::matrix,
        "/time" => time::page,
        "/settings" => settings::page,
        "/workspaces" => workspaces::page,
        _ => overview::page,
    };
    // The cursor is read first, so that nothing falls between the page and its stream.
    let cursor = Listener::new(&visit.scope.key).present(visit.client).ok();
    let page = draw(&visit).unwrap_or_else(|error| trouble(&error));
    Frame::inside(&visit, cursor).around(page)
}

fn trouble(error: &Error) -> Page {
    let title = match error.code {
        Code::NotFound => "Not found",
        Code::Forbidden => "Not allowed",
        Code::Unauthorized => "Signed out",
        Code::Unavailable => "Not available just now",
        _ => "That did not work",
    };
    Page { status: error.code.http_status(), ..Page::new(title, parts::trouble(title, error)) }
}
