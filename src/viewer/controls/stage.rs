//! The controls of a 2D stage, lit or as a ray diagram.

use super::steps::{stepped, stepped_count};
use crate::budget::Budget;
use crate::math::sampling::stream;
use crate::math::{DVec2, distance_to_edge};
use crate::scene::Time;
use crate::scene::stage::{Footprint, Obstacle};
use crate::viewer::input::Key;
use crate::viewer::interaction::{Dragged, Mode};
use crate::viewer::selection::rounded;
use crate::viewer::state::Viewer;

/// The ray count of a diagram when the stage's file gives none.
const DEFAULT_RAYS: u32 = 150;
const MAX_RAYS: u32 = 5_000;

impl Viewer {
    pub(super) fn press_on_stage(&mut self, key: Key) {
        let Some(stage) = &self.document.scene.stage else { return };
        match (key, self.mode(), self.document.scene.steered_light().map(|number| stage.lights[number])) {
            (Key::Character('v'), Mode::Diagram, _) => self.settings.rays = Some(0),
            (Key::Character('v'), _, _) => {
                self.settings.rays = Some(if stage.rays > 0 { stage.rays } else { DEFAULT_RAYS })
            }
            (Key::LeftButton, Mode::Diagram, _) => {
                if self.begin_edit() {
                    self.controls.dragged = self.under_pointer();
                    self.move_on_stage();
                }
            }
            (Key::Character('l'), Mode::Lit, Some(mut light)) => {
                light.position = self.controls.pointer_light.unwrap_or(light.position);
                if self.begin_edit() {
                    self.document.scene.stage.iter_mut().for_each(|stage| stage.lights.push(light));
                    self.show_message("Left a light here");
                }
            }
            (Key::Character('r'), Mode::Lit, Some(light)) => {
                let seed = light
                    .colour
                    .iter()
                    .fold(self.now.as_nanos() as u64, |seed, value| seed * 3 + u64::from(value.to_bits()));
                // A saturated colour: one full channel, one middling and one low, in a random order.
                let [hue, middle, lowest, _] = stream(seed, 0).to_le_bytes();
                let mut colour =
                    [255, 60 + middle / 2 + middle / 4, 30 + lowest / 3].map(|byte| f32::from(byte) / 255.0);
                colour.rotate_left(usize::from(hue) % 3);
                colour.swap(1, 1 + usize::from(hue) / 128);
                if self.begin_edit() {
                    self.document
                        .scene
                        .steered_light_mut()
                        .into_iter()
                        .for_each(|light| light.colour = colour);
                }
            }
            _ => return,
        }
        self.invalidate();
    }

    pub(super) fn move_on_stage(&mut self) {
        let (point, mode) = (self.pointer_on_stage(), self.mode());
        let Some(stage) = &mut self.document.scene.stage else { return };
        match self.controls.dragged {
            _ if mode == Mode::Lit => self.controls.pointer_light = Some(point.into()),
            Some(Dragged::Light(index)) => stage.lights[index].position = point.into(),
            Some(Dragged::Occluder(index, offset)) => {
                stage.occluders[index].position = (point + offset).map(|value| rounded(value, 1)).into()
            }
            None => return,
        }
        self.invalidate();
    }

    /// The pointer in stage coordinates: clamped to the stage, and rounded so that it saves as a short number.
    fn pointer_on_stage(&self) -> DVec2 {
        let ((origin, (width, height)), size) = (self.picture_area(), self.document.scene.size());
        let uv = (DVec2::from(self.input.pointer) - DVec2::new(origin.0.into(), origin.1.into()))
            / DVec2::new(width.into(), height.into());
        let pixel = (uv.clamp(DVec2::ZERO, DVec2::ONE) * DVec2::new(size.0.into(), size.1.into())).into();
        DVec2::from(self.document.scene.stage.as_ref().map_or(pixel, |stage| stage.point_at(pixel)))
            .map(|value| rounded(value, 1))
    }

    /// What a drag would pick: the light or occluder under the pointer, or else the nearest light.
    fn under_pointer(&self) -> Option<Dragged> {
        let (stage, point) = (self.document.scene.stage.as_ref()?, self.pointer_on_stage());
        let pick_radius =
            3.0 * self.drag_threshold() * f64::from(stage.size.1) / f64::from(self.picture_area().1.1);
        let distances = stage.lights.iter().map(|light| point.distance(light.position.into()));
        let light = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let is_near = |&edge: &[DVec2; 2]| distance_to_edge(point, edge) < pick_radius / 2.0;
        let occluder = stage.shapes(Time::START, &Budget::default()).ok()?.into_iter().rfind(|caster| {
            let is_at_edge =
                matches!(&caster.footprint, Footprint::Edges { edges, .. } if edges.iter().any(is_near));
            matches!(caster.source, Obstacle::Occluder(_))
                && !caster.is_boundary()
                && (caster.contains(point) || is_at_edge)
        });
        let occluder = occluder.filter(|_| light.is_none_or(|(_, distance)| distance > pick_radius));
        let occluder = occluder.and_then(|caster| match caster.source {
            Obstacle::Occluder(number) => {
                Some(Dragged::Occluder(number, DVec2::from(stage.occluders[number].position) - point))
            }
            _ => None,
        });
        occluder.or(light.map(|(index, _)| Dragged::Light(index)))
    }

    pub(super) fn adjust_rays(&mut self, steps: f64) {
        let from_file = self.document.scene.stage.as_ref().map_or(DEFAULT_RAYS, |stage| stage.rays);
        let rays = stepped_count(self.settings.rays.unwrap_or(from_file), steps, 1, MAX_RAYS);
        self.settings.rays = Some(rays);
        self.show_message(format!("{rays} rays"));
    }

    pub(super) fn adjust_light(&mut self, key: Key, steps: f64) {
        let Some(light) = self.document.scene.steered_light_mut() else {
            return;
        };
        let [constant, linear, quadratic] = &mut light.falloff;
        let (value, min_step, range) = match key {
            Key::Up | Key::Down => (&mut light.height, 2.0, 1.0..=2_000.0),
            Key::Left | Key::Right => (&mut light.radius, 5.0, 10.0..=20_000.0),
            Key::Character('q' | 'w') => (constant, 0.05, 0.0..=20.0),
            Key::Character('a' | 's') => (linear, 0.2, 0.0..=100.0),
            _ => (quadratic, 1.0, 0.0..=1_000.0),
        };
        *value = rounded(stepped(*value, steps, min_step, range), 3);
        let [constant, linear, quadratic] = light.falloff;
        let message = format!(
            "Height {:.0}, radius {:.0}, falloff {constant:.2} {linear:.1} {quadratic:.1}",
            light.height, light.radius
        );
        self.show_message(message);
    }
}
