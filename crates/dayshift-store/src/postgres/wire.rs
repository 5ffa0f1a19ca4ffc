//! One connection to PostgreSQL, on which statements travel together and no answer is awaited
//! for ever. The driver's own blocking client can do neither.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, Error, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::fault::Fault;
use crate::value::Param;

const MAX_PREPARED: usize = 128;

/// A kept plan does not notice that its tables have grown, so it is made again this often.
const USES_OF_A_PLAN: u32 = 1000;

/// A statement and its parameters.
pub(super) struct Request<'a> {
    sql: String,
    params: Vec<Param<'a>>,
    prepared: Option<Statement>,
}

impl<'a> Request<'a> {
    pub(super) fn new(sql: &str, params: Vec<Param<'a>>) -> Self {
        Self { sql: sql.replace('?', "$"), params, prepared: None }
    }

    fn typed(&self) -> Vec<(&(dyn ToSql + Sync), Type)> {
        let typed = self.params.iter().map(|param| match param {
            Param::Integer(value) => (value as _, Type::INT8),
            Param::Real(value) => (value as _, Type::FLOAT8),
            Param::Text(value) => (value as _, Type::TEXT),
        });
        typed.collect()
    }

    pub(super) async fn query(&self, client: &Client) -> Result<Vec<Row>, Error> {
        let typed = self.typed();
        let Some(statement) = &self.prepared else {
            return client.query_typed(&self.sql, &typed).await;
        };
        client.query(statement, &Vec::from_iter(typed.iter().map(|(value, _)| *value))).await
    }

    pub(super) async fn execute(&self, client: &Client) -> Result<u64, Error> {
        client.execute_typed(&self.sql, &self.typed()).await
    }
}

pub(super) struct Wire {
    client: Client,
    prepared: HashMap<(String, Vec<Type>), (u32, Option<Statement>)>,
    /// Whether the session is ours alone, so that a prepared statement stays ours.
    pub(super) may_prepare: bool,
    /// How long the server may take over one exchange.
    pub(super) limit: Duration,
    /// Last, since the socket closes in good order only once the client is gone.
    socket: Socket,
}

struct Socket {
    runtime: Option<Runtime>,
    task: JoinHandle<Result<(), Error>>,
    abandoned: bool,
}

impl Socket {
    fn within<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Fault> {
        within(self.runtime.as_ref().expect("the runtime is taken only as it drops"), limit, work)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let runtime = self.runtime.take().expect("the runtime is taken only as it drops");
        if !self.abandoned {
            let goodbye = async { timeout(Duration::from_millis(100), &mut self.task).await };
            drop(runtime.block_on(goodbye));
        }
        runtime.shutdown_background();
    }
}

fn within<T>(
    runtime: &Runtime,
    limit: Duration,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Fault> {
    let outcome = runtime.block_on(async { timeout(limit, work).await });
    outcome.map_err(|_| Fault::Silence)?.map_err(Fault::Driver)
}

impl Wire {
    pub(super) fn open(
        config: &Config,
        tls: MakeRustlsConnect,
        limit: Duration,
    ) -> Result<Self, Fault> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Fault::System)?;
        match within(&runtime, limit, config.connect(tls)) {
            Ok((client, connection)) => {
                let task = runtime.spawn(connection);
                let socket = Socket { runtime: Some(runtime), task, abandoned: false };
                Ok(Self { client, prepared: HashMap::new(), may_prepare: true, limit, socket })
            }
            Err(fault) => {
                // Merely dropping it would wait for a name lookup that hangs.
                runtime.shutdown_background();
                Err(fault)
            }
        }
    }

    /// Gives it up: it is to be closed without a word to the server.
    pub(super) fn abandon(&mut self) {
        self.socket.abandoned = true;
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.socket.abandoned
    }

    /// Spares the server from planning a statement that it has been sent before.
    pub(super) fn prepare(&mut self, request: &mut Request<'_>) -> Result<(), Fault> {
        if !self.may_prepare {
            return Ok(());
        }
        if self.prepared.len() >= MAX_PREPARED {
            self.prepared.clear();
        }
        let types = Vec::from_iter(request.typed().into_iter().map(|(_, kind)| kind));
        let (uses, kept) = self.prepared.entry((request.sql.clone(), types.clone())).or_default();
        // Preparing is a round trip, which a statement that is used once would never win back.
        if *uses % USES_OF_A_PLAN == 1 {
            let prepared = self.client.prepare_typed(&request.sql, &types);
            *kept = Some(self.socket.within(self.limit, prepared)?);
        }
        *uses = uses.wrapping_add(1);
        request.prepared = kept.clone();
        Ok(())
    }

    /// Sends `earlier` and then `last` in one round trip, and gives the answers or the first error.
    pub(super) fn exchange<T>(
        &self,
        earlier: &[Request<'_>],
        last: impl AsyncFnOnce(&Client) -> Result<T, Error>,
    ) -> Result<(Vec<Vec<Row>>, T), Fault> {
        self.socket.within(self.limit, async {
            let mut sent = Vec::new();
            for request in earlier {
                sent.push(send(Box::pin(request.query(&self.client))).await);
            }
            let last = pin!(last(&self.client));
            let last = send(last).await;
            let mut answers = Vec::new();
            for answer in sent {
                answers.push(receive(answer).await?);
            }
            Ok((answers, receive(last).await?))
        })
    }
}

/// The driver sends a statement when its future is first polled.
async fn send<F: Future + Unpin>(mut statement: F) -> (Poll<F::Output>, F) {
    (poll_fn(|context| Poll::Ready(Pin::new(&mut statement).poll(context))).await, statement)
}

async fn receive<F: Future>((first, statement): (Poll<F::Output>, F)) -> F::Output {
    match first {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => statement.await,
    }
}
