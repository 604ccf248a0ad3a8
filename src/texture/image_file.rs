//! A picture's file, whose pixels are decoded only when they are asked for.

use std::io::Cursor;
use std::path::Path;

use bstr::ByteSlice;
use bytes::Bytes;
use image::codecs::png::PngDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::basis::BasisFile;
use crate::budget::Budget;
use crate::embedded::IS_LEAN;
use crate::limits;

/// The error is why the picture cannot be read.
type Decoded<T = ()> = Result<T, String>;

/// Its header has been checked. Clones share its bytes.
#[derive(Clone)]
pub struct ImageFile {
    pub(super) bytes: Bytes,
    /// It tells the format if the file has no signature.
    pub(super) name: String,
    /// A KTX2 file has none.
    format: Option<ImageFormat>,
    layout: ColorType,
    pub size: [usize; 2],
}

impl ImageFile {
    pub fn new(bytes: impl Into<Bytes>, name: impl Into<String>) -> Decoded<Self> {
        let (bytes, name) = (bytes.into(), name.into());
        let (format, (width, height), layout) = match basis_file(&bytes)? {
            Some(file) => (None, file.size, file.layout),
            None => {
                let (format, decoder) = decoder(&bytes, &name)?;
                (format, decoder.dimensions(), decoder.color_type())
            }
        };
        let decoded = (u64::from(width) * u64::from(height)).saturating_mul(layout.bytes_per_pixel().into());
        limits::check_decoding((width, height), decoded, bytes.len())?;
        if format == Some(ImageFormat::Jpeg) && !is_whole_jpeg(&bytes, (width, height)) {
            return Err("it is cut short, or its header promises more than it holds".into());
        }
        Ok(Self { bytes, name, format, layout, size: [width as usize, height as usize] })
    }

    /// Finds a file that is cut short or garbled. Where the format has checksums or a length, nothing is decoded.
    pub fn verified(self, budget: &Budget) -> Decoded<Self> {
        let is_whole = match self.format {
            Some(ImageFormat::Png) => self.png_reader().is_ok_and(|mut reader| reader.finish().is_ok()),
            Some(ImageFormat::WebP) => (self.bytes.get(4..).and_then(<[u8]>::first_chunk))
                .is_some_and(|length| u64::from(u32::from_le_bytes(*length)) + 8 <= self.bytes.len() as u64),
            format => matches!(format, None | Some(ImageFormat::Jpeg)),
        };
        if !is_whole {
            self.each_row(budget, &mut |_| {})?;
        }
        Ok(self)
    }

