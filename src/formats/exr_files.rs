//! Writing OpenEXR files, and reading those that have only depths.

use std::io::Cursor;

use exr::meta::attribute::IntegerBounds;
use exr::prelude::traits::*;
use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, FlatSamples, Image, Layer, LayerAttributes, LineOrder,
    MetaData,
};

use super::Attempt;
use crate::budget::Budget;
use crate::limits;
use crate::picture::{Encoding, Picture};

pub type Channel = AnyChannel<FlatSamples>;

/// Lossless, and what every program reads.
const ENCODING: exr::prelude::Encoding = exr::prelude::Encoding {
    compression: Compression::ZIP16,
    blocks: Blocks::ScanLines,
    line_order: LineOrder::Increasing,
};

/// Channels with these names, from values that hold so many for each pixel.
pub fn channels<'a>(names: &'a [&str], values: &'a [f32], count: usize) -> impl Iterator<Item = Channel> {
    let samples = move |at| FlatSamples::F32(values.iter().skip(at).step_by(count).copied().collect());
    names.iter().take(count).enumerate().map(move |(at, &name)| AnyChannel::new(name, samples(at)))
}

/// The channels that viewers show.
pub fn visible_channels(picture: &Picture) -> Vec<Channel> {
    match picture.has_z_channel {
        true => channels(&["Z"], &picture.to_linear(), 1).collect(),
        false => {
            channels(&["R", "G", "B", "A"], &picture.premultiplied(), picture.channels().max(3)).collect()
        }
    }
}

/// A file of this picture's size. A region's data window lies within the whole picture's display window.
pub fn write(picture: &Picture, channels: Vec<Channel>, mut attributes: LayerAttributes) -> Attempt<Vec<u8>> {
    let size = [picture.width(), picture.height()];
    let ([x, y], whole) = picture.region.map_or(([0; 2], size), |region| (region.corner, region.whole));
    attributes.layer_position = (x.try_into()?, y.try_into()?).into();
    let [size, whole] = [size, whole].map(|[width, height]| (width as usize, height as usize));
    let mut image =
        Image::from_layer(Layer::new(size, attributes, ENCODING, AnyChannels::sort(channels.into())));
    image.attributes.display_window = IntegerBounds::from_dimensions(whole);
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file)?;
    Ok(file.into_inner())
}

/// The only header of a file, if it is an EXR.
pub fn header(bytes: &[u8]) -> Option<exr::meta::header::Header> {
    let MetaData { mut headers, .. } = MetaData::read_from_buffered(bytes, false).ok()?;
    headers.pop().filter(|_| headers.is_empty())
}

pub fn read_channels(
    bytes: &[u8],
    header: &exr::meta::header::Header,
    budget: &Budget,
) -> Attempt<Vec<Channel>> {
    let (pixels, bytes_per_pixel) = (header.layer_size.area(), header.channels.bytes_per_pixel);
    // Guards against a decompression bomb: EXR's best compression is well short of 2,048 to 1.
    if pixels.saturating_mul(bytes_per_pixel) / 2048 > bytes.len() {
        return Err("its header promises more than the file holds".into());
    }
    let _claim =
        budget.claim(pixels, 2 * bytes_per_pixel, "a picture file's pixels").map_err(String::from)?;
    let reader =
        read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer().all_attributes();
    Ok(reader.non_parallel().from_buffered(Cursor::new(bytes))?.layer_data.channel_data.list.into_vec())
}

/// `None` unless the file's one channel is `Z`.
pub fn read_depths(bytes: &[u8], budget: &Budget) -> Attempt<Option<Picture>> {
    let is_z =
        |header: &exr::meta::header::Header| matches!(&header.channels.list[..], [only] if only.name.eq("Z"));
    let Some(header) = header(bytes).filter(is_z) else { return Ok(None) };
    let size = (header.layer_size.0.try_into()?, header.layer_size.1.try_into()?);
    limits::check_picture_size(size.0, size.1)?;
    let depths: Vec<f32> =
        read_channels(bytes, &header, budget)?.iter().flat_map(|z| z.sample_data.values_as_f32()).collect();
    if depths.len() != header.layer_size.area() {
        return Err("it has fewer depths than pixels".into());
    }
    let mut picture = Picture::new(size, 1, Encoding::Depth, depths);
    picture.has_z_channel = true;
    Ok(Some(picture))
}
