//! Several passes in one EXR file, as named channels.

use exr::prelude::{AnyChannel, FlatSamples, LayerAttributes};

use super::exr_files;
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
        Pass::Light => &["light.R", "light.G", "light.B"],
        Pass::Visibility => &["visibility"],
    }
}

impl Picture {
    /// Encodes a picture for each of these passes as one EXR file. Colour is in `R`, `G`, `B` and `A`, depth in `Z`, and
    /// the others in channels such as `id` and `normal.X`.
    pub(crate) fn encode_passes(passes: &[Pass], pictures: &[Self]) -> Result<Vec<u8>> {
        let size_of = |picture: &Self| (picture.width(), picture.height());
        let first = pictures.first().filter(|_| passes.len() == pictures.len());
        let Some(first) =
            first.filter(|first| pictures.iter().all(|picture| size_of(picture) == size_of(first)))
        else {
            return Err(Error::settings("each pass needs a picture, and all must have one size"));
        };
        if pictures.iter().any(|picture| picture.region.is_some()) {
            return Err(Error::settings("a region's file holds one pass"));
        }
        let mut channels = Vec::new();
        for (&pass, picture) in passes.iter().zip(pictures) {
            let values = if picture.channels() == 4 { picture.premultiplied() } else { picture.to_linear() };
            match picture.to_ids() {
                Some(ids) => {
                    channels.push(AnyChannel::new(channel_names(pass)[0], FlatSamples::U32(ids.into())))
                }
                None => {
                    channels.extend(exr_files::channels(channel_names(pass), &values, picture.channels()))
                }
            }
        }
        exr_files::write(first, channels, LayerAttributes::default()).map_err(unwritable)
    }
}
