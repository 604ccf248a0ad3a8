//! The records of a binary STL file, and the two ways in which they hold colours.

use bstr::ByteSlice;

use crate::budget::{Budget, Refusal};
use crate::formats::defects::{Defects, LOST_FACE};
use crate::math::Vec3;
use crate::picture::colour::from_bytes;
use crate::scene::Material;

const HEADER: usize = 84;
type Record = [u8; 50];

pub struct Binary<'a> {
    header: &'a [u8; HEADER],
    records: &'a [Record],
    /// Whether any has a corner that is not finite.
    has_lost: bool,
}

impl<'a> Binary<'a> {
    /// `None` if the file is text, or holds less than it counts.
    pub fn new(bytes: &'a [u8], defects: &Defects) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<HEADER>()?;
        let ((all, tail), count) = (rest.as_chunks(), count_in(header));
        // Text that is long enough to have a count has one of over a hundred million.
        let (mut records, beyond) = all.split_at_checked(count)?;
        // Zeros after the last record only fill a block.
        let uncounted = beyond.iter().rposition(|record| *record != [0; _]).map_or(0, |last| last + 1);
        if uncounted > 0 && tail.is_empty() {
            records = &all[..count + uncounted];
            defects.warn(format!(
                "its header counts {count} triangles, and all {} that it holds are read",
                records.len()
            ));
        } else if uncounted > 0 {
            defects.warn(format!("what follows the {count} triangles that its header counts is ignored"));
        }
        let lost = records.iter().enumerate().filter(|(_, record)| !is_finite(record));
        let has_lost =
            lost.map(|(number, _)| defects.note(LOST_FACE, || format!("facet {number}"))).count() > 0;
        (!records.is_empty()).then_some(Self { header, records, has_lost })
    }

    /// Why a file that is not text cannot be read.
    pub fn shortfall(bytes: &[u8]) -> Option<String> {
        let (header, rest) = bytes.split_first_chunk::<HEADER>()?;
        let (count, room) = (count_in(header), rest.len() / size_of::<Record>());
        Some(format!(
            "it is cut short or damaged: its header counts {count} triangles, and it has room for {room}"
        ))
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    fn facets(&self) -> impl Iterator<Item = &'a Record> + Clone {
        self.records.iter().filter(|record| !self.has_lost || is_finite(record))
    }

    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.facets().flat_map(corners_of)
    }

    /// No colour, one for all the facets, or one for each. They are sRGB.
    ///
    /// A facet's last two bytes have five bits for each channel. VisCAM puts blue lowest, and sets the top bit for a
    /// colour. Materialise Magics puts red lowest, and sets that bit for the colour in its header.
    pub fn colours(&self, budget: &Budget) -> Result<Vec<[f32; 3]>, Refusal> {
        let of_header = self.header[..80].split_once_str("COLOR=").and_then(|(_, rest)| rest.first_chunk());
        let whole = of_header.map(|&rgb| from_bytes(rgb).to_array());
        let words = self.facets().map(|record| u16::from_le_bytes([record[48], record[49]]));
        let is_blank = words.clone().all(|word| word == 0);
        let own = |word: u16| {
            let [low, middle, high] = [0, 5, 10].map(|shift| f32::from(word >> shift & 31) / 31.0);
            match (whole, word >> 15) {
                (None, 1) => Some([high, middle, low]),
                (Some(_), 0) if !is_blank => Some([low, middle, high]),
                _ => whole,
            }
        };
        let Some(first) = words.clone().next() else { return Ok(Vec::new()) };
        if is_blank || words.clone().all(|word| word == first || own(word) == own(first)) {
            return Ok(Vec::from_iter(own(first)));
        }
        let _claim = budget.claim(self.len(), size_of::<[f32; 3]>(), "a mesh")?;
        Ok(words.map(|word| own(word).unwrap_or(from_bytes(Material::PLAIN_COLOUR).into())).collect())
    }
}

fn count_in(header: &[u8; HEADER]) -> usize {
    u32::from_le_bytes([header[80], header[81], header[82], header[83]]) as usize
}

fn corners_of(record: &Record) -> impl Iterator<Item = Vec3> {
    let corner = |bytes: &[u8; 12]| {
        Vec3::from_array(bytemuck::cast::<_, [[u8; 4]; 3]>(*bytes).map(f32::from_le_bytes))
    };
    record[12..48].as_chunks().0.iter().map(corner)
}

fn is_finite(record: &Record) -> bool {
    corners_of(record).all(Vec3::is_finite)
}
