//! `rushlight sheet`.

use std::num::NonZero;
use std::path::PathBuf;

use super::batch::{Input, check_spared, write_output};
use super::flags::Flags;
use super::status::{FAILURE, SUCCESS};
use super::terminal;
use crate::error::{ErrorKind, Result};
use crate::formats::PictureFormat;
use crate::render::{Renderer, Sheet, angles_of_side};
use crate::scene::Scene;
use crate::settings::Device;

#[derive(clap::Args)]
#[command(mut_arg("size", |flag| flag.help("The size of each picture [default: 400 pixels along its longer side]")))]
pub struct Arguments {
    /// Scene files, models, folders of them, or demo:NAME
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The sheet's file
    #[arg(short, long, value_name = "OUT", default_value = "sheet.png")]
    output: PathBuf,
    /// Draw each input from these sides, at one scale: front, back, left, right, top, bottom or AZIMUTH:ELEVATION
    #[arg(long, value_name = "VIEW,...", value_delimiter = ',', value_parser = |text: &str| angles_of_side(text).map(|(name, _)| name), allow_hyphen_values = true, conflicts_with_all = ["azimuth", "elevation"])]
    views: Vec<String>,
    /// How many pictures make a row [default: an input's views, or enough for a square]
    #[arg(long, value_name = "N")]
    columns: Option<NonZero<usize>>,
    /// Let the inputs use only files under this folder
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments @ Arguments { output, views, .. }: &Arguments) -> Result<u8> {
    let (settings, format) = (arguments.flags.settings(Device::Cpu)?, PictureFormat::from_path(output)?);
    format.check(settings.transparent, false)?;
    check_spared(output, &arguments.flags.environment, "the environment")?;
    let mut inputs = Vec::new();
    for path in &arguments.inputs {
        let (found, passed_over) = Input::find(path)?;
        terminal::report("note", &passed_over);
        inputs.extend(found);
    }

    let (mut sheet, mut renderer, mut failures) = (Sheet::new(), Renderer::new(), 0);
    let quota = settings.quota.from_now();
    for input in &inputs {
        let quota = quota.with_new_time();
        let drawn = Scene::open_limited(&input.path, arguments.root.as_deref(), quota).and_then(|scene| {
            check_spared(output, scene.files(), "a file that an input uses")?;
            terminal::report("warning", scene.warnings());
            let is_shared = inputs.iter().filter(|other| other.name == input.name).count() > 1;
            let name = if is_shared { &input.path } else { &input.name }.to_string_lossy();
            let name = if inputs.len() > 1 || views.is_empty() { name } else { "".into() };
            sheet.add_views(&mut renderer, (&name, &scene), views, &settings.clone().quota(quota))
        });
        match drawn {
            Err(error) if error.kind() == ErrorKind::Settings => {
                return Err(error.about(input.path.display()));
            }
            Err(error) => {
                terminal::report_failure(&error.about(input.path.display()));
                failures += 1;
            }
            Ok(()) => {}
        }
    }
    if failures < inputs.len() {
        let picture = sheet.to_picture(arguments.columns.map(NonZero::get))?;
        terminal::report("warning", &picture.report().warnings);
        write_output(output, &picture.encode(format)?)?;
        terminal::say(format_args!("wrote {} ({}x{})", output.display(), picture.width(), picture.height()));
    }
    Ok(if failures > 0 { FAILURE } else { SUCCESS })
}
