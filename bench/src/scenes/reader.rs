//! Reads the plain tracer's scenes: RT's own keys, as RT writes them, and OBJ files with normals.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use glam::Vec3;

use super::bvh::{Bvh, Triangle};
use super::shapes::Shape;
use super::tracer::{Light, Material, PlainScene};

/// A block's keys, each with the rest of its line.
#[derive(Default)]
struct Block<'a>(HashMap<&'a str, &'a str>);

impl Block<'_> {
    fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.get(key).copied().unwrap_or_default().split_whitespace()
    }

    fn number(&self, key: &str, default: f32) -> f32 {
        self.words(key).next().and_then(|word| word.parse().ok()).unwrap_or(default)
    }

    fn vector(&self, key: &str, default: Vec3) -> Vec3 {
        vector(self.words(key)).unwrap_or(default)
    }

    fn colour(&self, key: &str, default: Vec3) -> Vec3 {
        let mut words = self.words(key);
        let Some(rgb) = words.next().and_then(|word| u32::from_str_radix(word, 16).ok()) else {
            return default;
        };
        let [_, r, g, b] = rgb.to_be_bytes().map(f32::from);
        Vec3::new(r, g, b) / 255.0
            * words.next().and_then(|word| word.parse().ok()).unwrap_or(1.0f32).clamp(0.0, 1.0)
    }
}

fn vector<'a>(words: impl Iterator<Item = &'a str>) -> Option<Vec3> {
    let mut numbers = words.map(|word| word.parse().ok());
    Some(Vec3::new(numbers.next()??, numbers.next()??, numbers.next()??))
}

pub fn read(path: &Path) -> Result<PlainScene> {
    let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
    let mut blocks = vec![("", Block::default())];
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.split_once(char::is_whitespace), blocks.last_mut()) {
            (Some((key, rest)), Some((_, block))) => drop(block.0.insert(key, rest.trim())),
            _ => blocks.push((line, Block::default())),
        }
    }
    let mut scene =
        PlainScene { max_depth: blocks[0].1.number("MAXDEPTH", 1.0) as u32, ..PlainScene::default() };
    let mut materials = HashMap::new();
    for (kind, block) in &blocks[1..] {
        let own = materials.get(&block.0.get("MATERIAL")).copied().unwrap_or(material(&Block::default()));
        match *kind {
            "CAMERA" => {
                scene.eye = block.vector("LOC", Vec3::NEG_Y * 10.0);
                (scene.target, scene.up) = (block.vector("DIR", Vec3::ZERO), block.vector("UP", Vec3::Z));
            }
            "LIGHT" => scene.lights.push(Light {
                position: block.vector("LOC", Vec3::Z * 5.0),
                colour: block.colour("COLOUR", Vec3::ONE) * block.number("INTENSITY", 1.0) * 3.415,
                half: block.number("HALF", 1e20),
            }),
            "MATERIAL" => drop(materials.insert(block.0.get("NAME"), material(block))),
            "PRIMITIVE" => scene.bodies.push((shape(block)?, own)),
            "OBJECT" => {
                let (file, folder) =
                    (block.0.get("FILE").context("OBJECT needs FILE")?, path.with_file_name(""));
                let obj = fs::read_to_string(folder.join(file))
                    .or_else(|_| fs::read_to_string(folder.join("..").join(file)))?;
                scene.bodies.push((
                    Shape::Mesh(Bvh::build(triangles(&obj).context("expected faces with normals")?)),
                    own,
                ));
            }
            _ => bail!("the plain tracer knows no {kind}"),
        }
    }
    Ok(scene)
}

fn material(block: &Block<'_>) -> Material {
    Material {
        diffuse: block.colour("DIFFUSE", Vec3::new(1.0, 0.0, 222.0 / 255.0)),
        specular: block.colour("SPECULAR", Vec3::splat(0.5)),
        reflect: block.number("REFLECT", 0.0).clamp(0.0, 1.0),
        refract: block.number("REFRACT", 0.0).clamp(0.0, 1.0),
        ior: block.number("IOR", 1.0),
    }
}

fn shape(block: &Block<'_>) -> Result<Shape> {
    let (centre, radius) = (block.vector("LOC", Vec3::ZERO), block.number("RADIUS", 1.0));
    let [axis, normal] = ["DIR", "NORMAL"].map(|key| block.vector(key, Vec3::Z).normalize());
    let limit = Some(block.number("LIMIT", -1.0)).filter(|&limit| limit > 0.0).unwrap_or(f32::INFINITY);
    Ok(match block.words("TYPE").next().unwrap_or("sphere") {
        "sphere" => Shape::Sphere { centre, radius },
        "hemi_sphere" | "hemisphere" => Shape::Hemisphere { centre, radius, axis },
        "plane" => Shape::Plane { normal, offset: normal.dot(centre) },
        "disk" => Shape::Disk { centre, normal, radius },
        "cylinder" => Shape::Quadric { centre, axis, radius, widening: 1.0, limit },
        "cone" => {
            let widening = block.number("ANGLE", 30.0).to_radians().cos().powi(-2);
            Shape::Quadric { centre, axis, radius: 0.0, widening, limit }
        }
        other => bail!("the plain tracer knows no {other}"),
    })
}

fn triangles(obj: &str) -> Option<Vec<Triangle>> {
    let (mut positions, mut normals, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for mut words in obj.lines().map(str::split_whitespace) {
        match words.next() {
            Some("v") => positions.push(vector(words)?),
            Some("vn") => normals.push(vector(words)?.normalize()),
            Some("f") => {
                let corner = |word: &str| {
                    let index = |part: Option<&str>| part?.parse::<usize>().ok()?.checked_sub(1);
                    Some((
                        *positions.get(index(word.split('/').next())?)?,
                        *normals.get(index(word.split('/').nth(2))?)?,
                    ))
                };
                let face: Vec<(Vec3, Vec3)> = words.map(corner).collect::<Option<_>>()?;
                triangles.extend(face[1..].windows(2).map(|pair| Triangle::new([face[0], pair[0], pair[1]])));
            }
            _ => {}
        }
    }
    Some(triangles)
}
