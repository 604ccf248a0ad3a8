//! Writing a stage as a scene file.

use std::path::Path;

use crate::error::Result;
use crate::formats::art_folder::ArtFolder;
use crate::formats::rt::changes::{Keys, keys_of_light, words};
use crate::formats::{tiled, write_durably};
use crate::limits::STAGE_MAGNITUDE;
use crate::picture::colour::{from_bytes, hex, to_byte};
use crate::scene::stage::{Image, Light, Occluder, Shape, Sprite, Stage, TileMap, Viewer};

impl Stage {
    /// Writes it as a scene file, which [`Scene::open`](crate::Scene::open) reads back.
    ///
    /// A picture that is still as its file has it is referred to. Other pictures and the tile maps go in a folder beside
    /// the file: `level-files` for `level.rt`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.check()?;
        let (mut art, default) = (ArtFolder::beside(path.as_ref()), Self::new(1, 1));
        let mut text = format!("RENDER {} {}\n", self.size.0, self.size.1);
        // A key is left out if it has no values, or has its default ones.
        let mut add = |name: &str, keys: Keys, defaults: Keys| {
            text += &format!("\n{name}\n");
            for key @ (name, values) in &keys {
                if !values.is_empty() && !defaults.contains(key) {
                    text += &format!("\t{name} {}\n", values.join(" "));
                }
            }
        };
        add("STAGE", keys_of_stage(self), keys_of_stage(&default));
        for map in &self.maps {
            let file = ("FILE", vec![tiled::write(map, &mut art)?]);
            let plain = TileMap::new(map.tileset().clone(), [1, 1], 1, [0])?;
            add("TILEMAP", [vec![file], keys_of_map(map)].concat(), keys_of_map(&plain));
        }
        for sprite in &self.sprites {
            let pictures = [
                ("FILE", Some(&sprite.image)),
                ("NORMALMAP", sprite.normal_map.as_ref()),
                ("EMISSIONMAP", sprite.emission_map.as_ref()),
            ];
            let files = pictures
                .into_iter()
                .map(|(key, image)| file_key(key, image, &mut art))
                .collect::<Result<_>>()?;
            let natural = sprite
                .rect
                .map_or([sprite.image.width(), sprite.image.height()], |[.., width, height]| [width, height]);
            let plain =
                Sprite { size: natural.map(f64::from), ..Sprite::new(sprite.image.clone(), [f64::NAN; 2]) };
            add("SPRITE", [files, keys_of_sprite(sprite)].concat(), keys_of_sprite(&plain));
        }
        for occluder in &self.occluders {
            add("OCCLUDER", keys_of_occluder(occluder), keys_of_occluder(&Occluder::circle([0.0; 2], 0.0)));
        }
        for light in &self.lights {
            let texture =
                light.texture.filter(|_| light.sun.is_none()).map(|number| &self.light_textures[number]);
            let keys = [all_keys_of_light(light), vec![file_key("TEXTURE", texture, &mut art)?]].concat();
            add("LIGHT", keys, all_keys_of_light(&Light::at([f64::NAN; 2])));
        }
        if let Some(Viewer { position, range, ignores }) = self.viewer {
            add(
                "VIEWER",
                vec![("LOC", words(&position)), ("RANGE", finite(range)), ("IGNORE", layers(ignores))],
                vec![("IGNORE", layers(0))],
            );
        }
        write_durably(path.as_ref(), text.as_bytes())
    }
}

fn file_key(
    key: &'static str,
    image: Option<&Image>,
    art: &mut ArtFolder,
) -> Result<(&'static str, Vec<String>)> {
    Ok((key, image.map(|image| art.picture(image)).into_iter().collect::<Result<_>>()?))
}

fn keys_of_stage(Stage { floor, ambient, rays, camera, .. }: &Stage) -> Keys {
    vec![
        ("COLOUR", colour(*floor)),
        ("AMBIENT", colour(*ambient)),
        ("RAYS", words(&[rays])),
        ("OFFSET", words(&camera.offset)),
        ("ZOOM", words(&[camera.zoom])),
        ("ROTATE", words(&[camera.rotation])),
        ("SNAP", switch(camera.snaps)),
    ]
}

