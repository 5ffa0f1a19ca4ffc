//! `dayshift --help`, which lists the commands by job.

use clap::Command;

/// The commands of each job, in the order shown. Any that is in none comes last.
const JOBS: [(&str, &str); 6] = [
    ("Daily", "status inbox todo import run logs crew serve"),
    ("Setup", "setup demo doctor workspace notify completions"),
    ("Bug and requirement", "triage requirement"),
    (
        "Date and time",
        "get-current-time time parse-time format-time convert-time convert-timezone \
         get-timezone-info days-until add-time subtract-time calculate-duration next-occurrence \
         get-business-days calculate-business-hours list-holidays find-meeting-times",
    ),
    ("Team", "login logout whoami member token health"),
    ("Data", "export backup reindex model"),
];

const ENDING: &str = "\
With no command, dayshift is an MCP server on standard input and output.
`dayshift help COMMAND` explains one command.

Examples:
  dayshift setup claude-code
  dayshift todo add Fix the login --due friday
  dayshift import plan.md
  dayshift run --agent claude --check 'npm test'
  dayshift status
  dayshift parse-time \"next Friday 3pm Berlin\"";

/// Gives `root`, which has every command, its help.
pub(super) fn add_to(root: Command) -> Command {
    let mut sections = String::new();
    for (job, names) in JOBS {
        sections += &section(job, names.split(' ').filter_map(|name| root.find_subcommand(name)));
    }
    let has_job = |name| JOBS.iter().any(|(_, names)| names.split(' ').any(|it| it == name));
    sections += &section("Other", root.get_subcommands().filter(|it| !has_job(it.get_name())));
    root.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{sections}Options:\n{{options}}\n\n{ENDING}"
    ))
}

/// Clap has one list for all of a command's subcommands, so each job is the help of a command.
fn section<'a>(job: &str, commands: impl Iterator<Item = &'a Command>) -> String {
    let listed = commands.map(|command| {
        let about = command.get_about().cloned().unwrap_or_default();
        Command::new(command.get_name().to_owned()).about(about)
    });
    let list = Command::new("dayshift")
        .subcommands(listed)
        .disable_help_subcommand(true)
        .max_term_width(super::tree::HELP_WIDTH)
        .help_template(format!("{job} commands:\n{{subcommands}}"))
        .render_help();
    format!("{list}\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_command_of_a_job_exists() {
        let root = crate::cli::tree::whole();
        for name in super::JOBS.iter().flat_map(|(_, names)| names.split(' ')) {
            assert!(root.find_subcommand(name).is_some(), "{name}");
        }
    }
}
