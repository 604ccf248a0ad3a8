//! `rushlight diff`.

use std::path::PathBuf;

use super::batch::check_spared;
use super::status::{FAILURE, SUCCESS};
use super::{interrupt, terminal};
use crate::error::Result;
use crate::picture::Picture;

#[derive(clap::Args)]
pub struct Arguments {
    /// A picture
    a: PathBuf,
    /// Another, in any format
    b: PathBuf,
    /// Write a picture of where they differ
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// How far a channel may differ, in 255ths
    #[arg(long, value_name = "N", default_value_t = 0.0, allow_negative_numbers = true)]
    tolerance: f32,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    if let Some(path) = &arguments.output {
        check_spared(path, [&arguments.a, &arguments.b], "one of the pictures")?;
    }
    let (a, b) = (Picture::open(&arguments.a)?, Picture::open(&arguments.b)?);
    if (a.width(), a.height()) != (b.width(), b.height()) {
        terminal::output(format!(
            "the sizes differ: {}x{} and {}x{}\n",
            a.width(),
            a.height(),
            b.width(),
            b.height()
        ))?;
        return Ok(FAILURE);
    }
    let difference = a.compare(&b, arguments.tolerance)?;
    if let Some(path) = &arguments.output {
        interrupt::shielded(|| difference.picture.save(path))?;
    }
    let (differing, all) = (difference.pixels, u64::from(a.width()) * u64::from(a.height()));
    terminal::output(match (differing, difference.largest) {
        (_, 0.0) => "the pictures are identical\n".into(),
        (0, largest) => format!("the pictures agree: the largest difference is {largest}/255\n"),
        (_, largest) => {
            let share = 100.0 * differing as f64 / all as f64;
            format!("{differing} of {all} pixels differ ({share:.3}%), by up to {largest}/255\n")
        }
    })?;
    Ok(if differing == 0 { SUCCESS } else { FAILURE })
}
