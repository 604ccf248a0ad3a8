//! Finding a vertex's attributes among the properties of a record.

use super::header::{Element, Scalar};
use crate::formats::corners::flipped;
use crate::math::DVec3;

/// The values of each property.
type Record = [Vec<f64>];

pub struct VertexLayout {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    pub colour: Option<ColourLayout>,
}

/// That of a vertex or a face.
pub enum ColourLayout {
    /// With the value that their type suggests for white.
    Apart([usize; 3], f32),
    /// The Point Cloud Library's: three bytes in an integer, or in the bits of a float.
    Packed(usize, Scalar),
}

impl VertexLayout {
    pub fn of(element: &Element<'_>) -> Result<Self, String> {
        Ok(Self {
            position: element.find_all([&["x"], &["y"], &["z"]]).ok_or("its vertices lack x, y or z")?,
            normal: element.find_all([&["nx"], &["ny"], &["nz"]]),
            uv: element
                .find_all([&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]),
            colour: ColourLayout::of(element),
        })
    }

    pub fn has_normals(&self) -> bool {
        self.normal.is_some()
    }

    pub fn position(&self, record: &Record) -> DVec3 {
        vector(record, self.position)
    }

    pub fn normal(&self, record: &Record) -> Option<[f32; 3]> {
        self.normal.map(|places| vector(record, places).normalize_or_zero().as_vec3().into())
    }

    pub fn uv(&self, record: &Record) -> Option<[f32; 2]> {
        self.uv.map(|[u, v]| flipped([record[u][0], record[v][0]]))
    }
}

impl ColourLayout {
    pub fn of(element: &Element<'_>) -> Option<Self> {
        let apart = element.find_all([
            &["red", "diffuse_red", "r", "ambient_red"],
            &["green", "diffuse_green", "g", "ambient_green"],
            &["blue", "diffuse_blue", "b", "ambient_blue"],
        ]);
        let packed = || {
            element.find_all([&["rgb", "rgba"]]).map(|[at]| Self::Packed(at, element.properties[at].scalar))
        };
        apart.map(|places| Self::Apart(places, element.properties[places[0]].scalar.white())).or_else(packed)
    }

    pub fn white(&self) -> f32 {
        if let Self::Apart(_, white) = self { *white } else { 255.0 }
    }

    /// In sRGB, as the file scales it.
    pub fn read(&self, record: &Record) -> [f32; 3] {
        match *self {
            Self::Apart(places, _) => places.map(|at| record[at][0] as f32),
            Self::Packed(at, scalar) => {
                let value = record[at][0];
                let is_in_bits =
                    matches!(scalar, Scalar::Float(_)) && !(1.0..=4_294_967_295.0).contains(&value);
                let [_, rgb @ ..] =
                    if is_in_bits { (value as f32).to_bits() } else { value as i64 as u32 }.to_be_bytes();
                rgb.map(f32::from)
            }
        }
    }
}

fn vector(record: &Record, places: [usize; 3]) -> DVec3 {
    DVec3::from_array(places.map(|at| record[at][0]))
}
