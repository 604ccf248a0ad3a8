//! KTX2 files that hold Basis Universal's ETC1S or UASTC, as `KHR_texture_basisu` allows them.
//!
//! Only the full size is decoded. The smaller levels are made as any texture's are.

use std::io::Read;

use basisu::basislz::etc1s::Etc1sTranscoder;
use basisu::uastc::unpack::unpack_uastc;
use image::{ColorType, DynamicImage, RgbaImage};
use ktx2::{ColorModel, Header, LevelIndex, SupercompressionScheme};

/// A block is a square of so many texels a side.
const BLOCK: usize = 4;
const UASTC_BLOCK_BYTES: usize = 16;

pub struct BasisFile<'a> {
    header: Header,
    /// Of the full size.
    level: &'a [u8],
    global_data: &'a [u8],
    is_uastc: bool,
    pub layout: ColorType,
    pub size: (u32, u32),
}

impl<'a> BasisFile<'a> {
    /// `None` if it is no KTX2 file.
    pub fn new(bytes: &'a [u8]) -> Result<Option<Self>, String> {
        const SHORT: &str = "it is cut short, or its KTX2 header is damaged";
        const UASTC_RGBA: u8 = 3;
        if !bytes.starts_with(&ktx2::MAGIC) {
            return Ok(None);
        }
        let (header, rest) = bytes.split_first_chunk().ok_or(SHORT)?;
        let header =
            Header::from_bytes(header).map_err(|cause| format!("its KTX2 header is damaged: {cause}"))?;
        if header.pixel_depth > 0 || header.layer_count > 0 || header.face_count > 1 {
            return Err("it is a KTX2 array, cube map or volume, and only one picture can be read".into());
        }
        let (index, level) = (header.index, LevelIndex::from_bytes(rest.first_chunk().ok_or(SHORT)?));
        let part =
            |start: u64, length: u64| bytes.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?);
        // The library's parser of the data format descriptor panics on some damaged ones, so two bytes are read here.
        let descriptor = part(index.dfd_byte_offset.into(), index.dfd_byte_length.into()).ok_or(SHORT)?;
        let (format, samples) = descriptor.split_first_chunk::<28>().ok_or(SHORT)?;
        let mut channels = samples.chunks_exact(16).map(|sample| sample[3] & 0xF);
        let (is_uastc, has_alpha) = match (ColorModel::new(format[12]), header.supercompression_scheme) {
            (Some(ColorModel::ETC1S), Some(SupercompressionScheme::BasisLZ)) => (false, channels.len() > 1),
            (Some(ColorModel::UASTC), None | Some(SupercompressionScheme::Zstandard)) => {
                (true, channels.next() == Some(UASTC_RGBA))
            }
            _ => return Err("of KTX2, only Basis Universal's ETC1S and UASTC can be read".into()),
        };
        Ok(Some(Self {
            header,
            level: part(level.byte_offset, level.byte_length).ok_or(SHORT)?,
            global_data: part(index.sgd_byte_offset, index.sgd_byte_length).ok_or(SHORT)?,
            is_uastc,
            layout: if has_alpha { ColorType::Rgba8 } else { ColorType::Rgb8 },
            size: (header.pixel_width, header.pixel_height),
        }))
    }

    pub fn decode(&self) -> Result<DynamicImage, String> {
        let mut image = RgbaImage::new(self.size.0, self.size.1);
        let (decoded, kind) = match self.is_uastc {
            true => (self.decode_uastc(image.as_chunks_mut().0), "UASTC"),
            false => (self.decode_etc1s(&mut image), "ETC1S"),
        };
        decoded.map(|()| image.into()).ok_or_else(|| format!("the {kind} data of this KTX2 file is damaged"))
    }

    fn decode_uastc(&self, texels: &mut [[u8; 4]]) -> Option<()> {
        let mut stream: Box<dyn Read> = match self.header.supercompression_scheme {
            Some(_) => Box::new(ruzstd::decoding::StreamingDecoder::new(self.level).ok()?),
            None => Box::new(self.level),
        };
        let width = self.size.0 as usize;
        let mut blocks = vec![[0; UASTC_BLOCK_BYTES]; width.div_ceil(BLOCK)];
        for band in texels.chunks_mut(width * BLOCK) {
            stream.read_exact(blocks.as_flattened_mut()).ok()?;
            for (block, left) in blocks.iter().zip((0..).step_by(BLOCK)) {
                let colours = unpack_uastc(block, false)?;
                for (row, colours) in band.chunks_mut(width).zip(colours.chunks(BLOCK)) {
                    row[left..].iter_mut().zip(colours).for_each(|(texel, colour)| *texel = colour.c);
                }
            }
        }
        Some(())
    }

    /// The file's global data is a header, a record for each level, the two codebooks and the Huffman tables.
    fn decode_etc1s(&self, rgba: &mut [u8]) -> Option<()> {
        const RECORD_BYTES: usize = 20;
        let mut rest = self.global_data;
        let mut take = |length: usize| rest.split_off(..length);
        let words =
            |record: &[u8]| bytemuck::pod_read_unaligned::<[u32; 5]>(record).map(|word| word as usize);
        let [counts, endpoint_bytes, selector_bytes, table_bytes, _] = words(take(RECORD_BYTES)?);
        let records = take(RECORD_BYTES.checked_mul(self.header.level_count.max(1) as usize)?)?;
        let [_, rgb_start, rgb_bytes, alpha_start, alpha_bytes] = words(&records[..RECORD_BYTES]);
        let ([endpoints, selectors], mut decoder) =
            (bytemuck::cast::<_, [u16; 2]>(counts as u32), Etc1sTranscoder::new());
        let has_codes = decoder.decode_palettes(
            endpoints.into(),
            take(endpoint_bytes)?,
            selectors.into(),
            take(selector_bytes)?,
        ) && decoder.decode_tables(take(table_bytes)?);
        let (rgb, (width, height)) =
            (self.level.get(rgb_start..)?.get(..rgb_bytes).filter(|_| has_codes)?, self.size);
        let [across, down] = [width, height].map(|side| side.div_ceil(BLOCK as u32));
        if self.layout.has_alpha() {
            let alpha = self.level.get(alpha_start..)?.get(..alpha_bytes)?;
            decoder.transcode_image_rgba32(rgb, alpha, across, down, width, height, None, rgba)
        } else {
            decoder.transcode_slice_rgba32(rgb, across, down, width, height, None, rgba)
        }
    }
}
