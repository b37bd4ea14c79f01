//! The `rockbluff` command.

fn main() -> std::process::ExitCode {
    rockbluff::command_line(rockbluff::Loader::new())
}
