//! What screens say in place of tools, commands and arguments.

/// A sentence that holds the first text becomes the second, or goes. The first match counts.
pub(super) const SENTENCES: &[(&str, &str)] = &[
    // Workspaces
    ("dayshift workspace delete", ""),
    ("dayshift workspace restore", "Restore, on the list of workspaces, brings it back"),
    ("workspace_list", "The workspace picker lists them all"),
    ("workspace_link", ""),
    ("with --workspace", "Choose a workspace by its name instead"),
    // TODOs
    ("dayshift todo list --status claimed", "Wait for them, or Release their TODOs"),
    ("An admin can run `dayshift todo revoke`", "An admin can Release it"),
    ("dayshift todo revoke", "Release takes it from its holder first"),
    ("dayshift todo restore", "Restore brings it back"),
    ("dayshift todo reopen", "To cancel it all the same, Reopen it first"),
    ("A person can run `dayshift todo", "It waits for you in the Inbox"),
    ("dayshift status", "The Inbox lists what needs you"),
    ("To reopen it, call todo_update", "Reopen it first"),
    ("Read it again with todo_get", "Look at it again, then repeat the change if it still applies"),
    ("todo_list shows them", "Ids look like T-42"),
    ("give repeat with due", "To move the later ones, write Repeat anew as you change Due"),
    (
        "with any time of day in due",
        "Write “weekly”, “every 2 months”, “every Monday”, a cron line or an RRULE. A time of day goes in Due",
    ),
    // Triage and requirements
    ("dayshift triage undo", "Undo takes back the latest decision"),
    ("dayshift triage retry", "Run again runs it all the same"),
    ("dayshift requirement restore", "Restore brings it back"),
    ("requirement_list shows them all", "The Requirements tab lists them all"),
    ("Use force to take the document's", "Edit the requirement here instead"),
    // Access
    ("member_list", "Settings lists the members"),
    ("token_list", "Settings lists the tokens"),
    ("dayshift member set", "An admin of it can give you a role, in Settings"),
    (
        "dayshift member remove",
        "For their role and tokens in one workspace, Remove them in its Settings",
    ),
    ("dayshift token create", "Make another in Settings"),
    ("the id that `dayshift whoami`", "Give one email address, or their id"),
    ("Sign in with `dayshift login`", "Sign in first"),
    ("dayshift export --format csv", "Export one workspace's TODOs as CSV instead"),
    (
        "export them with --format csv",
        "To add one workspace's TODOs to this one, export them as CSV",
    ),
    (" --force` in a terminal", "Sign in again"),
    // Imports
    ("workspace_imports", "Choose one from the list of imports"),
    ("`dayshift import` on an export", "Keep a copy of it, then restore a backup"),
    ("name it with --source", "If this is another list, give it a name of its own"),
    ("add --source", "If it is the same, give it the same name"),
    ("--column FIELD=NAME", "Under Options, write FIELD=NAME in Columns, as the header spells it"),
    ("--column title=", "Under Options, write title=NAME in Columns to say where the titles are"),
    ("--date-order", "Under Options, choose how to read 03/04/2027"),
    (
        "--encoding names another",
        "It is not UTF-8, so its encoding was guessed. Options takes another",
    ),
    (
        "--encoding utf-16le",
        "For UTF-16 with no byte order mark, give utf-16le or utf-16be under Options",
    ),
    ("--encoding", "Mend that line, or name the encoding under Options"),
    // Time
    ("get_business_days", "Ask about a shorter time"),
    ("next_occurrence", "Give one interval"),
    ("date_order", "Name the month, or write YYYY-MM-DD"),
    // For agents alone
    ("todo_claim", ""),
    ("todo_comments", ""),
    ("todo_get", ""),
    ("todo_history", ""),
    ("todo_update", ""),
    ("triage_list", ""),
    ("pass the lease", "Only its holder can do that"),
    ("pass its lease", ""),
    ("pass it as agent", ""),
    ("Pass the last answer's cursor", "Go back to the top of the list"),
    ("the same idempotency_key", "Send it again: it will not be done twice"),
];

/// What screens call the arguments whose names are not plain words.
pub(super) const CAPTIONS: &[(&str, &str)] = &[
    ("acceptance_criteria", "acceptance criteria"),
    ("actor_id", "who acted"),
    ("business_days", "business days"),
    ("business_hours", "working hours"),
    ("custom_format", "the pattern"),
    ("depends_on", "Depends on"),
    ("due_after", "Due after"),
    ("due_before", "Due before"),
    ("end_date", "the end"),
    ("end_time", "the end"),
    ("holiday_calendar", "holiday calendar"),
    ("max_wait_seconds", "the longest wait"),
    ("not_before", "start date"),
    ("quiet_seconds", "the quiet time"),
    ("start_date", "the start"),
    ("start_from", "the start"),
    ("start_time", "the start"),
];
