//! One call of an operation, and what it gives back.
//!
//! Both are typed inside a process. They are JSON only where an adapter or a server needs that.

use std::any::Any;
use std::fmt;

use serde_json::Value;

use crate::arguments::{argument_object, is_left_out};
use crate::entry::{Entry, RunsOn};
use crate::work::{Agent, Head};
use crate::{Code, Error, Operation, Result};

/// Something that carries out the operation `O`, given arguments that are coerced and checked.
pub trait Perform<O: Operation> {
    /// Carries it out.
    fn perform(&mut self, input: O) -> Result<O::Output>;
}

/// An operation and its arguments.
pub struct Invocation {
    entry: &'static Entry,
    arguments: Arguments,
    /// The agent that makes the call, if one may be making it.
    pub agent: Option<Agent>,
    /// What its worktree has checked out. It is no argument, so a retry may come with another.
    pub head: Head,
    /// Makes a write safe to repeat, as the `Idempotency-Key` header does: with the same key and
    /// arguments it happens once, and every call gets the first answer.
    pub request_key: Option<String>,
}

enum Arguments {
    Json(Value),
    Typed(Box<dyn AnyInput>),
}

trait AnyInput: Any + Send {
    fn to_json(&self) -> Result<Value>;
    fn other_workspace(&mut self) -> Option<&mut String>;
}

impl<O: Operation> AnyInput for O {
    fn to_json(&self) -> Result<Value> {
        serde_json::to_value(self).map_err(|error| internal_error::<O>(&error))
    }

    fn other_workspace(&mut self) -> Option<&mut String> {
        Operation::other_workspace(self)
    }
}

impl Invocation {
    /// A call with arguments as a client sent them.
    pub fn json(entry: &'static Entry, arguments: Value) -> Self {
        Self::new(entry, Arguments::Json(arguments))
    }

    pub(crate) fn typed<O: Operation>(entry: &'static Entry, input: O) -> Self {
        Self::new(entry, Arguments::Typed(Box::new(input)))
    }

    fn new(entry: &'static Entry, arguments: Arguments) -> Self {
        Self { entry, arguments, agent: None, head: Head::default(), request_key: None }
    }

    /// The operation.
    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// The operation's name.
    pub fn name(&self) -> &'static str {
        self.entry.spec.name
    }

    /// The arguments, to send to a server.
    pub fn into_json(self) -> Result<Value> {
        match self.arguments {
            Arguments::Json(arguments) => Ok(arguments),
            Arguments::Typed(input) => input.to_json(),
        }
    }

    /// A copy of the arguments as coercion leaves them, with nothing that was not given.
    pub fn coerced_arguments(&self) -> Result<Value> {
        let mut arguments = match &self.arguments {
            Arguments::Json(arguments) => arguments.clone(),
            Arguments::Typed(input) => input.to_json()?,
        };
        self.entry.shape().coerce_arguments(&mut arguments)?;
        Ok(arguments)
    }

    /// Gives it the workspace `default` if it names none, and passes each workspace that it names
    /// through `resolve`. What is malformed is left for the operation to refuse.
    pub fn resolve_workspaces(
        &mut self,
        default: &str,
        resolve: impl Fn(&str) -> Result<String>,
    ) -> Result<()> {
        if self.entry.runs_on == RunsOn::Caller {
            return Ok(());
        }
        if let Some(workspace) = self.workspace_or(default) {
            *workspace = resolve(workspace).map_err(|error| error.with_field("workspace"))?;
        }
        if let Some(field) = self.entry.spec.other_workspace
            && let Some(other) = self.other_workspace(field)
        {
            *other = resolve(other).map_err(|error| error.with_field(field))?;
        }
        Ok(())
    }

    fn workspace_or(&mut self, default: &str) -> Option<&mut String> {
        match &mut self.arguments {
            Arguments::Json(arguments) => {
                let workspace =
                    argument_object(arguments)?.entry("workspace").or_insert(Value::Null);
                if is_left_out(workspace) {
                    *workspace = default.into();
                }
                as_text(workspace)
            }
            Arguments::Typed(input) => {
                let workspace = (self.entry.workspace_of)(&mut **input)?;
                workspace.take_if(|given| is_left_out(&given.as_str().into()));
                Some(workspace.get_or_insert_with(|| default.to_owned()))
            }
        }
    }

    fn other_workspace(&mut self, field: &str) -> Option<&mut String> {
        match &mut self.arguments {
            Arguments::Json(arguments) => as_text(arguments.get_mut(field)?),
            Arguments::Typed(input) => input.other_workspace(),
        }
    }

    pub(crate) fn perform<O: Operation>(self, performer: &mut impl Perform<O>) -> Result<Output> {
        let output = performer.perform(self.decode()?)?;
        Ok(Output(OutputData::Typed(Box::new(OutputOf::<O>(output)))))
    }

    /// The arguments, coerced and checked. `O` must be its operation.
    pub fn decode<O: Operation>(self) -> Result<O> {
        let shape = self.entry.shape();
        let mut arguments = match self.arguments {
            Arguments::Json(arguments) => arguments,
            Arguments::Typed(input) => {
                let input: O = downcast::<O, _>(input)?;
                if shape.accepts(&input) {
                    return Ok(input);
                }
                // So a blank or overlong value fares as it would from any other client.
                input.to_json()?
            }
        };
        shape.coerce_arguments(&mut arguments)?;
        serde_json::from_value(arguments).map_err(|error| unreadable(&error.to_string()))
    }
}

