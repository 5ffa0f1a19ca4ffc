//! The event listener, against a real server that is killed and restarted.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use dayshift_api::Cancellation;
use dayshift_remote::{Credential, Options, Remote};
use dayshift_views::listener::{Listener, Pace, Signal};

use crate::support::Sandbox;

const TOKEN: &str = "a-token-for-this-test";

#[test]
fn it_outlasts_a_killed_server_and_misses_nothing() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop").with("DAYSHIFT_TOKEN", TOKEN);
    let take = |title| {
        sandbox.ok(&["todo", "create", title]);
        sandbox.ok(&["todo", "claim", "--agent", "fixer"]);
    };
    let mut server = sandbox.serve();
    let url = format!("http://{}", server.address).parse().unwrap();
    let options = Options::new(url, Credential::token(TOKEN));
    let client = Remote::new(options).unwrap();
    // Only cancelling can end a wait this long.
    let pace = Pace { wait: Duration::from_secs(3600), ..Pace::default() };
    let stop = Arc::new(Cancellation::default());
    let (sender, signals) = channel();
    let listener = std::thread::spawn({
        let stop = stop.clone();
        let tell = move |signal| sender.send(signal).unwrap();
        move || Listener::new("shop").paced(pace).run(&client, &stop, tell)
    });
    let next = || loop {
        match signals.recv_timeout(Duration::from_secs(90)).unwrap() {
            Signal::Connection(connection) => break connection.label().text,
            Signal::Notice(notice) => break notice.with_title(),
            _ => {}
        }
    };

    assert_eq!(next(), "live");
    // The cursor is fixed by now, so what follows is after it.
    take("Before");
    assert_eq!(next(), "fixer took T-1: Before");
    server.signal("KILL");
    server.wait();
    take("Meanwhile");
    assert_eq!(next(), "reconnecting");
    let _restarted = sandbox.serve_at(&server.address);
    take("After");
    assert_eq!(
        [next(), next(), next()],
        ["live", "fixer took T-2: Meanwhile", "fixer took T-3: After"]
    );
    stop.cancel();
    listener.join().unwrap();
}
