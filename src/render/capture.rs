//! What a capture asks for, and what it gives.

use super::labels::Label;
use super::painter::{Painter, Subject};
use super::resolved::ResolvedSettings;
use super::timing;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::picture::{Camera, Picture};
use crate::prepared::Motion;
use crate::scene::Scene;
use crate::settings::{Pass, Settings};

/// The cameras and the passes of one [capture](crate::Renderer::capture).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Capture<'a> {
    pub(super) cameras: &'a [Camera],
    pub(super) passes: &'a [Pass],
    has_labels: bool,
    keeps_floats: bool,
    next_scene: Option<&'a Scene>,
    next_cameras: Option<&'a [Camera]>,
}

/// What one camera of a capture saw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shot {
    /// One for each pass, in their order.
    pub pictures: Vec<Picture>,
    /// If they were asked for: one for each id in the scene, in their order.
    pub labels: Vec<Label>,
}

impl<'a> Capture<'a> {
    /// Every pass from every camera.
    pub fn new(cameras: &'a [Camera], passes: &'a [Pass]) -> Self {
        Self { cameras, passes, has_labels: false, keeps_floats: true, next_scene: None, next_cameras: None }
    }

    /// Whether each shot gets its [`Label`]s.
    pub fn labels(self, has_labels: bool) -> Self {
        Self { has_labels, ..self }
    }

    /// Without floats, pictures of colours can give only their bytes, and take a quarter of the memory.
    pub(crate) fn floats(self, keeps_floats: bool) -> Self {
        Self { keeps_floats, ..self }
    }

    /// For [`Pass::Flow`]: the scene as it is in the next frame. It must be a clone of this frame's, edited.
    pub fn next_scene(self, scene: &'a Scene) -> Self {
        Self { next_scene: Some(scene), ..self }
    }

    /// For [`Pass::Flow`]: each camera as it is in the next frame.
    pub fn next_cameras(self, cameras: &'a [Camera]) -> Self {
        Self { next_cameras: Some(cameras), ..self }
    }

    /// How the shapes move until the next frame, if a pass needs that.
    pub(super) fn motion(&self, scene: &Scene, settings: &Settings) -> Result<Option<Motion>> {
        let (next, counts) = (self.next_scene.unwrap_or(scene), self.next_cameras.map(<[_]>::len));
        if !self.passes.contains(&Pass::Flow) {
            return Ok(None);
        } else if settings.frame.is_none() && self.next_scene.is_none() && counts.is_none() {
            return Err(Error::settings(
                "flow needs motion: name a frame, or give a capture the next poses or cameras",
            ));
        } else if next.lineage != scene.lineage {
            return Err(Error::settings(
                "the next scene must be made by copying the scene in memory, and is another one",
            ));
        } else if let Some(count) = counts.filter(|&count| count != self.cameras.len()) {
            return Err(Error::settings(format!(
                "there are {} cameras but {count} next ones",
                self.cameras.len()
            )));
        }
        let (now, then) =
            (timing::animation_time(scene, settings)?, timing::animation_time(next, &advanced(settings))?);
        let (scene, next) = (scene.at(now.time)?, next.at(then.time)?);
        Ok(Some(Motion::between((&scene.world.graph, &now), (&next.world.graph, &then))))
    }

    /// The settings of one camera's shot. A capture without cameras has one shot, from the camera of the settings.
    pub(super) fn settings_of(&self, index: usize, settings: &Settings) -> Settings {
        Settings { seen_by: self.cameras.get(index).copied().or(settings.seen_by), ..settings.clone() }
    }

    /// The pass to prepare the scene for: the colour if any pass is lit, since that needs the most.
    pub(super) fn first_pass(&self) -> Pass {
        let is_lit = self.passes.iter().any(|pass| matches!(pass, Pass::Colour | Pass::Linear));
        self.passes.first().copied().filter(|_| !is_lit).unwrap_or_default()
    }

    /// Takes one camera's shot, in the memory of an earlier one.
    pub(super) fn shoot(
        &self,
        (painter, job): (&mut Painter, Job<'_>),
        (scene, settings, motion): (&Scene, &Settings, Option<&Motion>),
        index: usize,
        shot: &mut Shot,
    ) -> Result<()> {
        let settings = &self.settings_of(index, settings);
        let next_camera = || match self.next_cameras {
            Some(cameras) => Ok(cameras[index]),
            None => ResolvedSettings::new(scene, &advanced(settings))
                .map(|next| next.camera.calibrated(next.size)),
        };
        let next = motion.map(|motion| next_camera().map(|camera| (motion, camera))).transpose()?;
        let subject = Subject { scene, settings, next };
        shot.labels.clear();
        if !self.has_labels {
            return painter.paint(subject, (self.passes, self.keeps_floats), job, &mut shot.pictures);
        }
        let mut passes = self.passes.to_vec();
        let ids = passes.iter().position(|&pass| pass == Pass::Id).unwrap_or_else(|| {
            passes.push(Pass::Id);
            self.passes.len()
        });
        painter.paint(subject, (&passes, self.keeps_floats), job, &mut shot.pictures)?;
        shot.labels =
            painter.label(subject, &shot.pictures[ids], Job { progress: &job.progress.muted(), ..job })?;
        shot.pictures.truncate(self.passes.len());
        Ok(())
    }
}

/// The settings of the next frame.
fn advanced(settings: &Settings) -> Settings {
    Settings { frame: settings.frame.map(|frame| frame.saturating_add(1)), ..settings.clone() }
}
