//! Contact sheets: many labelled pictures in one.

use super::renderer::Renderer;
use super::resolved::ResolvedSettings;
use super::sides::angles_of_side;
use crate::budget::Budget;
use crate::error::{Diagnostic, Error, Result};
use crate::limits;
use crate::math::Vec3;
use crate::picture::lettering::{Font, ink_on};
use crate::picture::{Encoding, Picture, colour};
use crate::scene::Scene;
use crate::settings::Settings;

/// The longer side of a view, unless the settings have a size.
const USUAL_SIDE: u32 = 400;

/// A grid of pictures, each with a label under it.
///
/// ```
/// use rushlight::{Renderer, Scene, Settings, Sheet};
///
/// let (mut sheet, settings) = (Sheet::new(), Settings::default().size(96, 64));
/// sheet.add_views(&mut Renderer::new(), ("cube", &Scene::open("demo:cube")?), &["front", "top", "45:20"], &settings)?;
/// assert_eq!(sheet.to_picture(Some(3))?.width(), 3 * 96 + 2);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Sheet {
    cells: Vec<Cell>,
    /// The most views that one scene has.
    longest_run: usize,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
struct Cell {
    label: String,
    size: [usize; 2],
    rgba: Vec<u8>,
    has_alpha: bool,
}

impl Sheet {
    /// One without pictures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds any picture. A long label loses its start, and letters outside Latin-1 become question marks.
    pub fn add(&mut self, label: &str, picture: &Picture) {
        let (size, has_alpha) =
            ([picture.width(), picture.height()].map(|side| side as usize), picture.channels() == 4);
        self.cells.push(Cell { label: label.into(), size, rgba: picture.to_rgba8(), has_alpha });
        for warning in &picture.report().warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
    }

    /// Draws a named scene from each of these sides, all at one scale, or else once as the settings say.
    ///
    /// A side is `front`, `back`, `left`, `right`, `top`, `bottom`, or an azimuth and an elevation such as `45:20`.
    pub fn add_views(
        &mut self,
        renderer: &mut Renderer,
        (name, scene): (&str, &Scene),
        sides: &[impl AsRef<str>],
        settings: &Settings,
    ) -> Result<()> {
        let settings = settings
            .clone()
            .fitted_in(scene.size(), settings.size.is_none().then_some((USUAL_SIDE, USUAL_SIDE)));
        let mut views = Vec::new();
        for side in sides.iter().map(AsRef::as_ref) {
            let (side, [azimuth, elevation]) = angles_of_side(side)
                .map_err(|cause| Error::settings(format!("the view {side:?}: {cause}")))?;
            let settings = settings.clone().azimuth(azimuth).elevation(elevation);
            let camera = ResolvedSettings::new(scene, &settings)?.camera;
            let label = if name.is_empty() { side } else { format!("{name}, {side}") };
            views.push((label, camera.eye.distance(camera.target) * camera.half_height(), settings));
        }
        if views.is_empty() {
            views.push((name.into(), 1.0, settings));
        }
        // Each view would fill its picture, so all take the scale of the one that has to show the most.
        let most = views.iter().map(|(_, shown, _)| *shown).fold(0.0, f64::max);
        self.longest_run = self.longest_run.max(views.len());
        for (label, shown, settings) in views {
            let zoom = settings.zoom.unwrap_or(1.0) * shown / most;
            let picture =
                renderer.render(scene, &if shown < most { settings.zoom(zoom) } else { settings })?;
            self.add(&label, &picture);
        }
        Ok(())
    }

    /// The whole sheet, on the colour of its first pixel, with the warnings of its pictures.
    ///
    /// By default several scenes with several views get a row each, and otherwise the sheet is about square.
    pub fn to_picture(&self, columns: Option<usize>) -> Result<Picture> {
        let (count, run) = (self.cells.len(), self.longest_run);
        let usual = if run > 1 && run < count { run } else { (count as f64).sqrt().ceil() as usize };
        let columns = columns.unwrap_or(usual).min(count);
        if columns == 0 {
            return Err(Error::settings("a sheet needs a picture and a column"));
        }
        let [width, height] =
            [0, 1].map(|axis| self.cells.iter().map(|cell| cell.size[axis]).max().unwrap_or(0));
        let font = Font::for_picture(width.min(height) as u32);
        // A rule of one pixel lies between cells.
        let pitch = [width + 1, height + font.height() * 3 / 2 + 1];
        let [across, down] = [columns * pitch[0] - 1, count.div_ceil(columns) * pitch[1] - 1];
        let size = <(u32, u32)>::from([across, down].map(|side| side.try_into().unwrap_or(u32::MAX)));
        limits::check_picture_size(size.0, size.1)
            .map_err(|cause| Error::settings(format!("the sheet: {cause}")))?;

        let channels = if self.cells.iter().any(|cell| cell.has_alpha) { 4 } else { 3 };
        let mut picture = Picture::blank(size, (channels, Encoding::Display), &Budget::default())?;
        let paper =
            if channels == 4 { Vec3::ONE } else { colour::from_bytes(self.cells[0].rgba.as_chunks().0[0]) };
        let mut put = |(x, y): (usize, usize), rgba: [f32; 4]| {
            picture.values[(y * across + x) * channels..][..channels].copy_from_slice(&rgba[..channels]);
        };
        let inked = |share: f32| match channels {
            4 => ink_on(paper).extend(share).to_array(),
            _ => paper.lerp(ink_on(paper), share).extend(1.0).to_array(),
        };
        for (x, y) in (0..across * down).map(|at| (at % across, at / across)) {
            put((x, y), inked(if (x + 1) % pitch[0] == 0 || (y + 1) % pitch[1] == 0 { 0.2 } else { 0.0 }));
        }
        for (number, Cell { label, size, rgba, .. }) in self.cells.iter().enumerate() {
            let (left, top) = (number % columns * pitch[0], number / columns * pitch[1]);
            let corner = (left + (width - size[0]) / 2, top + (height - size[1]) / 2);
            for (at, pixel) in rgba.as_chunks::<4>().0.iter().enumerate() {
                put(
                    (corner.0 + at % size[0], corner.1 + at / size[0]),
                    pixel.map(|byte| f32::from(byte) / 255.0),
                );
            }
            let letters = shortened(label, width / font.advance());
            let corner =
                (left + (width - letters.len() * font.advance()) / 2, top + height + font.height() / 8);
            font.draw(letters, |(x, y), coverage| {
                put((corner.0 + x, corner.1 + y), inked(f32::from(coverage) / 255.0))
            });
        }
        picture.report.warnings.clone_from(&self.warnings);
        Ok(picture)
    }
}

/// The end of a label tells it from its neighbours more often than the start.
fn shortened(label: &str, most: usize) -> Vec<char> {
    let mut letters: Vec<char> = label.chars().collect();
    if letters.len() > most {
        letters.drain(..letters.len() - most);
        letters.iter_mut().take(2).for_each(|letter| *letter = '.');
    }
    letters
}
