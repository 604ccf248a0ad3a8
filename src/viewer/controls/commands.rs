//! Carrying out commands.

use crate::settings::Pass;
use crate::viewer::command::Command;
use crate::viewer::grab::Motion;
use crate::viewer::interaction::Mode;
use crate::viewer::state::Viewer;

impl Viewer {
    pub(super) fn obey(&mut self, command: Command) {
        use Command::*;
        let (mode, is_view) = (
            self.mode(),
            matches!(
                command,
                UseEngine(_)
                    | ToggleCulling
                    | ToggleDepth
                    | ToggleDenoising
                    | TogglePause
                    | ToggleLights
                    | ToggleFrameTime
            ),
        );
        if !is_view {
            self.end_grab();
            self.controls.dragged = None;
        }
        match (command, mode) {
            (Save, _) => self.save(),
            (Export, _) => self.start_export(),
            (Undo | Redo, _) => self.undo_or_redo(command == Redo),
            (TogglePause, _) => {
                self.is_paused = !self.is_paused;
                self.show_message(if self.is_paused { "Paused" } else { "Playing" });
            }
            (ToggleFrameTime, _) => self.shows_frame_time = !self.shows_frame_time,
            (NewStars, Mode::Stars) => self.reseed_stars(),
            (_, Mode::Stars) => {}
            (ToggleLights, _) => self.shows_lights = !self.shows_lights,
            (KeepView, _) => self.keep_view(),
            (Delete, _) => self.delete(),
            (Duplicate, _) => {
                let is_copied = self.duplicate();
                if is_copied && mode == Mode::World {
                    self.begin_grab(Motion::Move);
                }
            }
            (SelectAll, _) => {
                let is_empty = self.controls.selection.0.is_empty();
                self.select(0..if is_empty { self.document.scene.source_map.origins.len() } else { 0 });
            }
            (UseEngine(_) | ToggleCulling | ToggleDepth | ToggleDenoising, Mode::World) => {
                self.switch(command)
            }
            (FrameAll, Mode::World) => self.frame_world(),
            (CopyView, Mode::World) => self.copy_view(),
            (Move, Mode::World) => self.begin_grab(Motion::Move),
            (Rotate, Mode::World) => self.begin_grab(Motion::Rotate),
            (Scale, Mode::World) => self.begin_grab(Motion::Scale),
            (FrameAll, _) => {
                self.stage_view.camera = None;
                self.invalidate();
            }
            (ToggleRays, Mode::Diagram | Mode::Lit) => self.toggle_rays(),
            (LeaveLight, Mode::Lit) => self.leave_light(),
            (RecolourLight, Mode::Lit) => self.recolour_light(),
            _ => {}
        }
        self.is_frame_stale = true;
    }

    fn switch(&mut self, command: Command) {
        let status = self.status();
        match command {
            Command::UseEngine(engine) => {
                (self.settings.engine, self.settings.pass) = (Some(engine), Pass::Colour);
                self.show_message(format!("Engine: {engine}"));
            }
            Command::ToggleCulling => {
                self.settings.cull = Some(!status.cull);
                self.show_message(if status.cull { "Culling off" } else { "Culling on" });
            }
            Command::ToggleDenoising => {
                self.settings.denoise = Some(!status.is_denoised);
                let state = if status.is_denoised { "keeps its noise" } else { "is denoised" };
                self.show_message(format!("The finished path-traced picture {state}"));
            }
            _ => self.settings.pass = if status.pass == Pass::Depth { Pass::Colour } else { Pass::Depth },
        }
        self.progressive.reset_costs();
        self.invalidate();
    }

    fn undo_or_redo(&mut self, is_forward: bool) {
        let mut has_moved = false;
        self.reread(|document| document.travel(is_forward).inspect(|_| has_moved = true) == Some(true));
        self.show_message(
            [["Nothing to undo", "Undone"], ["Nothing to redo", "Redone"]][usize::from(is_forward)]
                [usize::from(has_moved)],
        );
        self.invalidate();
    }
}
