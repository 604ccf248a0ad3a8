//! Finding a vertex's attributes among the properties of a record.

use super::header::Element;
use crate::math::DVec3;

/// The values of each property.
type Record = [Vec<f64>];

pub struct VertexLayout {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    colour: Option<ColourLayout>,
}

/// That of a vertex or a face.
pub struct ColourLayout {
    places: [usize; 3],
    white: f64,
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

    pub fn has_colours(&self) -> bool {
        self.colour.is_some()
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

    pub fn colour(&self, record: &Record) -> Option<[f32; 3]> {
        self.colour.as_ref().map(|layout| layout.read(record))
    }
}

impl ColourLayout {
    pub fn of(element: &Element<'_>) -> Option<Self> {
        let places = element.find_all([
            &["red", "diffuse_red", "r"],
            &["green", "diffuse_green", "g"],
            &["blue", "diffuse_blue", "b"],
        ])?;
        Some(Self { places, white: element.properties[places[0]].scalar.white() })
    }

    /// In sRGB, from 0 to 1.
    pub fn read(&self, record: &Record) -> [f32; 3] {
        self.places
            .map(|at| if record[at][0] > 0.0 { (record[at][0] / self.white).min(1.0) as f32 } else { 0.0 })
    }
}

fn vector(record: &Record, places: [usize; 3]) -> DVec3 {
    DVec3::from_array(places.map(|at| record[at][0]))
}

/// The file's v runs up, and ours down.
pub fn flipped([u, v]: [f64; 2]) -> [f32; 2] {
    [u as f32, (1.0 - v) as f32].map(|at| if at.is_finite() { at } else { 0.0 })
}
