//! The controls of a 2D stage, lit or as a ray diagram.

use super::steps::{stepped, stepped_count};
use crate::math::DVec2;
use crate::math::sampling::stream;
use crate::scene::Thing;
use crate::scene::stage::{Light, Stage};
use crate::viewer::interaction::Mode;
use crate::viewer::key::Key;
use crate::viewer::navigation::ZOOM_PER_CLICK;
use crate::viewer::rounding::rounded;
use crate::viewer::stage_view::first_lamp;
use crate::viewer::state::Viewer;

/// The ray count of a diagram when the stage's file gives none.
const DEFAULT_RAYS: u32 = 150;
const MAX_RAYS: u32 = 5_000;

/// The key of a LIGHT block that a key of the keyboard changes.
pub fn key_adjusted_by(key: Key) -> &'static str {
    match key {
        Key::Up | Key::Down => "LOC",
        Key::Left | Key::Right => "RADIUS",
        _ => "FALLOFF",
    }
}

fn position_of(thing: Thing, stage: &mut Stage) -> Option<&mut [f64; 2]> {
    match thing {
        Thing::Sprite(number) => Some(&mut stage.sprites[number].position),
        Thing::Occluder(number) => Some(&mut stage.occluders[number].position),
        Thing::StageLight(number) => Some(&mut stage.lights[number].position),
        Thing::Node(_) | Thing::Light(_) => None,
    }
}

impl Viewer {
    pub(super) fn toggle_rays(&mut self) {
        let own = self.document.scene.stage.as_ref().map(|stage| stage.rays).filter(|&rays| rays > 0);
        self.settings.rays = Some(if self.mode() == Mode::Diagram { 0 } else { own.unwrap_or(DEFAULT_RAYS) });
        self.invalidate();
    }

    /// In a diagram a press takes hold of anything, or else fetches the nearest light. On a lit stage it holds only what
    /// is marked, since a finger must be free to carry the light.
    pub(super) fn press_on_stage(&mut self) {
        let (light, point) = (self.light_under_pointer(), self.pointer_on_stage());
        let pressed = light.or_else(|| self.thing_on_stage_at(point));
        let is_marked = |origin: &usize| {
            self.controls.selection.0.contains(origin) || (light.is_some() && self.shows_marks())
        };
        let held = match self.mode() {
            Mode::Diagram => pressed.or_else(|| Some(self.nearest_light()?.0)),
            _ => pressed.filter(is_marked),
        };
        self.controls.pressed = pressed;
        let Some(origin) = held.filter(|&origin| self.may_edit_keys("move", &[(origin, vec!["LOC"])])) else {
            return;
        };
        self.document.begin_edit();
        let thing = self.document.scene.source_map.origins[origin].thing;
        let position =
            self.document.scene.stage.as_mut().and_then(|stage| position_of(thing, stage).copied());
        let is_fetched = self.mode() == Mode::Diagram && matches!(thing, Thing::StageLight(_));
        self.controls.dragged = position
            .map(|position| (thing, if is_fetched { DVec2::ZERO } else { DVec2::from(position) - point }));
        if pressed.is_none() {
            self.move_on_stage(DVec2::ZERO);
        }
    }

    pub(super) fn release_on_stage(&mut self, is_click: bool) {
        if self.controls.dragged.is_none() {
            self.carrying.put = self.carrying.pointer;
        } else if is_click && self.controls.pressed.is_some() {
            self.take_back_drag();
        }
        self.controls.dragged = None;
        if is_click {
            self.click_on(self.controls.pressed);
        }
    }

    pub(super) fn take_back_drag(&mut self) {
        if self.controls.dragged.take().is_some() {
            self.document.cancel_edit();
            self.invalidate();
        }
    }

    pub(super) fn move_on_stage(&mut self, delta: DVec2) {
        let (point, pointer) = (self.pointer_on_stage(), DVec2::from(self.input.pointer));
        if self.input.is_down(Key::RightButton) {
            self.change_stage_camera(1.0, [pointer - delta, pointer]);
        } else if let (Some((thing, offset)), Some(stage)) =
            (self.controls.dragged, &mut self.document.scene.stage)
        {
            let moved = (point + offset).map(|value| rounded(value, 1));
            position_of(thing, stage).into_iter().for_each(|position| *position = moved.into());
            self.invalidate();
        } else {
            self.carrying.pointer = Some(point.into());
        }
    }