/// The refusal of arguments that serde could not read. A moment or an id gives its own, as text.
fn unreadable(cause: &str) -> Error {
    let own = cause.split_once(": ").and_then(|(code, message)| {
        let code = code.split(' ').next()?;
        Some(Error::new(serde_json::from_value(code.into()).ok()?, message))
    });
    own.unwrap_or_else(|| {
        Error::new(Code::InvalidArgument, format!("The arguments do not fit: {cause}"))
    })
}

impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Invocation({})", self.name())
    }
}

fn as_text(value: &mut Value) -> Option<&mut String> {
    match value {
        Value::String(text) => Some(text),
        _ => None,
    }
}

/// An operation's result, ready to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The result as a JSON object.
    pub json: String,
    /// Its text form, where that is not the JSON: see [`Operation::text`].
    pub text: Option<String>,
}

/// An operation's result: as the operation gave it, or as the [`Answer`] of a server.
pub struct Output(OutputData);

enum OutputData {
    Json(Answer),
    Typed(Box<dyn AnyOutput>),
}

trait AnyOutput: Any + Send {
    fn to_answer(&self) -> Result<Answer>;
}

struct OutputOf<O: Operation>(O::Output);

impl<O: Operation> AnyOutput for OutputOf<O> {
    fn to_answer(&self) -> Result<Answer> {
        let json = serde_json::to_string(&self.0).map_err(|error| internal_error::<O>(&error))?;
        Ok(Answer { json, text: O::text(&self.0) })
    }
}

impl Output {
    /// The result, ready to send.
    pub fn into_answer(self) -> Result<Answer> {
        match self.0 {
            OutputData::Json(answer) => Ok(answer),
            OutputData::Typed(output) => output.to_answer(),
        }
    }

    /// The same, keeping this.
    pub fn to_answer(&self) -> Result<Answer> {
        match &self.0 {
            OutputData::Json(answer) => Ok(answer.clone()),
            OutputData::Typed(output) => output.to_answer(),
        }
    }

    /// The result of `O`, which must be the operation that gave it.
    pub fn into_typed<O: Operation>(self) -> Result<O::Output> {
        match self.0 {
            OutputData::Json(answer) => {
                serde_json::from_str(&answer.json).map_err(|error| internal_error::<O>(&error))
            }
            OutputData::Typed(output) => Ok(downcast::<O, OutputOf<O>>(output)?.0),
        }
    }
}

impl From<Answer> for Output {
    fn from(answer: Answer) -> Self {
        Self(OutputData::Json(answer))
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_answer().fmt(f)
    }
}

