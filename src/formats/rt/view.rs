//! The global settings, and the CAMERA and FOG blocks.

use super::document::Block;
use crate::limits;
use crate::math::Vec3;
use crate::picture::{Lens, Optics};
use crate::scene::{Fog, SceneCamera, World};
use crate::settings::{Choice, Engine, Settings, Shading};

pub fn read_globals(block: &Block<'_>, world: &mut World) -> Settings {
    world.max_depth = block.whole("MAXDEPTH", 0..=limits::DEPTH).unwrap_or(world.max_depth).max(1);
    world.background = block.colour("BACKGROUND").unwrap_or(world.background);
    world.ambient = block.colour("AMBIENT").unwrap_or(world.ambient);
    Settings {
        size: read_size(block),
        samples: block.whole("SUPER", 0..=*limits::SAMPLES.end()).map(|samples| samples.max(1)),
        shading: block.choice("SHADING", Shading::NAMES),
        cull: block.switch("CULL"),
        shadows: block.switch("SHADOWS"),
        engine: block.choice("ENGINE", Engine::NAMES),
        denoise: block.switch("DENOISE"),
        clamp: block.non_negative("CLAMP"),
        regularise: block.switch("REGULARISE"),
        fps: block.within("FPS", limits::FPS),
        ..Settings::default()
    }
}

fn read_size(block: &Block<'_>) -> Option<(u32, u32)> {
    let entry = block.entry("RENDER")?;
    let size = entry.numbers(&[2], "a width and a height")?;
    if size.iter().any(|&side| side < 0.0 || side.fract() != 0.0) {
        return entry.refuse("two whole numbers of pixels");
    }
    let (width, height) = (size[0] as u32, size[1] as u32);
    limits::check_picture_size(width, height).map_err(|cause| block.log.error(entry.key, cause)).ok()?;
    Some((width, height))
}

pub fn read_camera(block: &Block<'_>) -> SceneCamera {
    let default = SceneCamera::default();
    let [eye, target, up] =
        ["LOC", "DIR", "UP"].map(|name| block.vector(name).ok_or(block.entry(name).is_some()));
    let camera = SceneCamera {
        eye: eye.unwrap_or(default.eye),
        target: target.unwrap_or(default.target),
        up: up.unwrap_or(default.up),
        fov: (block.number_that("FOV", "between 0 and 180 degrees", |fov| fov > 0.0 && fov < 180.0))
            .unwrap_or(default.fov),
        aperture: block.non_negative("APERTURE").unwrap_or(default.aperture),
        optics: match block.switch("ORTHO") {
            Some(true) => Optics { lens: Lens::Orthographic, ..default.optics },
            _ => default.optics,
        },
        intrinsics: None,
    };
    let has_unreadable_key = [eye, target, up].contains(&Err(true));
    if let (Err(cause), false) = (camera.check(), has_unreadable_key) {
        let (key, advice) = match camera.eye == camera.target {
            true => ("DIR", "DIR is the point to look at, and must differ from LOC"),
            false => ("UP", "give an UP that points across the line from LOC to DIR"),
        };
        block.log.error(block.place_of(key), format!("{cause}; {advice}"));
    }
    camera
}

pub fn read_fog(block: &Block<'_>, background: Vec3) -> Fog {
    let length = |name| block.number_that(name, "more than 0", |length| length >= limits::MAGNITUDE.recip());
    let default =
        Fog::new(block.colour("COLOUR").unwrap_or(background).into(), length("DISTANCE").unwrap_or(50.0));
    Fog {
        height: length("HEIGHT").unwrap_or(default.height),
        base: block.number("BASE").unwrap_or(default.base),
        scatter: block.within("SCATTER", 0.0..=1e6).map_or(default.scatter, |scatter| scatter as f32),
        ..default
    }
}
