//! Drawing an input at a size that fits the terminal.

use std::path::PathBuf;

use super::probe::{self, Screen};
use super::protocols::Protocol;
use crate::cli::flags::Flags;
use crate::cli::status::SUCCESS;
use crate::cli::terminal;
use crate::error::Result;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::settings::Device;

/// The longest side in pixels. Terminals refuse or crop large pictures, and this is xterm's limit.
const LARGEST: u32 = 1000;

#[derive(clap::Args)]
#[command(mut_arg("size", |flag| flag.help("The picture's size in pixels [default: what fits the terminal]")))]
pub struct Arguments {
    /// A scene file, a model, or demo:NAME
    input: PathBuf,
    /// How the picture is sent [default: the best that the terminal says it knows]
    #[arg(long, value_enum, ignore_case = true)]
    protocol: Option<Protocol>,
    /// Let the input use only files under this folder
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mut settings = arguments.flags.settings(Device::Cpu)?;
    settings.quota = settings.quota.from_now();
    let scene = Scene::open_limited(&arguments.input, arguments.root.as_deref(), settings.quota)?;
    terminal::report("warning", scene.warnings());
    terminal::report("hint", scene.hints());

    let Screen { protocol, columns, rows, letter } =
        probe::screen(arguments.protocol != Some(Protocol::Blocks));
    let protocol = arguments.protocol.unwrap_or(protocol);
    let letter = if protocol == Protocol::Blocks { (1, 2) } else { letter };
    // The command and the next prompt stay in sight.
    let room = ((columns * letter.0).min(LARGEST), (rows.saturating_sub(2).max(1) * letter.1).min(LARGEST));
    let room = settings.size.is_none().then_some(room);
    // Pixels as large as letters need smooth edges the most.
    if protocol == Protocol::Blocks && settings.engine.is_none() && settings.quality.is_none() {
        settings.samples = settings.samples.or(Some(16));
    }
    let mut renderer = Renderer::new();
    let progress = renderer.progress();
    let picture = terminal::with_progress_bar(
        || progress.fraction(),
        || renderer.render(&scene, &settings.fitted_in(scene.size(), room)),
    )?;
    terminal::report("warning", &picture.report().warnings);
    terminal::output(protocol.encode(&picture)?).map(|()| SUCCESS)
}
