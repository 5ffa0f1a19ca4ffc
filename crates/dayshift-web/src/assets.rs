//! The style, the script and the icon, which are built into the program.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use http::StatusCode;
use http::header::CACHE_CONTROL;

use crate::response::{self, Response};

/// Dayshift's icon, as SVG.
pub const ICON: &str = include_str!("../assets/icon.svg");

const STYLE: &str = concat!(
    include_str!("../assets/style/base.css"),
    include_str!("../assets/style/shell.css"),
    include_str!("../assets/style/lists.css"),
    include_str!("../assets/style/pages.css"),
);

/// The script's modules, of which the first is the one to run.
pub(crate) const MODULES: [(&str, &str); 11] = [
    ("main.js", include_str!("../assets/script/main.js")),
    ("dom.js", include_str!("../assets/script/dom.js")),
    ("drafts.js", include_str!("../assets/script/drafts.js")),
    ("forms.js", include_str!("../assets/script/forms.js")),
    ("keys.js", include_str!("../assets/script/keys.js")),
    ("live.js", include_str!("../assets/script/live.js")),
    ("morph.js", include_str!("../assets/script/morph.js")),
    ("pages.js", include_str!("../assets/script/pages.js")),
    ("picker.js", include_str!("../assets/script/picker.js")),
    ("signin.js", include_str!("../assets/script/signin.js")),
    ("ticks.js", include_str!("../assets/script/ticks.js")),
];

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
