//! What differs between GTK and the other window systems.

use dayshift_api::Result;
use tao::window::Window;
use wry::{WebView, WebViewBuilder};

/// Refuses clearly where the window library would panic.
#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) fn open_display() -> Result<()> {
    use dayshift_api::{Code, Error};

    // By this name a desktop matches the window with its entry, and so with its icon.
    gtk::glib::set_prgname(Some("mcp-web"));
    gtk::init().map_err(|_| {
        Error::new(Code::Unavailable, "There is no display to open a window on").with_hint(
            "Run it from a desktop, where DISPLAY or WAYLAND_DISPLAY is set. \
             Here, use `director` in the terminal, or `dayshift serve` and a browser",
        )
    })?;
    gtk::Window::set_default_icon_name("mcp-web");
    Ok(())
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(crate) fn open_display() -> Result<()> {
    Ok(())
}

/// Fills `window` with the web view.
#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) fn attach(view: WebViewBuilder<'_>, window: &Window) -> wry::Result<WebView> {
    use tao::platform::unix::WindowExtUnix;
    use wry::WebViewBuilderExtUnix;

    view.build_gtk(window.default_vbox().expect("a window has its box unless it is turned off"))
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(crate) fn attach(view: WebViewBuilder<'_>, window: &Window) -> wry::Result<WebView> {
    view.build(window)
}

/// On macOS the keys that copy, paste and quit belong to the menu, which lasts until it is dropped.
#[cfg(target_os = "macos")]
pub(crate) fn install_menu(on_quit: impl Fn() + Send + Sync + 'static) -> muda::Result<muda::Menu> {
    use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem as Item, Submenu};

    // The system's own Quit would end the program without asking about a draft.
    let quit = MenuItem::with_id("quit", "Quit Dayshift", true, "Cmd+Q".parse().ok());
    MenuEvent::set_event_handler(Some(std::sync::Arc::new(move |event: MenuEvent| {
        if event.id == "quit" {
            on_quit();
        }
    })));
    let undo = Item::undo(None);
    let redo = Item::redo(None);
    let all = Item::select_all(None);
    let cut = Item::cut(None);
    let copy = Item::copy(None);
    let paste = Item::paste(None);
    let menu = Menu::with_items(&[
        &Submenu::with_items("Dayshift", true, &[&Item::hide(None), &quit])?,
        &Submenu::with_items("Edit", true, &[&undo, &redo, &cut, &copy, &paste, &all])?,
    ])?;
    menu.init_for_nsapp();
    Ok(menu)
}

/// Text for a notification's body, which a freedesktop server reads as markup.
pub(crate) fn notification_body(text: &str) -> String {
    if cfg!(all(unix, not(target_os = "macos"))) {
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    } else {
        text.to_owned()
    }
}

/// Calls `stop` when the program is told to end.
#[cfg(unix)]
pub(crate) fn on_stop_signal(stop: impl Fn() + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        for _ in signals.forever() {
            stop();
        }
    });
    Ok(())
}

/// Windows ends a program that has no console by closing its window.
#[cfg(not(unix))]
pub(crate) fn on_stop_signal(_: impl Fn() + Send + 'static) -> std::io::Result<()> {
    Ok(())
}
