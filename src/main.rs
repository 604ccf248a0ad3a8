//! The `rushlight` command.

fn main() -> std::process::ExitCode {
    rushlight::run_command_line(std::env::args_os()).into()
}
