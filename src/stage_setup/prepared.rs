//! What a frame shows of a stage, and its lights, binned into tiles and kept between frames.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::context::{StageContext, line_half_width};
use super::grid::TileGrid;
use super::light::{Light2d, Source};
use super::maps::{PackedTiles, PlacedMap};
use super::shadow::Shadow;
use super::sprite_mapping::SpriteMapping;
use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::scene::Time;
use crate::scene::stage::{Occluder, ShadowCaster, Sprite, View, box_around, boxes_meet};

/// What is in view is in view space, as it looks at the frame's time, and in the order of its layers.
#[derive(Default)]
pub struct PreparedStage {
    pub maps: Vec<PlacedMap>,
    pub sprites: Vec<Sprite>,
    /// Those that have tops. Boundaries have none.
    pub casters: Vec<ShadowCaster>,
    pub sprites_by_tile: TileGrid,
    pub casters_by_tile: TileGrid,
    pub lights: Vec<Light2d>,
    pub lights_by_tile: TileGrid,
    /// Whether any light passes over some layer, so that each pixel's layer matters.
    pub tells_layers: bool,
    /// In the stage's space: those of all sprites and occluders, and then the walls that the frame may need.
    all_casters: Vec<ShadowCaster>,
    /// What the first so many of those were made from.
    shapes: (usize, Vec<Option<Sprite>>, Vec<Occluder>),
    packed_tiles: PackedTiles,
    key: Option<Key>,
}

/// All that changes every tile at once.
type Key = ((u32, u32), View, Option<Vec3>, bool);

impl PreparedStage {
    /// Lists what is in view, and returns whether that has changed. Calls `invalidate` with each tile whose G-buffer is
    /// out of date.
    pub fn update(
        &mut self,
        context: &StageContext<'_>,
        budget: &Budget,
        mut invalidate: impl FnMut(usize),
    ) -> Result<bool> {
        let (StageContext { stage, view, size, .. }, margin) = (context, line_half_width(context.view.pixel));
        self.tells_layers = stage.lights.iter().any(|light| light.skips_layers());
        // After an error, the next frame finds that the key differs, and starts afresh.
        let (last_key, key) = (self.key.take(), Some((*size, *view, context.floor, self.tells_layers)));
        self.update_casters(context, budget)?;
        let (maps, sprites) = self.pictures_in_view(context, budget)?;
        let is_shown = |caster: &&ShadowCaster| {
            !caster.is_boundary() && boxes_meet(caster.bounds, view.bounds(), margin)
        };
        let mut casters: Vec<_> =
            self.all_casters.iter().filter(is_shown).map(|caster| caster.moved(&view.from_stage)).collect();
        casters.sort_by_key(|caster| caster.layer);

        let painted = |caster: &ShadowCaster| [caster.bounds[0] - margin, caster.bounds[1] + margin];
        let mut changes = Vec::new();
        if key != last_key || maps.len() != self.maps.len() {
            changes.push([DVec2::ZERO, DVec2::INFINITY]);
        } else {
            maps.iter()
                .zip(&self.maps)
                .for_each(|(map, last)| map.changes_from(last, |bounds| changes.push(bounds)));
            changes.extend(differing(&sprites, &self.sprites).map(SpriteMapping::bounds));
            changes.extend(differing(&casters, &self.casters).map(painted));
        }
        (self.maps, self.sprites, self.casters) = (maps, sprites, casters);
        if !changes.is_empty() {
            self.sprites_by_tile.fill(
                *size,
                view.pixel,
                self.sprites.iter().map(SpriteMapping::bounds),
                budget,
            )?;
            self.casters_by_tile.fill(*size, view.pixel, self.casters.iter().map(painted), budget)?;
            changes
                .iter()
                .flat_map(|&bounds| self.sprites_by_tile.tiles_under(bounds))
                .for_each(&mut invalidate);
        }
        self.key = key;
        Ok(!changes.is_empty())
    }

