use dayshift_api::{Code, Role};
use dayshift_web::{PATHS, asset};
use serde_json::json;

use crate::support::{Site, form, get, person};

#[test]
fn an_address_with_no_workspace_leads_to_one_that_has_it() {
    let site = Site::new();
    for (asked, location) in [
        ("/", "/overview?workspace=shop"),
        ("/?workspace=a+b", "/overview?workspace=a+b"),
        ("/todos?id=T-1", "/todos?id=T-1&workspace=shop"),
        ("/triage?workspace=", "/triage?workspace=shop"),
    ] {
        assert_eq!(site.send(get(asked)).is(303).header("location"), location);
    }
}

#[test]
fn a_repositorys_workspace_is_made_by_its_folder_and_addressed_by_its_name() {
    let mut site = Site::new();
    site.host.workspace = "/src/App".into();
    let first_page = |site: &Site| site.send(get("/")).header("location").to_owned();
    assert_eq!(first_page(&site), "/overview?workspace=App");
    site.post("/todos?workspace=other", &[("do", "create"), ("title", "Elsewhere")]).is(200);
    site.post("/todos?workspace=app", &[("do", "create"), ("title", "Here")]).is(200);
    let listed = site.api("todo_list", json!({"workspace": "/src/App"}));
    assert_eq!((&listed["total"], &listed["items"][0]["title"]), (&json!(1), &json!("Here")));
    assert_eq!(first_page(&site), "/overview?workspace=App");

    // Another repository of that name does not get the first one's TODOs, nor take its name.
    site.host.workspace = "/fork/App".into();
    assert_eq!(first_page(&site), "/overview?workspace=%2Ffork%2FApp");
    site.get("/todos?workspace=%2Ffork%2FApp").shows(&["no TODOs yet"]);
    site.get("/todos?workspace=App").shows(&["T-1 Here"]);
}

#[test]
fn a_person_with_no_role_here_is_shown_where_they_have_one() {
    let mut site = Site::new();
    site.add("Secret plan", json!({}));
    site.add("Theirs", json!({"workspace": "docs"}));
    for default in ["shop", "/src/shop"] {
        site.host.workspace = default.into();
        let reader = site.seen_by(person().with_role_in("docs", Role::Viewer));
        let first = reader.send(get("/triage"));
        first.is(200).shows(&["Choose a workspace", "docs 1 open", "!shop", "!role=\"alert\""]);
        assert_eq!(first.link("docs"), "/triage?workspace=docs");
        reader.get("/todos?id=T-1").is(403).shows(&["role=\"alert\"", "docs", "!Secret plan"]);
        reader.get("/workspaces").is(200).shows(&["docs"]);
        reader.get("/todos?workspace=docs").is(200).shows(&["Theirs", "Ada viewer"]);
        reader.send(form("/todos", &[("do", "complete"), ("item", "T-1")])).is(403);
    }
    let stranger = site.seen_by(person());
    stranger.send(get("/")).shows(&["no role in any workspace"]);
    stranger.breaking("workspace_list", Code::Unavailable).get("/").is(503);
}

#[test]
fn the_picker_keeps_the_tab_and_nothing_else() {
    let site = Site::new();
    for workspace in ["workshop", "docs"] {
        site.add("One", json!({"workspace": workspace}));
    }
    let picker = site.get(&site.get("/todos/board?q=x&id=T-1").link("Switch workspace"));
    picker.shows(&["shop 0 open docs 1 open workshop 1 open", "data-highlighted aria-current"]);
    assert_eq!(picker.link(">docs<"), "/todos?workspace=docs");
    site.get("/workspaces?q=SHOP&tab=//elsewhere").shows(&["workshop", "!docs", "!href=\"//"]);
    site.get("/workspaces?q=zzz").shows(&["No workspace matches"]);
}

#[test]
fn the_frame_tells_of_its_host() {
    let mut site = Site::new();
    site.get("/time").shows(&["Time · shop · Dayshift", ">W</kbd>", "!Sign out", "!id=\"person\""]);
    site.host.is_desktop = true;
    site.host.can_sign_out = true;
    site.get("/time").shows(&[">Ctrl+W</kbd>", "Sign out"]);
    for (page, up) in
        [("/time", "/overview"), ("/todos?id=T-1", "/todos"), ("/todos?form=new", "/todos")]
    {
        assert_eq!(site.get(page).link("id=\"back\""), format!("{up}?workspace=shop"));
    }
}

#[test]
fn trouble_is_a_page_that_names_its_cause() {
    let site = Site::new();
    site.send(get("/nowhere")).is(404).shows(&["no page at this address", "id=\"back\""]);
    for (operation, code, page, title) in [
        ("whoami", Code::Unauthorized, "/todos", "Signed out"),
        ("workspace_get", Code::Unavailable, "/todos", "Not available just now"),
        ("workspace_activity", Code::InternalError, "/overview", "That did not work"),
        ("triage_list", Code::Forbidden, "/triage", "Not allowed"),
        ("get_current_time", Code::InternalError, "/time", "That did not work"),
        ("workspace_list", Code::InternalError, "/workspaces", "That did not work"),
        ("triage_settings", Code::InternalError, "/settings", "That did not work"),
        ("member_list", Code::InternalError, "/settings", "That did not work"),
        ("token_list", Code::InternalError, "/settings", "That did not work"),
        (
            "requirement_generate",
            Code::InternalError,
            "/requirements/download?document=all",
            "not work",
        ),
    ] {
        site.breaking(operation, code).get(page).is(code.http_status()).shows(&[title, "It broke"]);
    }
    // A list that cannot be had leaves its filters on the page.
    for (operation, page) in
        [("todo_list", "/todos?q=kept"), ("requirement_list", "/requirements?q=kept")]
    {
        let page = site.breaking(operation, Code::InvalidArgument).get(page);
        page.shows(&["It broke", "value=\"kept\""]);
    }
}

#[test]
fn assets_are_kept_for_good_only_under_their_hash() {
    let page = Site::new().get("/overview");
    let named =
        page.0.body().split('"').filter(|it| it.starts_with("/assets/") && it.contains('.'));
    let files = Vec::from_iter(named.map(asset));
    assert!(files.len() > 10);
    let says = |file: &dayshift_web::Response, words| {
        file.headers()["cache-control"].to_str().unwrap().contains(words)
    };
    assert!(files.iter().all(|file| file.status() == 200 && says(file, "immutable")));
    assert!(
        says(&asset("/assets/app.css"), "no-cache")
            && says(&asset("/assets/0/main.js"), "no-cache")
    );
    assert_eq!(asset("/assets/../Cargo.toml").status(), 404);
}

#[test]
fn no_page_may_be_stored_framed_or_run_inline_code() {
    let site = Site::new();
    for path in PATHS {
        let page = site.get(path);
        let policy = page.header("content-security-policy");
        assert!(
            policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'")
        );
        assert!(!policy.contains("unsafe"));
        assert_eq!(page.header("cache-control"), "no-store");
    }
}
