//! Several passes in one EXR file, as named channels.

use std::io::Cursor;

use exr::prelude::traits::*;
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer, LayerAttributes};

use super::pictures::unwritable;
use crate::error::{Error, Result};
use crate::picture::Picture;
use crate::settings::Pass;

/// Colour and depth have the names that OpenEXR gives them, so that viewers and compositors find them.
fn channel_names(pass: Pass) -> &'static [&'static str] {
    match pass {
        Pass::Colour => &["R", "G", "B", "A"],
        Pass::Depth => &["Z"],
        Pass::Mask => &["mask"],
        Pass::Id => &["id"],
        Pass::Linear => &["linear.R", "linear.G", "linear.B", "linear.A"],
        Pass::Albedo => &["albedo.R", "albedo.G", "albedo.B", "albedo.A"],
        Pass::Normal => &["normal.X", "normal.Y", "normal.Z"],
        Pass::Position => &["position.X", "position.Y", "position.Z"],
        Pass::Uv => &["uv.U", "uv.V"],
        Pass::Flow => &["flow.X", "flow.Y"],
    }
}

impl Picture {
    /// Encodes a picture for each of these passes as one EXR file. Colour is in `R`, `G`, `B` and `A`, depth in `Z`, and
    /// the others in channels such as `id` and `normal.X`.
    pub fn encode_passes(passes: &[Pass], pictures: &[Self]) -> Result<Vec<u8>> {
        let size_of = |picture: &Self| (picture.width() as usize, picture.height() as usize);
        let size = pictures.first().map(size_of).filter(|_| passes.len() == pictures.len());
        let Some(size) = size.filter(|&size| pictures.iter().all(|picture| size_of(picture) == size)) else {
            return Err(Error::settings("each pass needs a picture, and all must have one size"));
        };
        if pictures.iter().any(|picture| picture.region.is_some()) {
            return Err(Error::settings("a region's file holds one pass"));
        }
        let mut channels = Vec::new();
        for (&pass, picture) in passes.iter().zip(pictures) {
            let values = if picture.channels() == 4 { picture.premultiplied() } else { picture.to_linear() };
            for (index, &name) in channel_names(pass).iter().take(picture.channels()).enumerate() {
                let floats = || values.iter().skip(index).step_by(picture.channels()).copied().collect();
                let samples = picture
                    .to_ids()
                    .map_or_else(|| FlatSamples::F32(floats()), |ids| FlatSamples::U32(ids.into()));
                channels.push(AnyChannel::new(name, samples));
            }
        }
        let layer = Layer::new(
            size,
            LayerAttributes::default(),
            Encoding::FAST_LOSSLESS,
            AnyChannels::sort(channels.into()),
        );
        let mut file = Cursor::new(Vec::new());
        Image::from_layer(layer).write().non_parallel().to_buffered(&mut file).map_err(unwritable)?;
        Ok(file.into_inner())
    }
}