    fn update_casters(
        &mut self,
        context @ StageContext { stage, time, view, .. }: &StageContext<'_>,
        budget: &Budget,
    ) -> Result<()> {
        let (count, sprites, occluders) = &mut self.shapes;
        let casting = || stage.sprites.iter().map(|sprite| sprite.casts_shadow.then(|| sprite.at(*time)));
        let is_same =
            |(now, last): (Option<Cow<'_, Sprite>>, &Option<Sprite>)| now.as_deref() == last.as_ref();
        if stage.occluders != *occluders
            || stage.sprites.len() != sprites.len()
            || !casting().zip(&*sprites).all(is_same)
        {
            self.all_casters = stage.shapes(*time, budget)?;
            (*count, *sprites) =
                (self.all_casters.len(), casting().map(|sprite| sprite.map(Cow::into_owned)).collect());
            occluders.clone_from(&stage.occluders);
        }
        self.all_casters.truncate(*count);
        let needed = Source::all(context).flat_map(|source| source.between).chain(view.bounds());
        Ok(stage.add_walls(box_around(needed), &mut self.all_casters, budget)?)
    }

    fn pictures_in_view(
        &mut self,
        context @ StageContext { stage, view, .. }: &StageContext<'_>,
        budget: &Budget,
    ) -> Result<(Vec<PlacedMap>, Vec<Sprite>)> {
        let (mut maps, mut of_maps, mut meter) =
            (Vec::new(), Vec::new(), Meter::new(budget, "the stage's maps"));
        for map in &stage.maps {
            maps.extend(self.packed_tiles.place(map, context, &mut of_maps, &mut meter)?);
        }
        let bounds = view.bounds();
        let shown = of_maps
            .iter()
            .chain(&stage.sprites)
            .filter(|sprite| boxes_meet(SpriteMapping::bounds(sprite), bounds, 0.0));
        let mut sprites: Vec<_> = shown.map(|sprite| in_view_space(sprite, view, context.time)).collect();
        maps.sort_by_key(|placed| placed.map.layer);
        sprites.sort_by_key(|sprite| sprite.layer);
        Ok((maps, sprites))
    }

    /// Prepares every light that may reach the view, with its shadows, and bins the lights into tiles.
    pub fn prepare_lights(&mut self, context: &StageContext<'_>, job: Job<'_>) -> Result<()> {
        let (lights, casters, shadows) =
            (Vec::from_iter(Source::all(context)), &self.all_casters, AtomicUsize::new(0));
        self.lights.resize_with(lights.len(), Light2d::default);
        job.workers.each_run(&mut self.lights, 8, |first, run| {
            for (prepared, light) in run.iter_mut().zip(&lights[first..]) {
                if shadows.load(Relaxed) <= limits::STAGE_SHADOWS && !job.has_ended() {
                    let before = prepared.shadows.capacity();
                    // The budget keeps a refusal, and the check below reports it.
                    drop(prepared.prepare(light, casters, context, job.budget));
                    // A light's first megabytes are not metered, but those of many lights add up.
                    let grown = prepared.shadows.capacity() - before;
                    drop(job.budget.claim(grown.min(1 << 14), size_of::<Shadow>(), "the shadows"));
                    shadows.fetch_add(prepared.shadows.len(), Relaxed);
                }
            }
        });
        job.check()?;
        if shadows.into_inner() > limits::STAGE_SHADOWS {
            self.lights.clear();
            let limit = limits::STAGE_SHADOWS;
            return Err(Error::settings(format!(
                "the lights cast more shadows than the limit of {limit} edges in all"
            )));
        }
        self.lights_by_tile.fill(
            context.size,
            context.view.pixel,
            self.lights.iter().map(Light2d::bounds),
            job.budget,
        )
    }
}

fn in_view_space(sprite: &Sprite, view: &View, time: Time) -> Sprite {
    let position = view.from_stage.transform_point2(sprite.position.into()).into();
    Sprite { position, rotation: sprite.rotation + view.turn, ..sprite.at(time).into_owned() }
}

/// The items of each list that the other lacks at their place, apart from a start and an end that both have.
fn differing<'a, T: PartialEq>(these: &'a [T], those: &'a [T]) -> impl Iterator<Item = &'a T> {
    let end = these.iter().rev().zip(those.iter().rev()).take_while(|(a, b)| a == b).count();
    let (these, those) = (&these[..these.len() - end], &those[..those.len() - end]);
    let lacking = |these: &'a [T], those: &'a [T]| {
        these.iter().enumerate().filter(move |&(at, this)| those.get(at) != Some(this))
    };
    lacking(these, those).chain(lacking(those, these)).map(|(_, item)| item)
}
