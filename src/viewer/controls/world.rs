//! The controls of a 3D scene.

use super::Mode;
use crate::job::{Engine, Pass};
use crate::math::{DVec2, DVec3};
use crate::scene::Camera;
use crate::viewer::input::Key;
use crate::viewer::selection::{Grab, Item};
use crate::viewer::{Viewer, navigation};

impl Viewer {
    pub(super) fn press_in_world(&mut self, key: Key) {
        let Ok(plan) = self.plan() else { return };
        match key {
            Key::LeftButton => return self.controls.travel = Some(0.0),
            Key::Character('s') => return self.save(),
            Key::Character(digit @ '1'..='9') => {
                let Some(&engine) = Engine::ALL.get(digit as usize - '1' as usize) else { return };
                self.settings.engine = Some(engine);
                self.easel.forget_costs();
                self.say(format!("Engine: {engine}"));
            }
            Key::Character('c') => {
                let was_on = plan.cull == Some(true);
                self.settings.cull = Some(!was_on);
                self.say(if was_on { "Culling off" } else { "Culling on" });
            }
            Key::Character('z') => {
                self.settings.pass = if plan.pass == Pass::Depth { Pass::Colour } else { Pass::Depth };
                self.easel.forget_costs();
            }
            Key::Character('f') => {
                let (bounds, aspect) = (
                    self.document.scene.world.rough_bounds(),
                    f64::from(plan.size.0) / f64::from(plan.size.1),
                );
                self.steer(|camera| navigation::frame(camera, bounds, aspect));
            }
            Key::Character('a') => self.controls.selection.toggle_all(&self.document.scene.world),
            Key::Character('g') if self.controls.selection.0.is_empty() => {
                return self.say("Click something first, then G moves it");
            }
            Key::Character('g') => {
                self.document.begin_edit();
                self.controls.grab =
                    Some(Grab { start: self.in_heights(self.hands.pointer.into()), constraint: None });
            }
            _ => return,
        }
        self.invalidate();
    }

    pub(super) fn press_while_grabbing(&mut self, key: Key) {
        match (key, &mut self.controls.grab) {
            (Key::LeftButton, grab) => *grab = None,
            (Key::RightButton | Key::Escape, grab) => {
                *grab = None;
                self.document.cancel_edit();
            }
            (Key::Character(letter @ 'x'..='z'), Some(grab)) => {
                let chosen = Some((letter as usize - 'x' as usize, self.hands.holds(Key::Shift)));
                grab.constraint = chosen.filter(|_| chosen != grab.constraint);
                self.move_in_world(DVec2::ZERO);
            }
            _ => return,
        }
        self.invalidate();
    }

    pub(super) fn move_in_world(&mut self, by: DVec2) {
        let (drag, slack) = (self.in_heights(by), self.click_slack());
        if let (Some(grab), Ok(plan)) = (&self.controls.grab, self.plan()) {
            let pointer = self.in_heights(self.hands.pointer.into());
            self.document.scene.world =
                self.controls.selection.moved(self.document.before_edit(), grab, &plan.camera, pointer);
            self.invalidate();
        } else if self.is_flying() {
            self.steer(|camera| navigation::look(camera, drag));
        } else if self.hands.holds(Key::RightButton) {
            self.steer(|camera| navigation::pan(camera, drag));
        } else if let Some(travel) = &mut self.controls.travel {
            *travel += by.length();
            if *travel >= slack {
                self.steer(|camera| navigation::orbit(camera, drag));
            }
        }
    }

    pub(in crate::viewer) fn scroll(&mut self, clicks: f64) {
        if self.mode() == Mode::World {
            let bounds = self.document.scene.world.rough_bounds();
            let size = if bounds.is_empty() { 10.0 } else { bounds.size().length() };
            self.steer(|camera| navigation::zoom(camera, clicks, size));
        }
    }

    pub(in crate::viewer) fn is_flying(&self) -> bool {
        self.hands.holds(Key::MiddleButton) && self.mode() == Mode::World
    }

    pub(in crate::viewer) fn fly(&mut self, seconds: f64) {
        let axis = |less: Key, more: char| {
            f64::from(self.hands.holds(Key::Character(more))) - f64::from(self.hands.holds(less))
        };
        let way = DVec3::new(
            axis(Key::Character('a'), 'd'),
            axis(Key::Control, ' '),
            axis(Key::Character('s'), 'w'),
        );
        if way != DVec3::ZERO {
            self.steer(|camera| navigation::fly(camera, way * seconds * 0.6));
        }
    }

    pub(super) fn select_under_pointer(&mut self) {
        let (scene, settings) = (&self.document.scene, self.view_settings());
        let body = self.easel.renderer.body_at(scene, &settings, self.hands.pointer).ok().flatten();
        let chosen = &mut self.controls.selection.0;
        if !self.hands.holds(Key::Shift) {
            chosen.clear();
        }
        if let Some(item) = body.map(|body| Item::of_body(&scene.world, body))
            && !chosen.insert(item)
        {
            chosen.remove(&item);
        }
        (self.outline.is_stale, self.is_frame_stale) = (true, true);
    }

    /// A pointer that goes less far than this, in pixels, has clicked and not dragged.
    pub(super) fn click_slack(&self) -> f64 {
        4.0 * self.scale
    }

    fn in_heights(&self, pixels: DVec2) -> DVec2 {
        pixels / f64::from(self.size.1)
    }

    fn steer(&mut self, change: impl FnOnce(Camera) -> Camera) {
        if let Some(camera) =
            self.plan().ok().map(|plan| change(plan.camera)).filter(|camera| camera.check().is_ok())
        {
            self.settings = navigation::held(&self.settings, &camera);
            self.invalidate();
        }
    }
}
