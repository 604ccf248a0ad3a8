//! What a slicer's project adds: the colours of its filaments, which filament prints what, and volumes that only
//! steer the slicer. PrusaSlicer keeps an object's volumes as ranges of its triangles, and Bambu Studio as components.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use bstr::ByteSlice;

use super::xml::{self, Step, Tag};
use crate::error::Result;
use crate::formats::defects::Defects;
use crate::formats::failure::Outcome;
use crate::formats::files::Files;

#[derive(Default)]
pub struct Project {
    filaments: Vec<Option<[u8; 4]>>,
    /// By their ids in the main part.
    pub objects: HashMap<u32, Entry>,
}

/// An object, or one of its volumes.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// Counted from 1. With 0, it is that of the object, or the first.
    pub filament: u32,
    pub role: Role,
    /// By the ids of their objects.
    pub components: HashMap<u32, Entry>,
    /// In the order of their triangles.
    pub ranges: Vec<(RangeInclusive<u32>, Entry)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Printed,
    Negative,
    /// A modifier, or a place for supports or for none.
    Unseen,
}

impl Project {
    /// It is empty if no slicer wrote the archive.
    pub fn read(files: &dyn Files, archive: &Path, defects: &Defects) -> Result<Self> {
        let find = |name: &str| files.locate(&archive.join("Metadata").join(name));
        let settings = |name| find(name).map(|path| files.read(&path)).transpose();
        let of_bambu = settings("project_settings.config")?.and_then(|json| bambu_filaments(&json));
        let of_prusa = settings("Slic3r_PE.config")?.map(|text| prusa_filaments(&text));
        let mut project = Self { filaments: of_bambu.or(of_prusa).unwrap_or_default(), ..Self::default() };
        let Some(path) = find("model_settings.config").or_else(|| find("Slic3r_PE_model.config")) else {
            return Ok(project);
        };
        // The object that is open, and then its volume. Each has an id or a range.
        let mut open: Vec<(RangeInclusive<u32>, Entry)> = Vec::new();
        xml::walk((files, &path), defects, |step| {
            match step {
                Step::Open(b"object" | b"part" | b"volume", tag) => open.push(Entry::opened_by(tag)?),
                Step::Open(b"metadata", tag) => {
                    open.last_mut().into_iter().for_each(|(_, entry)| entry.set(tag))
                }
                Step::Close(name @ (b"object" | b"part" | b"volume")) => {
                    match (open.pop(), open.last_mut()) {
                        (Some(volume), Some((_, object))) if name == b"volume" => object.ranges.push(volume),
                        (Some((id, part)), Some((_, object))) => {
                            drop(object.components.insert(*id.start(), part))
                        }
                        (Some((id, mut object)), None) => {
                            object.ranges.sort_by_key(|(range, _)| *range.start());
                            project.objects.insert(*id.start(), object);
                        }
                        (None, _) => {}
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(project)
    }

    pub fn colour_of(&self, filament: u32) -> Option<[u8; 4]> {
        let [red, green, blue, _] =
            (*self.filaments.get(filament.max(1) as usize - 1).or(self.filaments.first())?)?;
        Some([red, green, blue, u8::MAX])
    }
}

impl Entry {
    fn opened_by(tag: &Tag<'_>) -> Outcome<(RangeInclusive<u32>, Self)> {
        let first = tag.index("id")?.or(tag.index("firstid")?).unwrap_or(0);
        Ok((
            first..=tag.index("lastid")?.unwrap_or(first),
            Self { role: Role::named(&tag.text("subtype")), ..Self::default() },
        ))
    }

    fn set(&mut self, tag: &Tag<'_>) {
        match (&*tag.text("key"), tag.text("value")) {
            ("name", name) => self.name = name,
            ("extruder", number) => self.filament = number.parse().unwrap_or(0),
            ("volume_type", name) => self.role = Role::named(&name),
            ("modifier", flag) if flag == "1" && self.role == Role::Printed => self.role = Role::Unseen,
            _ => {}
        }
    }

    /// The volume that has this triangle.
    pub fn volume_of(&self, triangle: u32) -> Option<&Self> {
        let after = self.ranges.partition_point(|(range, _)| *range.start() <= triangle);
        self.ranges[..after].last().filter(|(range, _)| range.contains(&triangle)).map(|(_, volume)| volume)
    }

    pub fn is_drawn(&self, defects: &Defects) -> bool {
        if self.role == Role::Negative {
            defects.warn("its negative volumes are not cut out of the model");
        }
        self.role == Role::Printed
    }
}

impl Role {
    fn named(name: &str) -> Self {
        match name {
            "" | "normal_part" | "ModelPart" => Self::Printed,
            "negative_part" | "NegativeVolume" => Self::Negative,
            _ => Self::Unseen,
        }
    }
}

fn bambu_filaments(json: &[u8]) -> Option<Vec<Option<[u8; 4]>>> {
    #[derive(serde::Deserialize)]
    struct Settings {
        filament_colour: Vec<String>,
    }
    Some(
        serde_json::from_slice::<Settings>(json)
            .ok()?
            .filament_colour
            .iter()
            .map(|text| xml::colour(text))
            .collect(),
    )
}

/// An extruder's colour, where it has one, comes before its filament's.
fn prusa_filaments(text: &[u8]) -> Vec<Option<[u8; 4]>> {
    let [of_extruders, of_filaments] = ["; extruder_colour =", "; filament_colour ="].map(|key| {
        let list = text
            .lines()
            .find_map(|line| line.strip_prefix(key.as_bytes()))
            .unwrap_or_default()
            .to_str_lossy();
        list.split(';').take(256).map(|item| xml::colour(item.trim().trim_matches('"'))).collect::<Vec<_>>()
    });
    let colour = |at: usize| of_extruders.get(at).copied().flatten().or_else(|| *of_filaments.get(at)?);
    (0..of_extruders.len().max(of_filaments.len())).map(colour).collect()
}
