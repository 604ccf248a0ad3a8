//! The STARFIELD block.

use super::document::Block;
use crate::limits;
use crate::scene::{Starfield, World};
use crate::settings::Settings;

/// Reads the block after the rest of the world, and sets the defaults that depend on it.
pub fn read(block: &Block<'_>, globals: &Block<'_>, world: &mut World, settings: &mut Settings) -> Starfield {
    let default = Starfield::default();
    let own_background = block.colour("BACKGROUND");
    if own_background.is_some() {
        globals.warn_of_unused(&["BACKGROUND"], "the STARFIELD has its own");
    }
    let global_background = globals.entry("BACKGROUND").map(|_| world.background);
    world.background = own_background.or(global_background).unwrap_or(Starfield::BACKGROUND);
    if world.is_empty() {
        settings.fps.get_or_insert(Starfield::FPS);
    }
    Starfield {
        count: block.whole("COUNT", 0..=limits::STARS).unwrap_or(default.count),
        speed: block.non_negative("SPEED").map_or(default.speed, |speed| speed * Starfield::FPS),
        seed: block.whole("SEED", 0..=u32::MAX).unwrap_or(default.seed),
        far: block.colour("FAR").unwrap_or(default.far),
        near: block.colour("NEAR").unwrap_or(default.near),
        radii: read_radii(block).unwrap_or(default.radii),
        streak: block.non_negative("STREAK").unwrap_or(default.streak),
    }
}

fn read_radii(block: &Block<'_>) -> Option<[f64; 2]> {
    let entry = block.entry("RADIUS")?;
    let radii = entry.numbers(&[1, 2], "a far radius and a near one, or one for both")?;
    let (far, near) = (radii[0], radii[radii.len() - 1]);
    if !(0.0 <= far && far <= near && near <= limits::STAR_RADIUS) {
        return entry.refuse(&format!("from 0 to {} pixels, the smaller first", limits::STAR_RADIUS));
    }
    Some([far, near])
}
