//! One agent, with an MCP server of its own.

use serde_json::{Value, json};

use crate::support::{Sandbox, StdioServer};

pub struct Agent(pub StdioServer);

/// Whether a call was refused only because its wait for the lock ran out, as on a starved machine.
pub fn was_kept_waiting(refusal: &Value) -> bool {
    refusal["code"] == "UNAVAILABLE" && refusal["retry_after_ms"].is_number()
}

impl Agent {
    pub fn new(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.stdio_command(&[]);
        command.env("RATE_LIMIT", "off").env("DAYSHIFT_TOOLSETS", "all");
        Self(StdioServer::start(command))
    }

    /// Agents whose servers are all up, and have not yet touched the database.
    pub fn many(sandbox: &Sandbox, count: usize) -> Vec<Self> {
        let mut agents: Vec<Self> = (0..count).map(|_| Self::new(sandbox)).collect();
        for agent in &mut agents {
            agent.ok("get_current_time", json!({}));
        }
        agents
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let mut tries = (0..5).map(|_| self.0.call(tool, arguments.clone()));
        tries.find(|answer| !answer.as_ref().is_err_and(was_kept_waiting)).expect("a stuck lock")
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments).unwrap()
    }

    /// Makes a TODO, and gives its id.
    pub fn create(&mut self, mut fields: Value) -> Value {
        fields["title"] = json!("Task");
        self.ok("todo_create", fields)["id"].take()
    }

    pub fn get(&mut self, id: &Value) -> Value {
        self.ok("todo_get", json!({"id": id}))
    }

    /// Every page of a list, whose total must be its length.
    pub fn rows(&mut self, mut filter: Value) -> Vec<Value> {
        filter["limit"] = json!(200);
        let mut rows = Vec::new();
        loop {
            let mut page = self.ok("todo_list", filter.clone());
            rows.append(page["items"].as_array_mut().unwrap());
            filter["cursor"] = page["next_cursor"].take();
            if filter["cursor"].is_null() {
                assert_eq!(page["total"], rows.len(), "{filter}");
                return rows;
            }
        }
    }

    /// Every event so far.
    pub fn events(&mut self) -> Vec<Value> {
        let mut events = Vec::new();
        let mut after = json!("0");
        loop {
            let mut page = self.ok("events_wait", json!({"after": after, "limit": 200}));
            if page["cursor"] == after {
                return events;
            }
            events.append(page["events"].as_array_mut().unwrap());
            after = page["cursor"].take();
        }
    }
}
