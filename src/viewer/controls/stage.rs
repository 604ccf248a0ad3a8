//! The controls of a 2D stage, lit or as a ray diagram.

use super::{Mode, stepped, stepped_count};
use crate::math::sampling::stream;
use crate::math::{DVec2, distance_to_edge};
use crate::scene::stage::Footing;
use crate::viewer::Viewer;
use crate::viewer::input::Key;
use crate::viewer::selection::rounded;

/// For a stage whose file asks for none.
const USUAL_RAYS: u32 = 150;
const MOST_RAYS: u32 = 5_000;

#[derive(Clone, Copy)]
pub enum Dragged {
    Light(usize),
    /// With its position as seen from the pointer.
    Occluder(usize, DVec2),
}

impl Viewer {
    pub(super) fn press_on_stage(&mut self, key: Key) {
        let Some(stage) = &self.document.scene.stage else { return };
        match (key, self.mode(), stage.lights.first().copied()) {
            (Key::Character('v'), Mode::Diagram, _) => self.settings.rays = Some(0),
            (Key::Character('v'), _, _) => {
                self.settings.rays = Some(if stage.rays > 0 { stage.rays } else { USUAL_RAYS })
            }
            (Key::LeftButton, Mode::Diagram, _) => {
                self.controls.dragged = self.under_pointer();
                self.document.begin_edit();
                self.move_on_stage();
            }
            (Key::Character('l'), Mode::Lit, Some(mut light)) => {
                light.position = self.controls.carried_light.unwrap_or(light.position);
                self.document.begin_edit();
                self.document.scene.stage.iter_mut().for_each(|stage| stage.lights.push(light));
                self.say("Left a light here");
            }
            (Key::Character('r'), Mode::Lit, Some(light)) => {
                let seed = light
                    .colour
                    .iter()
                    .fold(self.now.as_nanos() as u64, |seed, value| seed * 3 + u64::from(value.to_bits()));
                let [turn, some, little, _] = stream(seed, 0).to_le_bytes();
                let mut colour =
                    [255, 60 + some / 2 + some / 4, 30 + little / 3].map(|byte| f32::from(byte) / 255.0);
                colour.rotate_left(usize::from(turn) % 3);
                colour.swap(1, 1 + usize::from(turn) / 128);
                self.document.begin_edit();
                self.document.scene.stage.iter_mut().for_each(|stage| stage.lights[0].colour = colour);
            }
            _ => return,
        }
        self.invalidate();
    }

    pub(super) fn move_on_stage(&mut self) {
        let (point, mode) = (self.pointer_on_stage(), self.mode());
        let Some(stage) = &mut self.document.scene.stage else { return };
        match self.controls.dragged {
            _ if mode == Mode::Lit => self.controls.carried_light = Some(point.into()),
            Some(Dragged::Light(number)) => stage.lights[number].position = point.into(),
            Some(Dragged::Occluder(number, offset)) => {
                stage.occluders[number].position = (point + offset).map(|value| rounded(value, 1)).into()
            }
            None => return,
        }
        self.invalidate();
    }

    /// It is kept on the stage, and rounded so that it is short in a file.
    fn pointer_on_stage(&self) -> DVec2 {
        let ((corner, (width, height)), size) = (self.picture_area(), self.document.scene.size());
        let share = (DVec2::from(self.hands.pointer) - DVec2::new(corner.0.into(), corner.1.into()))
            / DVec2::new(width.into(), height.into());
        (share.clamp(DVec2::ZERO, DVec2::ONE) * DVec2::new(size.0.into(), size.1.into()))
            .map(|value| rounded(value, 1))
    }

    /// The light or the occluder there, or else the nearest light.
    fn under_pointer(&self) -> Option<Dragged> {
        let (stage, point) = (self.document.scene.stage.as_ref()?, self.pointer_on_stage());
        let slack = 3.0 * self.click_slack() * f64::from(stage.size.1) / f64::from(self.picture_area().1.1);
        let distances = stage.lights.iter().map(|light| point.distance(light.position.into()));
        let light = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let is_near = |&edge: &[DVec2; 2]| distance_to_edge(point, edge) < slack / 2.0;
        let occluder = stage.blockers().into_iter().filter(|blocker| !blocker.is_sprite).rfind(|blocker| {
            blocker.contains(point)
                || matches!(&blocker.footing, Footing::Edges { edges, .. } if edges.iter().any(is_near))
        });
        let occluder = occluder.filter(|_| light.is_none_or(|(_, distance)| distance > slack));
        let occluder = occluder.map(|blocker| {
            Dragged::Occluder(blocker.source, DVec2::from(stage.occluders[blocker.source].position) - point)
        });
        occluder.or(light.map(|(number, _)| Dragged::Light(number)))
    }

    pub(super) fn adjust_rays(&mut self, steps: f64) {
        let own = self.document.scene.stage.as_ref().map_or(USUAL_RAYS, |stage| stage.rays);
        let rays = stepped_count(self.settings.rays.unwrap_or(own), steps, 1, MOST_RAYS);
        self.settings.rays = Some(rays);
        self.say(format!("{rays} rays"));
    }

    pub(super) fn adjust_light(&mut self, key: Key, steps: f64) {
        let Some(light) = self.document.scene.stage.as_mut().and_then(|stage| stage.lights.first_mut())
        else {
            return;
        };
        let [constant, linear, quadratic] = &mut light.falloff;
        let (value, least, range) = match key {
            Key::Up | Key::Down => (&mut light.height, 2.0, 1.0..=2_000.0),
            Key::Left | Key::Right => (&mut light.radius, 5.0, 10.0..=20_000.0),
            Key::Character('q' | 'w') => (constant, 0.05, 0.0..=20.0),
            Key::Character('a' | 's') => (linear, 0.2, 0.0..=100.0),
            _ => (quadratic, 1.0, 0.0..=1_000.0),
        };
        *value = rounded(stepped(*value, steps, least, range), 3);
        let [constant, linear, quadratic] = light.falloff;
        let message = format!(
            "Height {:.0}, radius {:.0}, falloff {constant:.2} {linear:.1} {quadratic:.1}",
            light.height, light.radius
        );
        self.say(message);
    }
}
