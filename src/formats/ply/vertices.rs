//! Finding a vertex's attributes among the properties of a record.

use super::header::{Element, Scalar};
use crate::formats::corners::flipped;
use crate::geometry::Field;
use crate::limits;
use crate::math::DVec3;

/// The values of each property.
type Record = [Vec<f64>];

pub struct VertexLayout {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    pub colour: Option<ColourLayout>,
    /// The places and the names of the other properties.
    fields: Vec<(usize, String)>,
}

/// Which properties hold a vertex's or a face's colour.
pub enum ColourLayout {
    /// With the value that their type suggests for white.
    Apart([usize; 3], f32),
    /// The Point Cloud Library's: three bytes in an integer, or in the bits of a float.
    Packed(usize, Scalar),
}

impl VertexLayout {
    pub fn of(element: &Element<'_>) -> Result<Self, String> {
        let mut layout = Self {
            position: element.find_all([&["x"], &["y"], &["z"]]).ok_or("its vertices lack x, y or z")?,
            normal: element.find_all([&["nx"], &["ny"], &["nz"]]),
            uv: element
                .find_all([&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]),
            colour: ColourLayout::of(element),
            fields: Vec::new(),
        };
        let mut used = [
            &layout.position[..],
            layout.normal.as_slice().as_flattened(),
            layout.uv.as_slice().as_flattened(),
        ]
        .concat();
        used.extend(
            layout.colour.iter().flat_map(ColourLayout::places).copied().chain(element.find(&["alpha"])),
        );
        let others = element
            .properties
            .iter()
            .enumerate()
            .filter(|(at, property)| property.length.is_none() && !used.contains(at));
        layout.fields =
            others.take(limits::FIELDS).map(|(at, property)| (at, property.name.shown())).collect();
        Ok(layout)
    }

    /// An empty list for each of the other properties, with room for so many values.
    pub fn value_lists(&self, room: usize) -> Vec<Vec<f32>> {
        self.fields.iter().map(|_| Vec::with_capacity(room)).collect()
    }

    /// What those lists take for each vertex.
    pub fn value_bytes(&self) -> usize {
        self.fields.len() * size_of::<f32>()
    }

    pub fn add_values(&self, record: &Record, lists: &mut [Vec<f32>]) {
        lists.iter_mut().zip(&self.fields).for_each(|(list, (at, _))| list.push(record[*at][0] as f32));
    }

    pub fn to_fields(&self, lists: Vec<Vec<f32>>) -> Vec<Field> {
        lists.into_iter().zip(&self.fields).map(|(values, (_, name))| Field::new(name, values)).collect()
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

    fn places(&self) -> &[usize] {
        match self {
            Self::Apart(places, _) => places,
            Self::Packed(at, _) => std::slice::from_ref(at),
        }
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
