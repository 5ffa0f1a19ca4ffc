//! How a person is told of a TODO that waits for them, in a terminal or in a notification.

use dayshift_api::work::{Need, Question, Waiting};

/// The kind of need and whose it is: `question from ann`.
pub fn kind(need: &Need) -> String {
    match (need.waiting, &need.by) {
        (Waiting::Question, Some(by)) => format!("question from {by}"),
        (Waiting::Review, Some(by)) => format!("review of work by {by}"),
        (waiting, _) => waiting.to_string(),
    }
}

/// What was asked, what was done, or why it is parked.
pub fn text(need: &Need) -> &str {
    let text = need.question.as_ref().or(need.summary.as_ref()).or(need.reason.as_ref());
    text.map_or("", String::as_str)
}

/// A question's options, each with its mark: a number, if that chooses it.
pub fn options(need: &Need) -> Vec<(String, &str)> {
    let is_numbered = Question::is_answered_by_number(&need.options);
    let mark = |place: usize| if is_numbered { format!("{place}.") } else { "-".to_owned() };
    need.options.iter().zip(1..).map(|(option, place)| (mark(place), option.as_str())).collect()
}

/// Where the work is, as far as that is known: `branch fix, commit abc123`.
pub fn location(need: &Need) -> Option<String> {
    let branch = need.branch.iter().map(|branch| format!("branch {branch}"));
    let commit = need.commit.iter().map(|commit| format!("commit {commit}"));
    branch.chain(commit).reduce(|branch, commit| format!("{branch}, {commit}"))
}

/// The commands that end the wait, each ending with `flags`. None holds any of the TODO's text.
pub fn commands(need: &Need, flags: &str) -> Vec<String> {
    let id = need.id;
    let words = match need.waiting {
        Waiting::Question if Question::is_answered_by_number(&need.options) => {
            vec![format!("answer {id} NUMBER")]
        }
        Waiting::Question => vec![format!("answer {id} \"ANSWER\"")],
        Waiting::Review => vec![format!("approve {id}"), format!("reject {id} \"REASON\"")],
        _ => vec![format!("resume {id}")],
    };
    words.iter().map(|words| format!("dayshift todo {words}{flags}")).collect()
}
