//! What surrounds a scene, and the scene as a whole.

use std::sync::Arc;

use super::ranges::check_range;
use super::texture::Texture;
use crate::error::{Error, Result};
use crate::math::{Bounds, DAffine3, DMat3, DVec3};
use crate::picture::colour;
use crate::scene::{self, ColourParam, Environment, Falloff, Fog, LightKind, Orbit, Scene, Transform};

impl Scene {
    /// The light around it, unless the settings name another. With `None`, the studio lights physical materials.
    pub fn set_environment(&mut self, environment: Option<Environment>) -> Result<()> {
        self.check_3d().map(|()| self.edit().environment = environment)
    }

    /// The colour where nothing is hit, unless the settings name another. It hides the environment from the camera.
    pub fn set_background(&mut self, rgb: [u8; 3]) -> Result<()> {
        self.check_3d()?;
        let world = self.edit();
        world.background = colour::from_bytes(rgb);
        world.environment.iter_mut().for_each(|environment| environment.is_visible = false);
        Ok(())
    }

    /// A [cube map](crate::Mapping::Cube) that the camera sees where nothing is hit, with its +y up. It gives no light.
    pub fn set_skybox(&mut self, texture: Option<&Texture>) -> Result<()> {
        self.check_3d().map(|()| self.edit().skybox = texture.map(|texture| texture.0.clone()))
    }

    /// Light that reaches every surface alike, in sRGB from 0 to 1.
    pub fn set_ambient(&mut self, colour: [f32; 3]) -> Result<()> {
        check_range("the ambient light", &colour, 0.0..=1.0)?;
        self.check_3d().map(|()| self.edit().ambient = colour.into())
    }

    /// Fills it with fog, or clears that.
    pub fn set_fog(&mut self, fog: Option<Fog>) -> Result<()> {
        fog.iter().try_for_each(Fog::check).map_err(Error::settings)?;
        self.check_3d().map(|()| self.edit().fog = fog)
    }

    /// Moves, turns and scales everything, so that z is up and it just fits the box from −0.5 to 0.5. Lights and tinted
    /// glass are scaled too, so it looks as it did. It is then framed as a model is.
    pub fn fit_unit_box(&mut self) -> Result<()> {
        self.check_3d()?;
        let bounds = Bounds::of(self.world.hull(None).iter().copied());
        let scale = bounds.size().max_element().recip();
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(Error::settings("there is nothing with a size to fit in a box"));
        }
        let [right, up, front] = Orbit::axes(self.world.model_up.unwrap_or(self.world.up_axis()));
        let matrix = DMat3::from_cols(right, -front, up).transpose() * scale;
        let transform = DAffine3::from_mat3_translation(matrix, matrix * -bounds.centre());

        let world = self.edit();
        world.has_added_lights |= world.model_up.is_none() && !world.graph.lights.is_empty();
        world.model_up = Some(DVec3::Z);
        world.fog = world.fog.map(|fog| Fog {
            distance: fog.distance * scale,
            height: fog.height * scale,
            base: fog.base * scale + transform.translation.z,
            ..fog
        });
        let graph = &mut world.graph;
        let root = graph.nodes.insert(scene::Node::new(None, Transform::Matrix(transform)));
        graph.nodes.values_mut().for_each(|node| _ = node.parent.get_or_insert(root));
        graph.nodes[root].parent = None;
        graph.cameras.retain(|camera| camera.node.is_some());
        graph.materials.values_mut().for_each(|material| resize(material, scale));
        for light in graph
            .lights
            .values_mut()
            .filter(|light| !matches!(light.kind, LightKind::Sun | LightKind::Area { .. }))
        {
            light.size *= scale;
            light.animated.iter_mut().for_each(|animated| animated.scale *= scale);
            match &mut light.falloff {
                Falloff::Classic { half } => *half = half.map(|half| half * scale * scale),
                Falloff::Physical { range } => {
                    (*range, light.colour) = (*range * scale, light.colour * (scale * scale) as f32)
                }
                Falloff::FixedFunction(terms) => {
                    (1..3).for_each(|order| terms.attenuation[order] /= scale.powi(order as i32) as f32)
                }
            }
        }
        Ok(())
    }
}

fn resize(material: &mut scene::Material, scale: f64) {
    material[ColourParam::Absorption] /= scale as f32;
    material.animated.iter_mut().for_each(|animated| animated.scale *= scale);
    for other in Arc::make_mut(&mut material.variants).iter_mut().flat_map(|variant| &mut variant.material) {
        resize(Arc::make_mut(other), scale);
    }
}
