//! The history, the workspace switch and late replies.

use dayshift_api::Code;
use dayshift_views::{LoadResult, Location, Navigator, Picker, RowRange, Tab, TodoFilter, View};
use serde_json::json;

use crate::support::{World, listed};

/// `shop` has T-1 and T-2, and `blog` has T-1.
fn start() -> (World, Navigator) {
    let world = World::new();
    world.add("Shop's first", json!({}));
    world.add("Shop's second", json!({}));
    world.add("Blog's first", json!({"workspace": "blog"}));
    let mut navigator = Navigator::new(Location::new("shop", Tab::Todos.view()));
    settle(&world, &mut navigator);
    (world, navigator)
}

fn load(world: &World, navigator: &mut Navigator) -> LoadResult {
    navigator.request().unwrap().load(&world.client, world.now())
}

fn settle(world: &World, navigator: &mut Navigator) {
    while let Some(request) = navigator.request() {
        assert!(navigator.receive(request.load(&world.client, world.now())));
    }
}

fn select(navigator: &mut Navigator, id: &str) {
    navigator.adjust(|location| location.selected = Some(id.into()));
}

fn shown(navigator: &Navigator) -> Option<&str> {
    Some(navigator.screen()?.detail.as_ref()?.as_ref().ok()?.id())
}

#[test]
fn a_switch_drops_the_old_workspace_and_its_late_reply() {
    let (world, mut navigator) = start();
    select(&mut navigator, "T-2");
    navigator.refresh();
    let late = load(&world, &mut navigator);
    navigator.switch("blog");
    assert!(navigator.screen().is_none() && navigator.scope().is_none());
    assert_eq!(navigator.location(), &Location::new("blog", Tab::Todos.view()));
    let fresh = load(&world, &mut navigator);
    assert!(!navigator.receive(late) && navigator.screen().is_none());
    assert!(navigator.receive(fresh) && navigator.is_current());
    assert_eq!(
        (&*listed(navigator.screen().unwrap()), &*navigator.scope().unwrap().key),
        ("T-1", "blog")
    );

    assert!(navigator.back() && navigator.screen().is_none());
    settle(&world, &mut navigator);
    assert_eq!(
        (&*listed(navigator.screen().unwrap()), shown(&navigator)),
        ("T-1 T-2", Some("T-2"))
    );
    assert!(!navigator.can_go_back() && !navigator.back());
}

#[test]
fn a_workspace_is_the_same_by_its_folder_and_by_its_name() {
    let world = World::new();
    world.add("First", json!({"workspace": "/srv/site"}));
    let mut navigator = Navigator::new(Location::new("/srv/site", Tab::Triage.view()));
    settle(&world, &mut navigator);
    navigator.switch("site");
    assert!(navigator.is_current() && !navigator.can_go_back());
    navigator.go(Location::todo("site", "T-1"));
    assert!(navigator.screen().is_none() && navigator.scope().is_some());
    assert_eq!(navigator.location().workspace, "/srv/site");
}

#[test]
fn moving_the_selection_loads_only_the_detail_and_one_at_a_time() {
    let (world, mut navigator) = start();
    assert!(navigator.request().is_none());
    world.add("Shop's third", json!({}));
    select(&mut navigator, "T-1");
    let first = load(&world, &mut navigator);
    select(&mut navigator, "T-2");
    assert!(navigator.request().is_none());
    assert!(navigator.receive(first) && !navigator.is_current());
    settle(&world, &mut navigator);
    assert_eq!(
        (&*listed(navigator.screen().unwrap()), shown(&navigator)),
        ("T-1 T-2", Some("T-2"))
    );
    navigator.refresh();
    settle(&world, &mut navigator);
    assert_eq!(
        (&*listed(navigator.screen().unwrap()), shown(&navigator)),
        ("T-1 T-2 T-3", Some("T-2"))
    );
}

#[test]
fn a_new_filter_overtakes_the_load_under_way() {
    let (world, mut navigator) = start();
    let search = |navigator: &mut Navigator, search: &str| {
        let filter = TodoFilter { search: search.into(), ..TodoFilter::default() };
        navigator.adjust(|location| location.view = View::Todos(filter));
    };
    navigator.adjust(|location| location.range = RowRange { from: Some("p0.0".into()), rows: 50 });
    search(&mut navigator, "first");
    assert_eq!(navigator.location().range.from, None);
    world.add("Shop's third", json!({}));
    let overtaken = load(&world, &mut navigator);
    search(&mut navigator, "");
    let latest = load(&world, &mut navigator);
    assert!(!navigator.receive(overtaken) && navigator.receive(latest));
    assert_eq!(listed(navigator.screen().unwrap()), "T-1 T-2 T-3");
}

#[test]
fn a_failed_load_keeps_what_was_shown_and_waits_to_be_told_to_retry() {
    let (world, mut navigator) = start();
    navigator.adjust(|location| location.range.from = Some("nonsense".into()));
    settle(&world, &mut navigator);
    assert_eq!(navigator.failure().unwrap().code, Code::InvalidArgument);
    assert_eq!(listed(navigator.screen().unwrap()), "T-1 T-2");
    navigator.go(Location::new("shop", Tab::Time.view()));
    settle(&world, &mut navigator);
    assert!(navigator.failure().is_none() && navigator.is_current());
}

#[test]
fn the_history_is_bounded_and_has_no_step_to_the_same_place() {
    let (_, mut navigator) = start();
    navigator.go(navigator.location().clone());
    assert!(!navigator.can_go_back());
    (0..300).for_each(|number| navigator.go(Location::todo("shop", format!("T-{number}"))));
    assert_eq!(std::iter::from_fn(|| navigator.back().then_some(())).count(), 200);
    assert_eq!(Tab::ALL.map(|tab| tab.view().tab().title())[..3], ["Inbox", "Overview", "TODOs"]);
}

#[test]
fn the_picker_starts_on_the_active_workspace_and_filters_as_you_type() {
    let (world, _) = start();
    world.add("First", json!({"workspace": "Workshop"}));
    world.add("First", json!({"workspace": "Big-shop"}));
    world.call("todo_claim", json!({}));
    let mut picker = Picker::load(&world.client, Some(&world.scope().workspace)).unwrap();
    let names = |picker: &Picker| Vec::from_iter(picker.matches().iter().map(|it| it.name.clone()));
    assert_eq!(names(&picker), ["Big-shop", "blog", "shop", "Workshop"]);
    assert_eq!(
        (picker.highlighted(), &*picker.chosen().unwrap().summary),
        (2, "1 open, 1 claimed")
    );
    picker.set_filter("SHO");
    assert_eq!(
        (names(&picker), picker.filter()),
        (["shop", "Big-shop", "Workshop"].map(String::from).into(), "SHO")
    );
    picker.step(-1);
    assert_eq!(picker.chosen().unwrap().name, "Workshop");
    picker.set_filter("none");
    picker.step(1);
    assert_eq!(picker.chosen(), None);

    let empty = World::new();
    let picker = Picker::load(&empty.client, Some(&empty.scope().workspace)).unwrap();
    assert!(picker.chosen().unwrap().active);
}
