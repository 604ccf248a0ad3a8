//! What a picture shows of each id.

use std::collections::BTreeMap;

use super::painter::{Painter, Subject};
use super::resolved::ResolvedSettings;
use crate::error::{Error, Result};
use crate::film::Film;
use crate::job::Job;
use crate::picture::Picture;
use crate::prepared::PreparedScene;
use crate::settings::{Device, Pass, Settings};

/// What a picture shows of the surfaces that have one id.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Label {
    /// It is never 0.
    pub id: u32,
    /// How many pixels show it.
    pub pixels: u64,
    /// The left column, the top row, the width and the height of the box around those, if there are any.
    #[serde(rename = "box")]
    pub bounds: Option<[u32; 4]>,
    /// Those pixels, out of the ones that would show it if nothing else were in the scene.
    pub visible_fraction: f64,
}

impl Painter {
    /// A label for each id that a shape of the scene has, in their order. `ids` is the picture that was just painted.
    pub fn label(&mut self, subject: Subject<'_>, ids: &Picture, job: Job<'_>) -> Result<Vec<Label>> {
        if subject.settings.region.is_some() {
            return Err(Error::settings("labels describe a whole picture, and not a region"));
        }
        let PreparedScene { scene_bvh, flat, .. } = &self.world.prepared;
        let instances = &scene_bvh.table.instances;
        let mut labels: BTreeMap<_, _> = instances
            .iter()
            .map(|instance| instance.properties.id)
            .chain(flat.splats.iter().map(|placed| placed.id))
            .filter(|&id| id != 0)
            .map(|id| (id, Label { id, ..Label::default() }))
            .collect();
        for (y, row) in (0..).zip(ids.to_ids().unwrap_or_default().chunks(ids.width() as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                labels.entry(run[0]).and_modify(|label| label.add_run(x, y, run.len() as u32));
                x += run.len() as u32;
            }
        }

        let settings = Settings { device: Device::Cpu, ..subject.settings.clone() };
        let resolved = ResolvedSettings::for_pass(subject.scene, &settings, Pass::Mask)?;
        let mut mask = Picture::blank(resolved.size, resolved.layout(), job.budget)?;
        for label in labels.values_mut().filter(|label| label.pixels > 0) {
            let (alone, film) = (
                ResolvedSettings { only_id: Some(label.id), ..resolved.clone() },
                Film::from_iter([(Pass::Mask, mask.canvas())]),
            );
            self.expose(Subject { settings: &settings, next: None, ..subject }, alone, film, job, |_, _| {})?;
            let covered: u32 = mask.values.iter().map(|&value| u32::from(value > 0.0)).sum();
            label.visible_fraction = (label.pixels as f64 / f64::from(covered)).min(1.0);
        }
        Ok(labels.into_values().collect())
    }
}

impl Label {
    /// Rows come from the top.
    fn add_run(&mut self, x: u32, y: u32, length: u32) {
        let [left, top, width, _] = self.bounds.unwrap_or([x, y, length, 1]);
        let (left, right) = (left.min(x), (left + width).max(x + length));
        (self.pixels, self.bounds) =
            (self.pixels + u64::from(length), Some([left, top, right - left, y + 1 - top]));
    }
}
