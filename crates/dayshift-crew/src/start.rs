//! Putting a run together, and taking it down.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use dayshift_api::crew::CrewStatus;
use dayshift_api::semaphore::lock;
use dayshift_api::work::{EventKind, EventsWait, WorkspaceGet};
use dayshift_api::{Cancellation, Client, Code, Error, EventFollower, Pauses, Result};

use crate::crew::{Crew, State};
use crate::dispatch::Dispatcher;
use crate::event::{Event, Pause, Summary};
use crate::flush::Flush;
use crate::git::{Branch, Repository};
use crate::journal::Journal;
use crate::landing::Landing;
use crate::limits::Limits;
use crate::log::Logs;
use crate::options::{Control, Options};
use crate::outbox::Outbox;
use crate::publish::Publisher;
use crate::queue::Queue;
use crate::secrets::Secrets;
use crate::{files, gateway, leases, panics, recover};

const PAUSES: Pauses = Pauses {
    gather: Duration::from_millis(20),
    first_retry: Duration::from_millis(200),
    longest_retry: Duration::from_secs(5),
};

/// How long a run at a usage limit waits to hear whether that has been cleared.
const FIRST_REPORT: Duration = Duration::from_secs(5);

/// Works the queue of `client`'s own workspace, until that is finished or the run is stopped.
///
/// It is an error if it could not begin. What ends it later is in the summary.
pub fn run(
    client: Arc<dyn Client>,
    options: Options,
    control: Arc<Control>,
    observer: impl Fn(Event) + Send + Sync + 'static,
) -> Result<Summary> {
    let no_gateway = |error| {
        Error::new(
            Code::Unavailable,
            format!("No port on loopback can be opened for agents: {error}"),
        )
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(no_gateway)?;
    let address = listener.local_addr().map_err(no_gateway)?;
    let queue = Queue { client, control, observer: Arc::new(observer) };
    let crew = Arc::new(assemble(queue, options, address.to_string())?);
    crew.tell(Event::Began { workspace: crew.workspace.clone(), branch: crew.branch.title() });
    let weak = Arc::downgrade(&crew);
    thread::spawn(move || gateway::serve(&listener, &weak));

    let publisher = Publisher::start(&crew);
    if crew.options.agents.iter().any(|agent| crew.limits.reset(&**agent).is_some()) {
        crew.flush.request(FIRST_REPORT);
    }

    let over = Cancellation::default();
    let (landing, lander) = Landing::start(crew.clone());
    thread::scope(|scope| {
        scope.spawn(|| follow(&crew, &over));
        let work = || {
            recover::recover(&crew, &landing, &crew.journal)?;
            Dispatcher::new(crew.clone(), landing.clone()).run();
            Ok(())
        };
        if let Err(error) = panics::contain(work) {
            crew.abort(&error);
        }
        landing.stop();
        over.cancel();
        let _ = lander.join();
        // Unless it could not be repaired, and so may hold any work.
        if crew.journal.damaged().is_empty() {
            recover::remove_worktrees(&crew, &crew.journal);
        }
    });
    publisher.finish();
    let summary = crew.summary().clone();
    drop(crew);
    // It lets the gateway see that the run is over.
    let _ = TcpStream::connect(address);
    Ok(summary)
}

fn assemble(queue: Queue, mut options: Options, gateway: String) -> Result<Crew> {
    let (repository, current) = Repository::open(&options.folder)?;
    let workspace = queue.client.run(&WorkspaceGet::default())?;
    let state = State::default();
    state.is_review_the_rule.store(workspace.review, Ordering::SeqCst);
    let workspace = workspace.name;
    files::private_folder(&options.data_folder)?;
    // Git knows a worktree by its real path.
    options.data_folder =
        dunce::canonicalize(&options.data_folder).map_err(files::at(&options.data_folder))?;
    let data_folder = &options.data_folder;
    let logs = Logs::new(data_folder, &options.store, &workspace);
    files::private_folder(logs.folder())?;
    logs.prune();
    let branch = Branch::open(&repository, &options, &queue.control, current.as_deref())?;
    let place = repository.common_folder.to_string_lossy();
    let runs = data_folder.join("runs").join(files::name_for(&[
        &place,
        &options.store,
        &workspace.to_lowercase(),
    ]));
    Ok(Crew {
        journal: Journal::first_free(&runs)?,
        limits: Limits::open(data_folder)?,
        secrets: Secrets::among(&options.environment),
        outbox: Outbox::default(),
        flush: Flush::default(),
        dispatcher: thread::current(),
        state,
        options,
        queue,
        repository,
        branch,
        logs,
        workspace,
        gateway,
    })
}

/// Wakes the dispatcher whenever the queue changes, so that an idle run asks for nothing else.
fn follow(crew: &Crew, over: &Cancellation) {
    let mut follower =
        EventFollower::new(EventsWait { limit: Some(500), ..EventsWait::default() }, PAUSES);
    let mut knows_the_pause = false;
    while !over.sleep(follower.pause()) {
        let is_first = follower.cursor().is_none();
        let batch = match follower.poll(&*crew.queue.client, Duration::from_secs(50), over) {
            Ok(batch) => batch,
            Err(error) => {
                knows_the_pause = false;
                // After an outage the events still come. Otherwise they never will.
                if error.code != Code::Unavailable {
                    crew.jobs().iter().for_each(|job| leases::doubt(job));
                }
                // A claim then shows what is wrong, or finds the work that was not heard of.
                crew.wake();
                continue;
            }
        };
        let mut has_news = is_first;
        for event in batch.events {
            match &event.kind {
                EventKind::CrewPaused { reason } => {
                    let pause = Pause::Paused { by: event.actor.clone(), why: reason.clone() };
                    *lock(&crew.state.crew_pause) = Some(pause);
                }
                EventKind::CrewResumed => *lock(&crew.state.crew_pause) = None,
                // The answer to its report says which.
                EventKind::CrewLimitCleared { .. } => crew.flush.request(Duration::ZERO),
                _ => {}
            }
            has_news |= !matches!(
                event.kind,
                EventKind::TodoRenewed { .. } | EventKind::TodoCommented { .. }
            );
            let may_end_a_lease = matches!(
                event.kind,
                EventKind::TodoRevoked
                    | EventKind::TodoCancelled { .. }
                    | EventKind::TodoParked { .. }
                    | EventKind::TodoLeaseExpired
                    | EventKind::TodoAsked { .. }
            );
            for job in crew
                .jobs()
                .iter()
                .filter(|job| may_end_a_lease && job.id().to_string() == event.subject)
            {
                leases::doubt(job);
            }
        }
        knows_the_pause = knows_the_pause || read_pause(crew).is_ok();
        if has_news {
            crew.wake();
        }
    }
}

/// Reads whether the crew is paused, so that the run can say so. The queue itself holds it back.
fn read_pause(crew: &Crew) -> Result<()> {
    let status = crew.queue.client.run(&CrewStatus { limit: Some(1), ..CrewStatus::default() })?;
    let pause = status.paused.map(|it| Pause::Paused { by: it.by, why: it.reason });
    *lock(&crew.state.crew_pause) = pause;
    Ok(())
}
