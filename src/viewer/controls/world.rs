//! The controls of a 3D scene.

use crate::math::{DVec2, DVec3};
use crate::scene::SceneCamera;
use crate::settings::{Engine, Pass};
use crate::viewer::input::Key;
use crate::viewer::interaction::Mode;
use crate::viewer::navigation;
use crate::viewer::selection::Grab;
use crate::viewer::state::Viewer;

impl Viewer {
    pub(super) fn press_in_world(&mut self, key: Key) {
        let Ok(resolved) = self.resolved() else { return };
        match key {
            Key::LeftButton => return self.controls.drag_distance = Some(0.0),
            Key::Character('s') => return self.save(),
            Key::Character(digit @ '1'..='9') => {
                let Some(&engine) = Engine::ALL.get(digit as usize - '1' as usize) else { return };
                self.settings.engine = Some(engine);
                self.progressive.reset_costs();
                self.show_message(format!("Engine: {engine}"));
            }
            Key::Character('c') => {
                let was_on = resolved.cull == Some(true);
                self.settings.cull = Some(!was_on);
                self.show_message(if was_on { "Culling off" } else { "Culling on" });
            }
            Key::Character('z') => {
                self.settings.pass = if resolved.pass == Pass::Depth { Pass::Colour } else { Pass::Depth };
                self.progressive.reset_costs();
            }
            Key::Character('f') => {
                let (bounds, aspect) = (
                    self.document.scene.world.rough_bounds(),
                    f64::from(resolved.size.0) / f64::from(resolved.size.1),
                );
                self.move_camera(|camera| navigation::frame(camera, bounds, aspect));
            }
            Key::Character('a') => self.controls.selection.toggle_all(&self.document.scene.world),
            Key::Character('g') if self.controls.selection.0.is_empty() => {
                return self.show_message("Click something first, then G moves it");
            }
            Key::Character('g') => {
                // A model is framed where it stands, so the camera is pinned lest it follow the move.
                if self.document.scene.world.model_up.is_some() {
                    self.move_camera(|camera| camera);
                }
                self.controls.grab = self.begin_edit().then(|| Grab {
                    start: self.to_viewport_heights(self.input.pointer.into()),
                    constraint: None,
                });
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
                let chosen = Some((letter as usize - 'x' as usize, self.input.is_down(Key::Shift)));
                grab.constraint = chosen.filter(|_| chosen != grab.constraint);
                self.move_in_world(DVec2::ZERO);
            }
            _ => return,
        }
        self.invalidate();
    }

    pub(super) fn move_in_world(&mut self, delta: DVec2) {
        let (drag, threshold) = (self.to_viewport_heights(delta), self.drag_threshold());
        if let (Some(grab), Ok(resolved)) = (&self.controls.grab, self.resolved()) {
            let pointer = self.to_viewport_heights(self.input.pointer.into());
            self.document.scene.world =
                self.controls.selection.moved(self.document.before_edit(), grab, &resolved.camera, pointer);
            self.invalidate();
        } else if self.is_flying() {
            self.move_camera(|camera| navigation::look(camera, drag));
        } else if self.input.is_down(Key::RightButton) {
            self.move_camera(|camera| navigation::pan(camera, drag));
        } else if let Some(drag_distance) = &mut self.controls.drag_distance {
            *drag_distance += delta.length();
            if *drag_distance >= threshold {
                self.move_camera(|camera| navigation::orbit(camera, drag));
            }
        }
    }

    pub(super) fn scroll(&mut self, clicks: f64) {
        if self.mode() == Mode::World {
            let size = self.document.scene.world.rough_bounds().diagonal();
            self.move_camera(|camera| navigation::zoom(camera, clicks, size));
        }
    }

    pub(in crate::viewer) fn is_flying(&self) -> bool {
        self.input.is_down(Key::MiddleButton) && self.mode() == Mode::World
    }

    pub(in crate::viewer) fn fly(&mut self, seconds: f64) {
        let axis = |less: Key, more: char| {
            f64::from(self.input.is_down(Key::Character(more))) - f64::from(self.input.is_down(less))
        };
        let movement = DVec3::new(
            axis(Key::Character('a'), 'd'),
            axis(Key::Control, ' '),
            axis(Key::Character('s'), 'w'),
        );
        if movement != DVec3::ZERO {
            self.move_camera(|camera| navigation::fly(camera, movement * seconds * 0.6));
        }
    }

    pub(super) fn select_under_pointer(&mut self) {
        let (scene, settings) = (&self.document.scene, self.view_settings());
        let pixel = self.input.pointer.map(|at| at as usize);
        let id = self.progressive.renderer.id_at(scene, &settings, pixel).unwrap_or(0);
        let chosen = &mut self.controls.selection.0;
        if !self.input.is_down(Key::Shift) {
            chosen.clear();
        }
        if id != 0 && !chosen.insert(id) {
            chosen.remove(&id);
        }
        (self.outline.is_stale, self.is_frame_stale) = (true, true);
    }

    /// How far the pointer must move, in pixels, for a press to be a drag and not a click.
    pub(super) fn drag_threshold(&self) -> f64 {
        4.0 * self.scale
    }

    fn to_viewport_heights(&self, pixels: DVec2) -> DVec2 {
        pixels / f64::from(self.size.1)
    }

    fn move_camera(&mut self, change: impl FnOnce(SceneCamera) -> SceneCamera) {
        if let Some(camera) = self
            .resolved()
            .ok()
            .map(|resolved| change(resolved.camera))
            .filter(|camera| camera.check().is_ok())
        {
            self.settings = navigation::with_camera(&self.settings, &camera);
            self.invalidate();
        }
    }
}
