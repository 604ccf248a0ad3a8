//! The label of a picture file: what its values mean, and where it lies if it is a region.
//!
//! The label is JSON, in a PNG text chunk or an EXR attribute. An EXR also gets the picture's raw values as extra
//! channels, because its RGBA channels are premultiplied and lack the tone-mapped bytes.

use std::io::Cursor;

use exr::prelude::{AnyChannel, AttributeValue, FlatSamples, LayerAttributes, Text};
use serde::{Deserialize, Serialize};

use super::{Attempt, exr_files};
use crate::budget::Budget;
use crate::limits;
use crate::picture::{Encoding, Picture, RegionInfo};

const KEY: &str = "rushlight";

#[derive(Serialize, Deserialize)]
struct Label {
    encoding: Encoding,
    channels: usize,
    part: Option<RegionInfo>,
}

impl Label {
    fn of(picture: &Picture, encoding: Encoding) -> Attempt<String> {
        let channels = if encoding == Encoding::Bytes { picture.byte_channels() } else { picture.channels() };
        Ok(serde_json::to_string(&Self { encoding, channels, part: picture.region })?)
    }

    fn read(text: &str, size: [u32; 2]) -> Attempt<Self> {
        let label: Self =
            serde_json::from_str(text).map_err(|cause| format!("its label is damaged: {cause}"))?;
        let (corner, whole) = label.part.map_or(([0; 2], size), |region| (region.corner, region.whole));
        limits::check_picture_size(whole[0], whole[1])?;
        let fits = (0..2).all(|axis| corner[axis].saturating_add(size[axis]) <= whole[axis]);
        if fits && label.encoding.allows(label.channels) {
            Ok(label)
        } else {
            Err("its label does not fit its pixels".into())
        }
    }

    fn picture(self, [width, height]: [u32; 2], values: Vec<f32>) -> Picture {
        let mut picture = Picture::new((width, height), self.channels, self.encoding, values);
        picture.region = self.part;
        picture
    }
}

pub fn add_to_png(encoder: &mut png::Encoder<'_, impl std::io::Write>, picture: &Picture) -> Attempt {
    Ok(encoder.add_text_chunk(KEY.into(), Label::of(picture, Encoding::Bytes)?)?)
}

/// `None` if the file is not a PNG with a label.
pub fn read_png(bytes: &[u8], pixels: impl FnOnce() -> Result<Vec<u8>, String>) -> Attempt<Option<Picture>> {
    let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return Ok(None) };
    let Some(chunk) = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEY) else {
        return Ok(None);
    };
    let size: [u32; 2] = reader.info().size().into();
    let label = Label::read(&chunk.text, size)?;
    let label = Label {
        encoding: Encoding::Bytes,
        channels: if label.channels == 2 { 3 } else { label.channels },
        ..label
    };
    let values = Picture::of_bytes(size.into(), &pixels()?, label.channels).values;
    Ok(Some(label.picture(size, values)))
}

fn raw_channel_name(cell: usize) -> String {
    format!("{KEY}.{cell}")
}

pub fn write_exr(picture: &Picture) -> Attempt<Vec<u8>> {
    let cells = picture.encoding.cells(picture.channels());
    let raw = (0..cells).map(|cell| {
        let bits = picture.values.iter().skip(cell).step_by(cells).map(|value| value.to_bits());
        AnyChannel::new(&*raw_channel_name(cell), FlatSamples::U32(bits.collect()))
    });
    let mut attributes = LayerAttributes::default();
    attributes
        .other
        .insert(KEY.into(), AttributeValue::Text((&*Label::of(picture, picture.encoding)?).into()));
    exr_files::write(
        picture,
        exr_files::visible_channels(picture).into_iter().chain(raw).collect(),
        attributes,
    )
}

/// `None` if the file is not an EXR with a label.
pub fn read_exr(bytes: &[u8], budget: &Budget) -> Attempt<Option<Picture>> {
    let Some(header) = exr_files::header(bytes) else { return Ok(None) };
    let Some(AttributeValue::Text(text)) = header.own_attributes.other.get(&Text::from(KEY)) else {
        return Ok(None);
    };
    let size = [header.layer_size.0.try_into()?, header.layer_size.1.try_into()?];
    let label = Label::read(&text.to_string(), size)?;
    let channels = exr_files::read_channels(bytes, &header, budget)?;
    let plane = |cell| match channels
        .iter()
        .find(|channel| channel.name.eq(&raw_channel_name(cell)))
        .map(|channel| &channel.sample_data)
    {
        Some(FlatSamples::U32(bits)) if bits.len() == header.layer_size.area() => Ok(bits),
        _ => Err(format!("it lacks the channel {}", raw_channel_name(cell))),
    };
    let planes = (0..label.encoding.cells(label.channels)).map(plane).collect::<Result<Vec<_>, _>>()?;
    let values = (0..header.layer_size.area())
        .flat_map(|at| planes.iter().map(move |plane| f32::from_bits(plane[at])));
    let mut picture = label.picture(size, values.collect());
    picture.has_z_channel =
        picture.encoding == Encoding::Depth && channels.iter().any(|channel| channel.name.eq("Z"));
    Ok(Some(picture))
}
