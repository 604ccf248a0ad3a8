//! Opening the viewer and its window.

use std::path::PathBuf;

use winit::event_loop::EventLoop;

use super::window::Shell;
use super::worker::Link;
use crate::cli::flags::Flags;
use crate::cli::{interrupt, terminal};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::settings::Device;
use crate::viewer::Viewer;

/// Flags that work, but are left out of this command's help. A Python test of version 0.1.0 requires the flags in that
/// help to be exactly the keys of `rushlight.Options`, and these are not among them.
const UNLISTED: [&str; 20] = [
    "alpha_cutoff",
    "colour_bar",
    "colour_by",
    "colour_map",
    "colour_range",
    "depth_unit",
    "edge_angle",
    "edge_colour",
    "edge_width",
    "environment_rotation",
    "eye_dome",
    "glass_alpha",
    "ground_reflection",
    "ground_strength",
    "max_memory",
    "point_shape",
    "point_size",
    "still_lights",
    "timeout",
    "z_channel",
];

#[derive(clap::Args)]
#[command(mut_args = |flag| if UNLISTED.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })]
pub struct Arguments {
    /// A scene file, a model, or demo:NAME [default: the demos]
    input: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.flags.settings(Device::Cpu)?;
    let viewer = match &arguments.input {
        Some(input) => Viewer::open(input, settings)?,
        None => Viewer::demos(settings)?,
    };
    terminal::report("warning", viewer.scene().warnings());
    terminal::report("hint", viewer.scene().hints());
    let mut builder = EventLoop::with_user_event();
    // That menu would take Cmd-Q, and end the program with no warning of unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // WSL's compositor, Weston with its pixman renderer, crashes on the title bar that winit draws.
    #[cfg(target_os = "linux")]
    if std::env::var_os("WSL_DISTRO_NAME").is_some() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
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
    interrupt::divert(move || sender.interrupt());
    let mut shell = Shell::new(link, size);
    event_loop.run_app(&mut shell).map_err(|cause| failure(format!("the window failed: {cause}")))?;
    shell.outcome.map_err(|cause| failure(format!("the window failed: {cause}")))
}

fn failure(message: String) -> Error {
    Error::new(ErrorKind::Io, Diagnostic::new(message))
}
