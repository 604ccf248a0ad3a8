//! What stands on the stage, and keeping each tile's ground until something on it changes.

use std::sync::{Mutex, PoisonError};

use super::grid::{Grid, Place};
use super::ground::Ground;
use super::layers::Layers;
use super::{Sheet, footprint, sprites};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Blocker, Occluder, Sprite};

#[derive(Default)]
pub struct Scenery {
    pub blockers: Vec<Blocker>,
    /// For each tile.
    pub grounds: Vec<Mutex<Ground>>,
    sprites_by_tile: Grid,
    blockers_by_tile: Grid,
    /// What all that was made from.
    sprites: Vec<Sprite>,
    occluders: Vec<Occluder>,
    setting: ((u32, u32), DVec2, Option<Vec3>),
}

impl Scenery {
    pub fn update(&mut self, sheet: &Sheet<'_>, pixel: DVec2) {
        let (stage, setting) = (sheet.stage, (sheet.size, pixel, sheet.floor));
        if setting == self.setting && stage.sprites == self.sprites && stage.occluders == self.occluders {
            return;
        }
        let earlier = std::mem::replace(&mut self.blockers, stage.blockers());
        let painted = |blocker: &Blocker| footprint::bounds(blocker, pixel);
        self.sprites_by_tile.fill(sheet.size, pixel, stage.sprites.iter().map(sprites::bounds));
        self.blockers_by_tile.fill(sheet.size, pixel, self.blockers.iter().map(painted));
        self.grounds.resize_with(self.sprites_by_tile.tiles(), Mutex::default);

        let mut forget = |bounds: [DVec2; 2]| {
            for tile in self.sprites_by_tile.tiles_under(bounds) {
                self.grounds[tile].get_mut().unwrap_or_else(PoisonError::into_inner).is_current = false;
            }
        };
        if setting != self.setting {
            forget([DVec2::ZERO, DVec2::INFINITY]);
        }
        for (these, those) in [(&self.sprites, &stage.sprites), (&stage.sprites, &self.sprites)] {
            let changed =
                these.iter().enumerate().filter(|&(number, sprite)| those.get(number) != Some(sprite));
            changed.for_each(|(_, sprite)| forget(sprites::bounds(sprite)));
        }
        // A ground names blockers by their numbers, so one that only moved in the list has changed too.
        for (these, those) in [(&earlier, &self.blockers), (&self.blockers, &earlier)] {
            for (number, this) in these.iter().enumerate() {
                let is_in_place = those
                    .get(number)
                    .is_some_and(|that| (that.source, that.is_sprite) == (this.source, this.is_sprite));
                if !is_in_place
                    || !this.is_sprite && self.occluders[this.source] != stage.occluders[this.source]
                {
                    forget(painted(this));
                }
            }
        }
        self.sprites.clone_from(&stage.sprites);
        self.occluders.clone_from(&stage.occluders);
        self.setting = setting;
    }

    #[simd]
    pub fn paint<S: Simd>(
        &self,
        simd: S,
        sheet: &Sheet<'_>,
        tile: usize,
        place: &Place,
        layers: &mut Layers,
        ground: &mut Ground,
    ) {
        layers.clear(sheet.floor);
        for &sprite in self.sprites_by_tile.of(tile) {
            sprites::paint(simd, &self.sprites[sprite as usize], place, layers);
        }
        ground.owner.clear();
        for &number in self.blockers_by_tile.of(tile) {
            let blocker = &self.blockers[number as usize];
            let colour = if blocker.is_sprite { None } else { self.occluders[blocker.source].colour };
            footprint::paint(
                simd,
                (number as i32, blocker),
                colour.map(Vec3::from),
                place,
                layers,
                &mut ground.owner,
            );
        }
        ground.keep(simd, layers);
    }
}
