//! The `rushlight` command.

fn main() -> std::process::ExitCode {
    rushlight::bindings::take_over_ctrl_c();
    rushlight::run_command_line(std::env::args_os()).into()
}