fn downcast<O: Operation, T: Any>(value: Box<dyn Any>) -> Result<T> {
    let value =
        value.downcast().map_err(|_| internal_error::<O>(&"the type of another operation"))?;
    Ok(*value)
}

fn internal_error<O: Operation>(cause: &dyn fmt::Display) -> Error {
    Error::new(Code::InternalError, format!("{}: {cause}", O::SPEC.name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::time::Echo;
    use crate::work::TodoMove;

    fn resolved(name: &str, arguments: Value) -> Result<Value> {
        let resolve = |text: &str| match text {
            "gone" => Err(Error::invalid("workspace", "Gone")),
            text => Ok(format!("/{text}")),
        };
        let mut invocation = Invocation::named(name, arguments)?;
        invocation.resolve_workspaces("here", resolve)?;
        invocation.into_json()
    }

    #[test]
    fn workspaces_are_found_however_the_arguments_were_sent() {
        let here = || json!({"workspace": "/here"});
        for (name, sent, expected) in [
            ("echo", json!(null), json!(null)),
            ("todo_list", json!(null), here()),
            ("todo_list", json!({"workspace": "null"}), here()),
            ("todo_list", json!({"workspace": " "}), here()),
            ("todo_list", json!(r#" {"workspace":"a"}"#), json!({"workspace": "/a"})),
            ("todo_list", json!({"workspace": 7}), json!({"workspace": 7})),
            ("todo_list", json!("{broken"), json!("{broken")),
            ("todo_list", json!([1]), json!([1])),
            ("todo_move", json!({"to": "a"}), json!({"to": "/a", "workspace": "/here"})),
            ("workspace_link", json!({"to": "a"}), json!({"to": "a", "workspace": "/here"})),
        ] {
            assert_eq!(resolved(name, sent.clone()).unwrap(), expected, "{name} {sent}");
        }
        assert_eq!(resolved("todo_move", json!({"to": "gone"})).unwrap_err().field.unwrap(), "to");
    }

    #[test]
    fn a_typed_calls_workspaces_are_resolved_too() {
        for (given, expected) in [(None, "/here"), (Some(" "), "/here"), (Some("b"), "/b")] {
            let workspace = given.map(str::to_owned);
            let input = TodoMove { to: "a".into(), workspace, ..TodoMove::default() };
            let mut invocation = Invocation::of(input).unwrap();
            invocation.resolve_workspaces("here", |text| Ok(format!("/{text}"))).unwrap();
            let sent = invocation.into_json().unwrap();
            assert_eq!([&sent["to"], &sent["workspace"]], ["/a", expected]);
        }
    }

    #[test]
    fn an_unreadable_moment_or_id_is_refused_in_its_own_words() {
        let resume = Invocation::named("crew_resume", json!({"paused_at": "noon"})).unwrap();
        let error = resume.decode::<crate::crew::CrewResume>().unwrap_err();
        assert_eq!(
            (error.code, error.message.starts_with("\"noon\"")),
            (Code::InvalidDateFormat, true)
        );
        let id = serde_json::from_value::<crate::TodoId>(json!("K")).unwrap_err();
        assert_eq!(unreadable(&id.to_string()).code, Code::NotFound);
    }

    struct Echoer;

    impl Perform<Echo> for Echoer {
        fn perform(&mut self, input: Echo) -> Result<crate::time::Echoed> {
            Ok(crate::time::Echoed { text: input.text })
        }
    }

    fn echo(text: String) -> Result<Output> {
        Invocation::of(Echo { text })?.perform::<Echo>(&mut Echoer)
    }

    #[test]
    fn a_typed_call_hands_over_the_very_values_and_keeps_to_the_limits() {
        let text = "hello".to_owned();
        let address = text.as_ptr();
        let echoed = echo(text).unwrap().into_typed::<Echo>().unwrap();
        assert_eq!(echoed.text.as_ptr(), address);

        assert_eq!(echo("a".repeat(10_000_000)).unwrap_err().code, Code::LimitExceeded);
        let mismatch = echo("a".into()).unwrap().into_typed::<TodoMove>().unwrap_err();
        assert_eq!(mismatch.code, Code::InternalError);
    }
}
