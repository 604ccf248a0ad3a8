//! Opening the viewer and its window.

use std::path::PathBuf;

use winit::event_loop::EventLoop;

use super::window::Shell;
use super::worker::Link;
use crate::cli::flags::Flags;
use crate::cli::status::SUCCESS;
use crate::cli::{interrupt, terminal};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::settings::Device;
use crate::viewer::{Event, Viewer};

// The help lists the keys of Python's `Options`. Most of these others serve the files of data that `render` writes, and its batches.
#[derive(clap::Args)]
#[command(mut_arg("alpha_cutoff", |flag| flag.hide(true)), mut_arg("depth_unit", |flag| flag.hide(true)))]
#[command(mut_arg("timeout", |flag| flag.hide(true)), mut_arg("max_memory", |flag| flag.hide(true)))]
#[command(mut_arg("environment_rotation", |flag| flag.hide(true)), mut_arg("glass_alpha", |flag| flag.hide(true)))]
#[command(mut_arg("ground_strength", |flag| flag.hide(true)), mut_arg("ground_reflection", |flag| flag.hide(true)))]
#[command(mut_arg("still_lights", |flag| flag.hide(true)), mut_arg("z_channel", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A scene file, a model, or demo:NAME [default: the demos]
    input: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.flags.settings(Device::Auto)?;
    let viewer = match &arguments.input {
        Some(input) => Viewer::open(input, settings)?,
        None => Viewer::demos(settings)?,
    };
    terminal::report("warning", viewer.scene().warnings());
    let mut builder = EventLoop::with_user_event();
    // That menu would take Cmd-Q, and end the program with no warning of unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|_| {
        let input = arguments.input.clone().unwrap_or("demo:gallery".into());
        failure(format!(
            "there is no display to open a window on; `rushlight render {}` draws a picture without one",
            input.display()
        ))
    })?;
    let size = viewer.size();
    let link = Link::start(viewer.saving_in(""), event_loop.create_proxy());
    let sender = link.clone();
    interrupt::divert(move || sender.send(Event::Closed, true));
    let mut shell = Shell::new(link, size);
    event_loop.run_app(&mut shell).map_err(|cause| failure(format!("the window failed: {cause}")))?;
    shell.fault.map_or(Ok(SUCCESS), |cause| Err(failure(format!("the window failed: {cause}"))))
}

fn failure(message: String) -> Error {
    Error::new(ErrorKind::Io, Diagnostic::new(message))
}
