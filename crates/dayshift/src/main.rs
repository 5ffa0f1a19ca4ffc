//! The `dayshift` program.

fn main() -> std::process::ExitCode {
    dayshift::run()
}