    pub fn pixels(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// Those of its rows: 1 for grey, 3 for RGB and 4 for RGBA.
    pub(super) fn channels(&self) -> usize {
        if self.layout.has_alpha() { 4 } else { self.layout.channel_count().into() }
    }

    /// About how much memory [`each_row`](Self::each_row) takes while it runs.
    pub(super) fn working_bytes(&self) -> usize {
        if self.streamed().is_some() {
            0
        } else {
            self.pixels().saturating_mul(self.working_bytes_per_pixel())
        }
    }

    /// Most decoders hold the picture in another form too, and so does a conversion to bytes.
    fn working_bytes_per_pixel(&self) -> usize {
        let is_direct = self.format == Some(ImageFormat::Jpeg) && !jpeg_scan(&self.bytes).1;
        usize::from(self.layout.bytes_per_pixel()) * if is_direct { 1 } else { 3 }
    }

    pub fn decode(&self, budget: &Budget) -> Decoded<DynamicImage> {
        let _claim =
            budget.claim(self.pixels(), self.working_bytes_per_pixel(), "a picture file's pixels")?;
        if let Some(file) = basis_file(&self.bytes)? {
            return file.decode();
        }
        DynamicImage::from_decoder(decoder(&self.bytes, &self.name)?.1).map_err(text)
    }

    /// Gives `take` each row from the top, with a byte for each of the [`channels`](Self::channels).
    pub(super) fn each_row(&self, budget: &Budget, take: &mut dyn FnMut(&[u8])) -> Decoded {
        let mut take = |row: &[u8]| budget.check().map(|()| take(row)).map_err(String::from);
        if let Some(mut reader) = self.streamed() {
            let mut rows = 0..self.size[1];
            return rows
                .try_for_each(|_| take(reader.next_row().map_err(text)?.ok_or("it is cut short")?.data()));
        }
        let image = self.decode(budget)?;
        let bytes = match self.channels() {
            1 => image.into_luma8().into_raw(),
            3 => image.into_rgb8().into_raw(),
            _ => image.into_rgba8().into_raw(),
        };
        bytes.chunks_exact(self.size[0] * self.channels()).try_for_each(take)
    }

    /// Whether its decoder gives all rows at once, as [`each_row`](Self::each_row) has them.
    pub(super) fn is_decoded_whole(&self) -> bool {
        self.format.is_some() && self.has_plain_rows() && self.streamed().is_none()
    }

    /// Writes the rows of such a file.
    pub(super) fn decode_into(&self, rows: &mut [u8], budget: &Budget) -> Decoded {
        let _claim = budget.claim(
            self.pixels(),
            self.working_bytes_per_pixel() - self.channels(),
            "a picture file's pixels",
        )?;
        decoder(&self.bytes, &self.name)?.1.read_image_boxed(rows).map_err(text)?;
        Ok(budget.check()?)
    }

    fn has_plain_rows(&self) -> bool {
        matches!(self.layout, ColorType::L8 | ColorType::Rgb8 | ColorType::Rgba8)
    }

    /// Most PNG files can be read a row at a time.
    fn streamed(&self) -> Option<png::Reader<Cursor<&[u8]>>> {
        let reader =
            (self.format == Some(ImageFormat::Png) && self.has_plain_rows()).then(|| self.png_reader())?;
        reader.ok().filter(|reader| !reader.info().interlaced)
    }

    fn png_reader(&self) -> Result<png::Reader<Cursor<&[u8]>>, png::DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(&self.bytes[..]));
        decoder.set_transformations(png::Transformations::EXPAND);
        decoder.read_info()
    }
}

fn text(cause: impl ToString) -> String {
    cause.to_string()
}

fn basis_file(bytes: &[u8]) -> Decoded<Option<BasisFile<'_>>> {
    if IS_LEAN { Ok(None) } else { BasisFile::new(bytes) }
}

/// The format comes from the file's signature, or from its name if it has none.
fn decoder<'a>(bytes: &'a [u8], name: &str) -> Decoded<(Option<ImageFormat>, Box<dyn ImageDecoder + 'a>)> {
    if IS_LEAN {
        return Ok((Some(ImageFormat::Png), Box::new(PngDecoder::new(Cursor::new(bytes)).map_err(text)?)));
    }
    let mut reader = ImageReader::new(Cursor::new(bytes));
    ImageFormat::from_path(Path::new(name)).into_iter().for_each(|format| reader.set_format(format));
    let reader = reader.with_guessed_format().map_err(text)?;
    Ok((reader.format(), Box::new(reader.into_decoder().map_err(text)?)))
}

/// Detects a truncated JPEG, whose missing part the decoder would silently fill with grey.
fn is_whole_jpeg(bytes: &[u8], (width, height): (u32, u32)) -> bool {
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let (scan, _) = jpeg_scan(bytes);
    // Every block of 8×8 pixels takes at least one bit.
    scan.contains_str(END_OF_IMAGE) && u64::from(width) * u64::from(height) / 512 <= scan.len() as u64
}

/// A JPEG from its first scan on, and whether it is progressive.
fn jpeg_scan(bytes: &[u8]) -> (&[u8], bool) {
    const START_OF_SCAN: u8 = 0xDA;
    const PROGRESSIVE_FRAME: u8 = 0xC2;
    // Skip segments whole, since one may hold a thumbnail with its own markers.
    let (mut rest, mut is_progressive) = (&bytes[2..], false);
    while let [0xFF, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
        is_progressive |= marker == PROGRESSIVE_FRAME;
    }
    (rest, is_progressive)
}
