//! What a layer takes from the groups around it, and passes on to its contents.

use super::shapes::{LIGHTS, WALLS};
use super::tree::Node;
use crate::formats::failure::Outcome;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Sprite, TOP_LAYER, TileMap};

#[derive(Clone, Copy)]
pub struct Placement {
    pub offset: DVec2,
    pub layer: u8,
    pub tint: Vec3,
    pub opacity: f32,
    pub unlit: bool,
    pub gloss: f32,
    pub casts_shadow: bool,
    pub depth: f64,
    /// Whether all its tiles and objects are walls, and how high those are that do not say.
    pub are_walls: bool,
    pub height: f64,
    pub are_lights: bool,
}

impl Default for Placement {
    fn default() -> Self {
        let (offset, layer, unlit, gloss, are_walls, are_lights) = Default::default();
        let (depth, height) = (f64::INFINITY, f64::INFINITY);
        Self {
            offset,
            layer,
            tint: Vec3::ONE,
            opacity: 1.0,
            unlit,
            gloss,
            casts_shadow: true,
            depth,
            are_walls,
            height,
            are_lights,
        }
    }
}

impl Placement {
    /// That of a layer or a group within it.
    pub fn within(&self, layer: Node<'_>) -> Outcome<Self> {
        let (properties, (tint, alpha)) =
            (layer.properties(), layer.colour("tintcolor")?.unwrap_or((Vec3::ONE, 1.0)));
        let own = Node(&properties);
        Ok(Self {
            offset: self.offset + layer.pair(["offsetx", "offsety"])?,
            layer: own.whole("layer", 0)?.saturating_add(self.layer.into()).min(TOP_LAYER.into()) as u8,
            tint: self.tint * tint,
            opacity: self.opacity * alpha * layer.number("opacity", 1.0)?.clamp(0.0, 1.0) as f32,
            unlit: own.flag("unlit", self.unlit),
            gloss: own.number("gloss", self.gloss.into())? as f32,
            casts_shadow: self.casts_shadow && own.flag("shadow", true),
            depth: own.number("depth", self.depth)?,
            are_walls: self.are_walls || layer.is_called(WALLS),
            height: own.number("height", self.height)?,
            are_lights: self.are_lights || layer.is_called(LIGHTS),
        })
    }

    pub fn styled(&self, sprite: Sprite) -> Sprite {
        let Self { layer, opacity, unlit, gloss, .. } = *self;
        Sprite { layer, tint: self.tint.into(), opacity, unlit, gloss, nearest: true, ..sprite }
    }

    /// `corner` is that of its first cell within the layer.
    pub fn placed(&self, mut map: TileMap, corner: DVec2) -> TileMap {
        (map.position, map.layer, map.tint) = ((self.offset + corner).into(), self.layer, self.tint.into());
        (map.opacity, map.unlit, map.gloss) = (self.opacity, self.unlit, self.gloss);
        (map.casts_shadow, map.depth) = (self.casts_shadow, self.depth);
        map
    }
}