fn keys_of_map(map: &TileMap) -> Keys {
    vec![
        ("LOC", words(&map.position)),
        ("LAYER", words(&[map.layer])),
        ("TINT", colour(map.tint)),
        ("OPACITY", words(&[map.opacity])),
        ("UNLIT", switch(map.unlit)),
        ("GLOSS", words(&[map.gloss])),
        ("SHADOW", switch(map.casts_shadow)),
        ("DEPTH", finite(map.depth)),
    ]
}

fn keys_of_sprite(sprite: &Sprite) -> Keys {
    let of_shadow = |length| if sprite.casts_shadow { finite(length) } else { Vec::new() };
    vec![
        ("LOC", words(&sprite.position)),
        ("RECT", sprite.rect.map_or(Vec::new(), |rect| words(&rect))),
        ("FRAMES", words(&[sprite.frames])),
        ("RATE", words(&[sprite.rate])),
        ("SIZE", words(&sprite.size)),
        ("GREEN", words(&[if sprite.green_down { "down" } else { "up" }])),
        ("REPEAT", switch(sprite.repeat)),
        ("ROTATE", words(&[sprite.rotation])),
        (
            "FLIP",
            words(&[[["none", "y"], ["x", "xy"]][usize::from(sprite.flip[0])][usize::from(sprite.flip[1])]]),
        ),
        ("FILTER", words(&[if sprite.nearest { "nearest" } else { "smooth" }])),
        ("UNLIT", switch(sprite.unlit)),
        ("SHADOW", words(&[if sprite.casts_shadow { "outline" } else { "none" }])),
        ("HEIGHT", of_shadow(sprite.height)),
        ("DEPTH", of_shadow(sprite.depth)),
        ("LAYER", words(&[sprite.layer])),
        ("TINT", colour(sprite.tint)),
        ("OPACITY", words(&[sprite.opacity])),
        ("BLEND", words(&[if sprite.additive { "add" } else { "over" }])),
        ("GLOSS", words(&[sprite.gloss])),
    ]
}

fn keys_of_occluder(occluder: &Occluder) -> Keys {
    let (kind, extent) = match &occluder.shape {
        Shape::Circle(radius) => ("circle", ("RADIUS", words(&[radius]))),
        Shape::Polygon(corners) => ("polygon", ("POINTS", words(corners.as_flattened()))),
        Shape::Line(points) => ("line", ("POINTS", words(points.as_flattened()))),
    };
    vec![
        ("TYPE", words(&[kind])),
        ("LOC", words(&occluder.position)),
        extent,
        ("COLOUR", occluder.colour.map_or(Vec::new(), colour)),
        ("HEIGHT", finite(occluder.height)),
        ("DEPTH", finite(occluder.depth)),
        ("TINT", colour(occluder.tint)),
        ("LAYER", words(&[occluder.layer])),
    ]
}

fn all_keys_of_light(light: &Light) -> Keys {
    let is_unused = |key| light.sun.is_some() && ["LOC", "RADIUS", "FALLOFF", "ANGLE"].contains(&key);
    let edited = keys_of_light(light).into_iter().filter(|&(key, _)| key != "COLOUR" && !is_unused(key));
    let others = [
        ("COLOUR", colour(light.colour)),
        ("SUN", words(light.sun.as_slice())),
        ("SHADOW", switch(light.casts_shadows)),
        ("LAYERS", layers(light.layers)),
        ("IGNORE", layers(light.ignores)),
    ];
    edited.chain(others).collect()
}

/// In hexadecimal if that is exact. Otherwise each number has its decimal point, so that it is not taken for a byte.
fn colour(colour: [f32; 3]) -> Vec<String> {
    match from_bytes(colour.map(to_byte)).to_array() == colour {
        true => vec![hex(colour)],
        false => colour.map(|value| format!("{value:?}")).into(),
    }
}

fn switch(is_on: bool) -> Vec<String> {
    words(&[if is_on { "on" } else { "off" }])
}

fn finite(length: f64) -> Vec<String> {
    words(Some(length).filter(|length| *length <= STAGE_MAGNITUDE).as_slice())
}

fn layers(mask: u64) -> Vec<String> {
    if mask == 0 {
        words(&["none"])
    } else {
        words(&Vec::from_iter((0..u64::BITS).filter(|layer| mask >> layer & 1 == 1)))
    }
}