    pub(super) fn zoom_stage(&mut self, clicks: f64) {
        self.change_stage_camera(libm::pow(ZOOM_PER_CLICK, -clicks), [self.input.pointer.into(); 2]);
    }

    /// Zooms by a factor, and brings what was at one place of the frame to another.
    fn change_stage_camera(&mut self, factor: f64, [from, to]: [DVec2; 2]) {
        let Some(mut projection) = self.stage_projection().filter(|_| factor.is_finite()) else { return };
        let held = projection.point_at(from);
        projection.camera.zoom = rounded(projection.camera.zoom * factor, 3).clamp(0.05, 50.0);
        let offset = DVec2::from(projection.camera.offset) + held - projection.point_at(to);
        self.stage_view.camera = Some((offset.map(|value| rounded(value, 2)).into(), projection.camera.zoom));
        self.invalidate();
    }

    /// The pointer in stage coordinates: kept within the picture, and rounded so that it saves as a short number.
    fn pointer_on_stage(&self) -> DVec2 {
        let point = self
            .stage_projection()
            .map(|projection| projection.point_at(projection.clamped(self.input.pointer.into())));
        point.unwrap_or_default().map(|value| rounded(value, 1))
    }

    pub(super) fn adjust_rays(&mut self, steps: f64) {
        let from_file = self.document.scene.stage.as_ref().map_or(DEFAULT_RAYS, |stage| stage.rays);
        let rays = stepped_count(self.settings.rays.unwrap_or(from_file), steps, 1, MAX_RAYS);
        self.settings.rays = Some(rays);
        self.show_message(format!("{rays} rays"));
    }

    /// The number of the light that keys change: the selected one, or else the first lamp.
    fn steered_light(&self) -> Option<usize> {
        let mut selected = self.controls.selection.things(&self.document.scene);
        let selected = selected
            .find_map(|thing| if let Thing::StageLight(number) = thing { Some(number) } else { None });
        selected.or(first_lamp(&self.document.scene))
    }

    fn steered_light_mut(&mut self) -> Option<&mut Light> {
        let number = self.steered_light()?;
        Some(&mut self.document.scene.stage.as_mut()?.lights[number])
    }

    pub(super) fn begin_edit_of_light(&mut self, key: &str) -> bool {
        let origin = self
            .steered_light()
            .and_then(|number| self.document.scene.source_map.find(Thing::StageLight(number)));
        let Some(origin) = origin else {
            self.show_message("There is no LIGHT block to change. L leaves one");
            return false;
        };
        let may_edit = self.may_edit_keys("change", &[(origin, vec![key])]);
        if may_edit {
            self.document.begin_edit();
        }
        may_edit
    }

    pub(super) fn recolour_light(&mut self) {
        let now = self.now.as_nanos() as u64;
        let Some(light) = self.begin_edit_of_light("COLOUR").then(|| self.steered_light_mut()).flatten()
        else {
            return;
        };
        let seed = light.colour.iter().fold(now, |seed, value| seed * 3 + u64::from(value.to_bits()));
        // A saturated colour: one full channel, one middling and one low, in a random order.
        let [hue, middle, lowest, _] = stream(seed, 0).to_le_bytes();
        light.colour =
            [255, 60 + middle / 2 + middle / 4, 30 + lowest / 3].map(|byte| f32::from(byte) / 255.0);
        light.colour.rotate_left(usize::from(hue) % 3);
        light.colour.swap(1, 1 + usize::from(hue) / 128);
        self.invalidate();
    }

    pub(super) fn adjust_light(&mut self, key: Key, steps: f64) {
        let Some(light) = self.steered_light_mut() else {
            return;
        };
        let [constant, linear, quadratic] = &mut light.falloff;
        let (value, min_step, range) = match key {
            Key::Up | Key::Down => (&mut light.height, 2.0, 1.0..=2_000.0),
            Key::Left | Key::Right => (&mut light.radius, 5.0, 10.0..=20_000.0),
            Key::Character('q' | 'w') => (constant, 0.05, 0.0..=20.0),
            Key::Character('a' | 's') => (linear, 0.2, 0.0..=100.0),
            _ => (quadratic, 0.1, 0.0..=1_000.0),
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
