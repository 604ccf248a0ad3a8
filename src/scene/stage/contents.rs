//! The stage itself: its floor, and its lists of sprites, occluders and lights.

use super::camera::Camera;
use super::caster::{Obstacle, ShadowCaster};
use super::checks::are_colours;
use super::image::Image;
use super::light::Light;
use super::occluder::Occluder;
use super::solids;
use super::sprite::Sprite;
use super::tile_map::TileMap;
use super::viewer::Viewer;
use crate::budget::{Budget, Refusal};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::DVec2;
use crate::scene::time::Time;

/// A floor with tile maps, sprites, occluders and lights on it.
///
/// Lengths are pixels at [`size`](Self::size), from the top left with y down; heights are above the floor. Angles
/// are degrees, clockwise. Colours are display values from 0 to 1, with no conversion to linear light. Everything is
/// validated when the stage is used.
///
/// ```
/// use rushlight::stage::{Light, Occluder, Stage};
///
/// let mut stage = Stage::new(320, 200);
/// stage.lights.push(Light::at([80.0, 100.0]));
/// stage.occluders.push(Occluder::circle([160.0, 100.0], 20.0));
/// let picture = rushlight::render(&stage.into(), &rushlight::Settings::default())?;
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The width and height. A picture of another size shows the same, scaled.
    pub size: (u32, u32),
    /// The colour of the bare floor.
    pub floor: [f32; 3],
    /// Light that reaches every pixel.
    pub ambient: [f32; 3],
    /// How many rays each light sends out in a ray diagram. With 0 the stage is drawn lit.
    pub rays: u32,
    /// Which part of it the picture shows.
    pub camera: Camera,
    /// Within a layer they lie under the sprites.
    pub maps: Vec<TileMap>,
    /// Within a layer, later ones lie on top.
    pub sprites: Vec<Sprite>,
    /// Those with a colour are painted over the sprites of their layer.
    pub occluders: Vec<Occluder>,
    /// Their light adds up.
    pub lights: Vec<Light>,
    /// The pictures that lights can [shine through](Light::texture).
    pub light_textures: Vec<Image>,
    /// Whose sight the visibility pass shows.
    pub viewer: Option<Viewer>,
}

impl Stage {
    /// An empty white floor in the dark.
    pub fn new(width: u32, height: u32) -> Self {
        let (camera, maps, sprites, occluders, lights, light_textures, viewer) = Default::default();
        Self {
            size: (width, height),
            floor: [1.0; 3],
            ambient: [0.0; 3],
            rays: 0,
            sprites,
            occluders,
            lights,
            camera,
            maps,
            light_textures,
            viewer,
        }
    }

    /// Gives a picture's place among the [light textures](Self::light_textures), to which it is added if it is new.
    pub fn add_light_texture(&mut self, image: Image) -> usize {
        self.light_textures.iter().position(|known| *known == image).unwrap_or_else(|| {
            self.light_textures.push(image);
            self.light_textures.len() - 1
        })
    }

    /// The point of the stage that the camera shows at this place of a picture of its own size, such as the pointer's.
    pub fn point_at(&self, pixel: [f64; 2]) -> [f64; 2] {
        let view = self.camera.view(self.size, self.size);
        view.from_stage.inverse().transform_point2(view.pixel * DVec2::from(pixel)).into()
    }

    /// Every use of a picture by a sprite, a tile or a light.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        let of_sprites =
            self.sprites.iter().flat_map(|Sprite { image, normal_map, emission_map, .. }| {
                normal_map.iter().chain(emission_map).chain([image])
            });
        let tiles = self.maps.iter().flat_map(|map| map.tileset().tiles.values());
        let of_tiles = tiles.flat_map(|tile| tile.normal_map.iter().chain([&tile.image]));
        of_sprites.chain(of_tiles).chain(&self.light_textures)
    }

    /// The casters of the sprites and the occluders, joined into solids. The stage must have been checked.
    pub(crate) fn shapes(&self, time: Time, budget: &Budget) -> Result<Vec<ShadowCaster>, Refusal> {
        let mut casters = Vec::new();
        for (number, sprite) in self.sprites.iter().enumerate().filter(|(_, sprite)| sprite.casts_shadow) {
            casters.extend(ShadowCaster::of_sprite(number, &sprite.at(time), budget)?);
        }
        casters.extend(
            self.occluders
                .iter()
                .enumerate()
                .map(|(number, own)| ShadowCaster::of_occluder(Obstacle::Occluder(number), own)),
        );
        solids::join(&mut casters, budget).map(|()| casters)
    }

    /// Adds the casters of the maps' walls that may lie in a box.
    pub(crate) fn add_walls(
        &self,
        within: [DVec2; 2],
        casters: &mut Vec<ShadowCaster>,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        self.maps
            .iter()
            .enumerate()
            .try_for_each(|(number, map)| map.add_walls(number, within, casters, budget))
    }

    pub(crate) fn check(&self) -> Result<()> {
        fn each<T>(kind: &str, items: &[T], check: fn(&T) -> Result<(), &'static str>) -> Result<()> {
            let fault = items.iter().enumerate().find_map(|(index, item)| Some((index, check(item).err()?)));
            fault.map_or(Ok(()), |(index, cause)| Err(Error::settings(format!("{kind} {index}: {cause}"))))
        }
        limits::check_picture_size(self.size.0, self.size.1).map_err(Error::settings)?;
        if !are_colours(&[self.floor, self.ambient]) {
            return Err(Error::settings("the floor and the ambient light need colours of 0 or more"));
        }
        each("sprite", &self.sprites, Sprite::check)?;
        each("occluder", &self.occluders, Occluder::check)?;
        each("map", &self.maps, TileMap::check)?;
        each("light", &self.lights, Light::check)?;
        let lacks_texture =
            |light: &Light| light.texture.is_some_and(|number| number >= self.light_textures.len());
        if let Some(number) = self.lights.iter().position(lacks_texture) {
            return Err(Error::settings(format!("light {number}: its texture is not among the stage's")));
        }
        self.camera.check().map_err(|cause| Error::settings(format!("the camera: {cause}")))?;
        self.viewer
            .iter()
            .try_for_each(Viewer::check)
            .map_err(|cause| Error::settings(format!("the viewer: {cause}")))
    }
}
