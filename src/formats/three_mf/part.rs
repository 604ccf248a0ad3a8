//! A model part: its objects, the properties of their surfaces, and which objects are to be built.

use std::collections::HashMap;
use std::path::Path;

use super::properties::Properties;
use super::xml::{self, Step, Tag};
use crate::error::Result;
use crate::formats::defects::Defects;
use crate::formats::failure::{Outcome, no_such_vertex};
use crate::formats::files::Files;
use crate::math::{DAffine3, DVec3};

#[derive(Default)]
pub struct Part {
    /// In metres.
    pub unit: f64,
    pub objects: HashMap<u32, Object>,
    pub properties: Properties,
    pub items: Vec<Use>,
}

#[derive(Default)]
pub struct Object {
    pub name: String,
    /// The group and the index that serve triangles without their own.
    pub property: Option<(u32, u32)>,
    pub positions: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
    /// A slicer's painting of the triangles with these numbers.
    pub paint: HashMap<usize, Box<[u8]>>,
    pub components: Vec<Use>,
}

pub struct Triangle {
    pub vertices: [u32; 3],
    /// A group of properties, and an index into it for each corner.
    pub properties: Option<(u32, [u32; 3])>,
}

/// An item of the build, or a component of an object.
#[derive(Clone)]
pub struct Use {
    /// The part that has the object. It is empty for the same one.
    pub path: String,
    pub object: u32,
    pub transform: DAffine3,
}

const UNITS: [(&str, f64); 7] = [
    ("", 1e-3),
    ("micron", 1e-6),
    ("millimeter", 1e-3),
    ("centimeter", 1e-2),
    ("inch", 0.0254),
    ("foot", 0.3048),
    ("meter", 1.0),
];

/// Elements of other extensions that change an object's shape, and what becomes of them.
const UNREAD: [(&[u8], &str); 4] = [
    (b"beamlattice", "its beam lattices are left out"),
    (b"displacementmesh", "its displacement maps are left out"),
    (b"booleanshape", "its boolean operations are not carried out, so only their first shape is drawn"),
    (b"levelset", "its implicit surfaces are left out"),
];

impl Part {
    pub fn read(files: &dyn Files, path: &Path, defects: &Defects) -> Result<Self> {
        let (mut part, mut open) = (Self::default(), None::<(u32, Object)>);
        xml::walk((files, path), defects, |step| {
            match (step, &mut open) {
                (Step::Open(name, tag), Some((_, object))) => object.read(name, tag, defects)?,
                (Step::Open(b"object", tag), _) => {
                    let property = tag.index("pid")?.zip(tag.index("pindex")?.or(Some(0)));
                    open = Some((
                        tag.required_index("id")?,
                        Object { name: tag.text("name"), property, ..Object::default() },
                    ));
                }
                (Step::Close(b"object"), _) => part.objects.extend(open.take()),
                (Step::Open(b"item", tag), _) => part.items.push(Use::read(tag)?),
                (Step::Open(b"model", tag), _) => {
                    let name = tag.text("unit").to_lowercase();
                    let unit = UNITS.iter().find(|(known, _)| *known == name);
                    part.unit = unit.ok_or_else(|| format!("there is no unit {name:.20?}"))?.1;
                }
                (Step::Open(name, tag), _) => part.properties.read(name, tag)?,
                (Step::Close(_), _) => {}
            }
            Ok(())
        })?;
        Ok(part)
    }
}

impl Object {
    fn read(&mut self, name: &[u8], tag: &Tag<'_>, defects: &Defects) -> Outcome {
        match name {
            b"vertex" => {
                let [Some(x), Some(y), Some(z)] = tag.values(["x", "y", "z"]) else {
                    return Err(tag.lack_of("x, y or z"));
                };
                self.positions.push(DVec3::new(
                    tag.lenient_number(&x)?,
                    tag.lenient_number(&y)?,
                    tag.lenient_number(&z)?,
                ));
            }
            b"triangle" => self.read_triangle(tag)?,
            _ => {
                UNREAD
                    .iter()
                    .filter(|(unread, _)| *unread == name)
                    .for_each(|(_, warning)| defects.warn(warning));
                if name == b"component" || name == b"booleanshape" {
                    self.components.push(Use::read(tag)?);
                }
            }
        }
        Ok(())
    }

    fn read_triangle(&mut self, tag: &Tag<'_>) -> Outcome {
        let [a, b, c, group, first, second, third, of_bambu, of_prusa] =
            tag.values(["v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color", "mmu_segmentation"]);
        let vertex = |value| match xml::index(value)? {
            Some(index) if (index as usize) < self.positions.len() => Ok(index),
            Some(index) => Err(no_such_vertex(index, self.positions.len())),
            None => Err(tag.lack_of("v1, v2 or v3")),
        };
        let vertices = [vertex(&a)?, vertex(&b)?, vertex(&c)?];
        let properties =
            match (xml::index(&group)?.or(self.property.map(|(group, _)| group)), xml::index(&first)?) {
                (Some(group), Some(first)) => Some((
                    group,
                    [first, xml::index(&second)?.unwrap_or(first), xml::index(&third)?.unwrap_or(first)],
                )),
                _ => self.property.map(|(group, index)| (group, [index; 3])),
            };
        if let Some(paint) = of_bambu.or(of_prusa).filter(|paint| !paint.is_empty()) {
            self.paint.insert(self.triangles.len(), paint.into());
        }
        self.triangles.push(Triangle { vertices, properties });
        Ok(())
    }
}

impl Use {
    fn read(tag: &Tag<'_>) -> Outcome<Self> {
        // The specification multiplies rows by its matrix, so its rows are our columns.
        let transform = match tag.numbers("transform")?[..] {
            [] => DAffine3::IDENTITY,
            ref numbers if numbers.len() == 12 => DAffine3::from_cols_slice(numbers),
            ref numbers => return Err(format!("a transform needs 12 numbers, found {}", numbers.len())),
        };
        Ok(Self { path: tag.text("path"), object: tag.required_index("objectid")?, transform })
    }
}
