//! The controls of a 3D scene.

use crate::math::{DVec2, DVec3};
use crate::scene::SceneCamera;
use crate::viewer::grab::{Grab, Motion};
use crate::viewer::interaction::Mode;
use crate::viewer::key::Key;
use crate::viewer::navigation;
use crate::viewer::state::Viewer;

impl Viewer {
    pub(super) fn begin_grab(&mut self, motion: Motion) {
        let (selection, scene) = (&self.controls.selection, &self.document.scene);
        let keys = selection
            .things(scene)
            .map(|thing| motion.keys_for(thing, &scene.world.graph, selection.0.len() == 1));
        let edits: Result<Vec<_>, _> =
            selection.0.iter().zip(keys).map(|(&origin, keys)| Ok((origin, keys?))).collect();
        let edits = match edits {
            Ok(edits) => edits,
            Err(cause) => return self.refuse(motion.verb(), cause),
        };
        if !self.has_selection_to(motion.verb()) || !self.may_edit_keys(motion.verb(), &edits) {
            return;
        }
        // A model is framed where it stands, so the camera is pinned lest it follow the move.
        if self.document.scene.world.model_up.is_some() {
            self.move_camera(|camera| camera);
        }
        self.document.begin_edit();
        let start = self.input.is_pointer_inside.then(|| self.pointer_in_heights());
        (self.controls.grab, self.controls.drag_distance) =
            (Some(Grab { motion, start, constraint: None }), None);
    }

    pub(super) fn end_grab(&mut self) {
        if self.controls.grab.take().is_some() {
            self.document.end_edit();
            self.is_frame_stale = true;
        }
    }

    pub(super) fn press_while_grabbing(&mut self, key: Key) {
        let pointer = self.pointer_in_heights();
        match (key, &mut self.controls.grab) {
            (Key::LeftButton, Some(grab)) => {
                grab.start.get_or_insert(pointer);
                self.controls.drag_distance = Some(0.0);
            }
            (Key::RightButton | Key::Escape, grab) => {
                (*grab, self.controls.drag_distance) = (None, None);
                self.document.cancel_edit();
                self.invalidate();
            }
            (Key::Character(letter @ 'x'..='z'), Some(grab)) => {
                let is_across = self.input.is_down(Key::Shift) && grab.motion != Motion::Rotate;
                let chosen = Some((letter as usize - 'x' as usize, is_across));
                grab.constraint = chosen.filter(|_| chosen != grab.constraint);
                self.move_in_world(DVec2::ZERO);
            }
            _ => {}
        }
    }

    pub(super) fn move_in_world(&mut self, delta: DVec2) {
        let drag = delta / f64::from(self.size.1);
        if let (Some(grab), Ok(resolved)) = (&self.controls.grab, self.resolved()) {
            let drag = grab.start.map_or(DVec2::ZERO, |start| self.pointer_in_heights() - start);
            self.document.scene.world =
                grab.applied((&self.controls.selection, self.document.before_edit()), &resolved.camera, drag);
            self.invalidate();
        } else if self.is_flying() {
            self.move_camera(|camera| navigation::look(camera, drag));
        } else if self.input.is_down(Key::RightButton) {
            self.move_camera(|camera| navigation::pan(camera, drag));
        } else if self.controls.drag_distance >= Some(self.drag_threshold()) {
            self.move_camera(|camera| navigation::orbit(camera, drag));
        }
    }

    pub(super) fn zoom_world(&mut self, clicks: f64) {
        let size = self.document.scene.world.rough_bounds().diagonal();
        self.move_camera(|camera| navigation::zoom(camera, clicks, size));
    }

    pub(super) fn frame_world(&mut self) {
        let (bounds, aspect) =
            (self.document.scene.world.rough_bounds(), f64::from(self.size.0) / f64::from(self.size.1));
        self.move_camera(|camera| navigation::frame(camera, bounds, aspect));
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

    /// The origin of what lies under the pointer.
    pub(super) fn pick_in_world(&mut self) -> Option<usize> {
        let light = self.shows_marks().then(|| self.light_under_pointer()).flatten();
        let (scene, settings) = (&self.document.scene, self.view_settings());
        let pixel = self.input.pointer.map(|at| at as usize);
        light.or_else(|| {
            Some(self.progressive.renderer.id_at(scene, &settings, pixel).ok()?.checked_sub(1)? as usize)
        })
    }

    fn pointer_in_heights(&self) -> DVec2 {
        DVec2::from(self.input.pointer) / f64::from(self.size.1)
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
