//! The service as one person sees it.

use dayshift_api::{Client, Result, Role};
use dayshift_views::todo::{TodoDetail, TodoSummary};
use dayshift_views::{Command, Content, Location, Outcome, Scope, Screen};
use dayshift_work::{Caller, LocalClient};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::shop::Shop;

pub struct World {
    pub client: LocalClient,
    pub shop: Shop,
}

impl World {
    pub fn new() -> Self {
        let shop = Shop::new();
        Self { client: shop.client(Caller::local()), shop }
    }

    /// The same data, as a viewer sees it.
    pub fn as_viewer(&self) -> Self {
        self.acting_as(Caller::new("visitor", Role::Viewer))
    }

    /// The same data, as someone who has signed in sees it.
    pub fn signed_in(&self, subject: &str, role: Role) -> Self {
        self.acting_as(
            Caller::signed_in("https://login.example", subject).with_role_everywhere(role),
        )
    }

    fn acting_as(&self, caller: Caller) -> Self {
        Self { client: self.shop.client(caller), shop: self.shop.clone() }
    }

    pub fn now(&self) -> Timestamp {
        self.shop.clock.now()
    }

    pub fn advance(&self, seconds: i64) {
        self.shop.clock.advance(SignedDuration::from_secs(seconds));
    }

    #[track_caller]
    pub fn call(&self, name: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.client.call(name, arguments).unwrap().json).unwrap()
    }

    #[track_caller]
    pub fn add(&self, title: &str, mut fields: Value) {
        fields["title"] = json!(title);
        self.call("todo_create", fields);
    }

    pub fn scope(&self) -> Scope {
        Scope::load(&self.client, "shop", self.now()).unwrap()
    }

    pub fn screen(&self, location: &Location) -> Screen {
        Screen::load(&self.client, location, self.now()).unwrap()
    }

    pub fn detail(&self, id: &str) -> TodoDetail {
        TodoDetail::load(&self.client, &self.scope(), id).unwrap()
    }

    pub fn run(&self, command: impl Into<Command>) -> Result<Outcome> {
        command.into().run(&self.client, "shop")
    }
}

/// The rows' ids, with a star on a pinned one.
pub fn ids(rows: &[TodoSummary]) -> String {
    let id = |row: &TodoSummary| format!("{}{}", row.id, if row.pinned { "*" } else { "" });
    Vec::from_iter(rows.iter().map(id)).join(" ")
}

#[track_caller]
pub fn listed(screen: &Screen) -> String {
    let Content::Todos(todos) = &screen.content else { panic!("{:?}", screen.content) };
    ids(&todos.list.rows)
}
