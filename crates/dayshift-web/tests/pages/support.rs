//! As much of a browser as forms need.

use std::sync::{Arc, Mutex};

use dayshift_api::{Cancellation, Client, Code, Effect, Error, Invocation, Output, Result, Role};
use dayshift_web::{Host, Request, Response, respond};
use dayshift_work::Caller;
use serde_json::{Value, json};

use crate::shop::Shop;

#[derive(Clone)]
pub struct Site {
    pub host: Host,
    pub shop: Shop,
    caller: Caller,
    /// An operation that is refused, and with what.
    broken: Option<(&'static str, Code)>,
    /// Whether nothing may be changed.
    is_frozen: bool,
    /// The operations that have been called.
    pub calls: Arc<Mutex<Vec<&'static str>>>,
}

impl Client for Site {
    fn invoke(&self, invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        self.calls.lock().unwrap().push(name);
        let is_write = invocation.entry().spec.effect != Effect::Reads;
        match self.broken {
            _ if self.is_frozen && is_write => Err(Error::new(Code::InvalidArgument, "Frozen")),
            Some((broken, code)) if broken == name => Err(Error::new(code, "It broke")),
            _ => self.shop.client(self.caller.clone()).invoke(invocation, until),
        }
    }
}

impl Site {
    pub fn new() -> Self {
        Self {
            host: Host::new("shop"),
            shop: Shop::new(),
            caller: Caller::local(),
            broken: None,
            is_frozen: false,
            calls: Arc::default(),
        }
    }

    pub fn seen_by(&self, caller: Caller) -> Self {
        Self { caller, ..self.clone() }
    }

    pub fn with_role(&self, role: Role) -> Self {
        self.seen_by(person().with_role_in("shop", role))
    }

    pub fn breaking(&self, operation: &'static str, code: Code) -> Self {
        Self { broken: Some((operation, code)), ..self.clone() }
    }

    pub fn refusing_writes(&self) -> Self {
        Self { is_frozen: true, ..self.clone() }
    }

    #[track_caller]
    pub fn api(&self, name: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(name, arguments).unwrap().json).unwrap()
    }

    #[track_caller]
    pub fn add(&self, title: &str, mut fields: Value) {
        fields["title"] = json!(title);
        self.api("todo_create", fields);
    }

    pub fn send(&self, request: Request) -> Page {
        Page(respond(&request, &self.host, self, self.shop.clock.now()))
    }

    /// A page of the workspace `shop`.
    pub fn get(&self, target: &str) -> Page {
        self.send(get(&in_shop(target)))
    }

    /// Sends a form as the script does.
    pub fn post(&self, target: &str, fields: &[(&str, &str)]) -> Page {
        let mut request = form(&in_shop(target), fields);
        request.headers_mut().insert("x-dayshift-script", "1".parse().unwrap());
        self.send(request)
    }

    /// Sends the form on `page` that does `action`, with its hidden fields and these.
    #[track_caller]
    pub fn submit(&self, page: &Page, action: &str, typed: &[(&str, &str)]) -> Page {
        let marker = format!(r#"name="do" value="{action}""#);
        let mut forms = page.0.body().split("<form").map(|it| it.split("</form>").next().unwrap());
        let form = forms.find(|form| form.contains(&marker)).expect(action);
        let hidden = form.split(r#"<input type="hidden""#).skip(1);
        let hidden =
            Vec::from_iter(hidden.map(|it| (attribute(it, "name"), attribute(it, "value"))));
        let hidden = hidden.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let own = form.split('>').next().unwrap();
        let target =
            if own.contains(" action=") { attribute(own, "action") } else { page.address() };
        self.post(&target, &Vec::from_iter(typed.iter().copied().chain(hidden)))
    }
}

pub fn person() -> Caller {
    Caller::signed_in("https://id.example", "ada").named("Ada")
}

fn in_shop(target: &str) -> String {
    match target.split_once('?') {
        _ if target.contains("workspace=") => target.to_owned(),
        Some((path, query)) => format!("{path}?workspace=shop&{query}"),
        None => format!("{target}?workspace=shop"),
    }
}

pub fn encoded(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

/// A form from one of our pages, with no script.
pub fn form(target: &str, fields: &[(&str, &str)]) -> Request {
    let request = http::Request::post(target).header("sec-fetch-site", "same-origin");
    request.body(encoded(fields).into()).unwrap()
}

pub fn get(target: &str) -> Request {
    http::Request::get(target).body(Vec::new()).unwrap()
}

fn unescaped(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

pub fn attribute(html: &str, name: &str) -> String {
    unescaped(html.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap())
}

pub struct Page(pub Response);

impl Page {
    pub fn header(&self, name: &str) -> &str {
        self.0.headers()[name].to_str().unwrap()
    }

    pub fn address(&self) -> String {
        attribute(self.0.body(), "data-address")
    }

    /// Where the first link with these words leads.
    #[track_caller]
    pub fn link(&self, words: &str) -> String {
        let mut links =
            self.0.body().split("<a").skip(1).map(|it| it.split("</a>").next().unwrap());
        attribute(links.find(|link| link.contains(words)).expect(words), "href")
    }

    /// Its words, with a space for each tag and without the dialogs.
    pub fn text(&self) -> String {
        let body = self.0.body().split("<dialog").next().unwrap();
        let pieces = body.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1));
        unescaped(&Vec::from_iter(pieces.flat_map(str::split_whitespace)).join(" "))
    }

    #[track_caller]
    pub fn is(&self, status: u16) -> &Self {
        assert_eq!(self.0.status(), status, "{}", self.text());
        self
    }

    /// Each is in its words or its HTML, or after `!` in neither.
    #[track_caller]
    pub fn shows(&self, expected: &[&str]) -> &Self {
        let text = self.text();
        for expected in expected {
            let words = expected.trim_start_matches('!');
            let is_there = text.contains(words) || self.0.body().contains(words);
            assert_eq!(is_there, words == *expected, "{expected} in: {text}");
        }
        self
    }
}
