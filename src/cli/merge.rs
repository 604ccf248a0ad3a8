//! `rushlight merge`.

use std::path::PathBuf;

use super::status::SUCCESS;
use super::{interrupt, terminal};
use crate::error::Result;
use crate::formats::PictureFormat;
use crate::picture::Picture;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pictures that `render --region` wrote
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// The whole picture; EXR and NPY need parts in EXR
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let format = (arguments.output.as_os_str() != "-")
        .then(|| PictureFormat::from_path(&arguments.output))
        .transpose()?;
    let whole = Picture::merge(&arguments.parts.iter().map(Picture::open).collect::<Result<Vec<_>>>()?)?;
    match format {
        Some(_) => interrupt::shielded(|| whole.save(&arguments.output))?,
        None => terminal::check_takes_bytes()
            .and_then(|()| terminal::output(whole.encode(PictureFormat::Png)?))?,
    }
    Ok(SUCCESS)
}
