//! Conversations with the real service.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod consent;
mod inbox;
mod queue;

use queue::Queue;

/// Plays each line of a script, and fails with all that went another way.
///
/// A line is turns joined by ` >> `. A turn is `what is said => part of the reply`, or only what is
/// said. A part that starts with `=` is the whole reply. `[a|b]` stands for a line with each.
fn play(script: &str) {
    let mut queue = Queue::new();
    let mut faults = Vec::new();
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    for line in lines.flat_map(variants) {
        let mut speaker = queue.speaker();
        let before = queue.changes();
        let mut changed = false;
        for turn in line.split(" >> ") {
            let (said, expected) = turn.split_once(" => ").unwrap_or((turn, ""));
            let answer = speaker.say(said);
            changed |= answer.done.is_some();
            let whole = expected.strip_prefix('=').map(|whole| answer.reply == whole);
            if !whole.unwrap_or_else(|| answer.reply.contains(expected)) {
                faults.push(format!("{said}\n  wanted {expected}\n  got    {}", answer.reply));
            }
        }
        assert_eq!(queue.changes() > before, changed, "{line}");
        if changed {
            queue = Queue::new();
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn variants(line: &str) -> Vec<String> {
    let Some((start, rest)) = line.split_once('[') else { return vec![line.to_owned()] };
    let (options, end) = rest.split_once(']').unwrap();
    options.split('|').flat_map(|option| variants(&format!("{start}{option}{end}"))).collect()
}

#[test]
fn questions_are_answered() {
    play(include_str!("questions.txt"));
}

#[test]
fn commands_are_read_back() {
    play(include_str!("commands.txt"));
}

#[test]
fn everyday_wordings_are_understood() {
    play(include_str!("wordings.txt"));
}

#[test]
fn slips_are_put_right() {
    play(include_str!("slips.txt"));
}

#[test]
fn conversations_run_their_course() {
    play(include_str!("conversations.txt"));
}
