//! The style, the script and the icon, which are built into the program.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use http::StatusCode;
use http::header::CACHE_CONTROL;

use crate::response::{self, Response};

/// Dayshift's icon, as SVG.
pub const ICON: &str = include_str!("../assets/icon.svg");

/// The text of these files of `assets/style`, as one sheet.
macro_rules! sheets {
    ($($name:literal,)+) => {
        concat!($(include_str!(concat!("../assets/style/", $name)),)+)
    };
}

/// The name and text of each of these files of `assets/script`.
macro_rules! modules {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("../assets/script/", $name))),)+]
    };
}

const STYLE: &str = sheets! {
    "base.css",
    "shell.css",
    "lists.css",
    "pages.css",
    "todos.css",
    "crew.css",
    "diff.css",
    "inbox.css",
};

/// The script's modules. Every page runs them all.
pub(crate) const MODULES: &[(&str, &str)] = modules! {
    "board.js",
    "chooser.js",
    "crew.js",
    "dom.js",
    "drafts.js",
    "focus.js",
    "forms.js",
    "keys.js",
    "live.js",
    "main.js",
    "morph.js",
    "notices.js",
    "pages.js",
    "palette.js",
    "picker.js",
    "repeats.js",
    "signin.js",
    "ticks.js",
    "todos.js",
    "typeahead.js",
};

/// The folder whose name is a hash of them all, so that a browser can keep them for good.
pub(crate) static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    (ICON, STYLE, MODULES).hash(&mut hasher);
    format!("/assets/{:016x}", hasher.finish())
});

/// The file at a path under `/assets/`. It needs no sign-in.
pub fn asset(path: &str) -> Response {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    let (kind, text) = match (name, MODULES.iter().find(|module| module.0 == name)) {
        (_, Some(module)) => ("text/javascript", module.1),
        ("app.css", _) => ("text/css", STYLE),
        ("icon.svg", _) => ("image/svg+xml", ICON),
        _ => {
            return response::text(
                StatusCode::NOT_FOUND,
                "text/plain",
                "There is no such file\n".to_owned(),
            );
        }
    };
    // During an upgrade, a page may ask one replica for another's files.
    let keep = if folder == *FOLDER { "public, max-age=31536000, immutable" } else { "no-cache" };
    let mut file = response::text(StatusCode::OK, kind, text.to_owned());
    response::set_header(&mut file, CACHE_CONTROL, keep);
    file
}
