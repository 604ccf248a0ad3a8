//! Parsing a call, and running its command.

use std::ffi::OsString;
use std::sync::Once;

use clap::{CommandFactory, Parser, Subcommand};

use super::status::{FAILURE, SUCCESS, WRONG_CALL};
#[cfg(feature = "cli")]
use super::view;
use super::{demos, devices, diff, info, interrupt, merge, render, sheet, show, terminal};
use crate::error::ErrorKind;
use crate::formats::is_decoding_laz;

/// Turns scene and model files into pictures, with no GPU or display.
#[derive(Parser)]
#[command(name = "rushlight", version, after_help = "Try: rushlight render demo:gallery -o gallery.png")]
struct Call {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Draw scenes, models or demos
    Render(Box<render::Arguments>),
    /// Look at a scene, a model or the demos in a window, and edit them
    #[cfg(feature = "cli")]
    View(Box<view::Arguments>),
    /// Draw a scene or a model in the terminal
    Show(Box<show::Arguments>),
    /// Draw several views or models into one labelled picture
    Sheet(Box<sheet::Arguments>),
    /// Say what is in a file, and what is wrong with it
    Info(info::Arguments),
    /// Compare two pictures; exit with 1 if they differ
    Diff(diff::Arguments),
    /// Join regions into one picture
    Merge(merge::Arguments),
    /// List the demos, or write them out to edit
    Demos(demos::Arguments),
    /// List the GPUs that --device can use
    Devices,
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `rushlight` command and returns its exit status. The first argument is the program's name.
///
/// Unlike the rest of the library this prints, and ends the process on Ctrl-C unless the caller handles that itself.
///
/// ```
/// assert_eq!(rushlight::run_command_line(["rushlight", "info", "demo:cube"]), 0);
/// ```
pub fn run_command_line(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    quieten_the_laz_decoder();
    let call = match Call::try_parse_from(arguments.into_iter().map(Into::into)) {
        Ok(call) => call,
        Err(message) => {
            // There is nowhere left to report a failure to print.
            let _ = message.print();
            return if message.use_stderr() { WRONG_CALL } else { SUCCESS };
        }
    };
    interrupt::watch();
    let outcome = match call.command {
        Command::Render(arguments) => render::run(&arguments),
        #[cfg(feature = "cli")]
        Command::View(arguments) => view::run(&arguments),
        Command::Show(arguments) => show::run(&arguments),
        Command::Sheet(arguments) => sheet::run(&arguments),
        Command::Info(arguments) => info::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Demos(arguments) => demos::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Devices => devices::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Call::command(), "rushlight", &mut script);
            terminal::output(script).map(|()| SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| {
        terminal::report_failure(&error);
        if error.kind() == ErrorKind::Settings { WRONG_CALL } else { FAILURE }
    })
}

/// Keeps the LAZ decoder's panics off the terminal. The reader catches them, and has a message of its own.
fn quieten_the_laz_decoder() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !is_decoding_laz() {
                usual(panic);
            }
        }));
    });
}
