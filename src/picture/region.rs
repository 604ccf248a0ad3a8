//! Regions of a picture, and merging them.

use std::ops::Range;

use super::{Encoding, Picture, RegionInfo};
use crate::budget::Budget;
use crate::error::{Diagnostic, Error, Result};

const MAX_GAPS_REPORTED: usize = 20;

impl Picture {
    /// The column and row at which it starts in the whole picture, if it was drawn as a [region](crate::Settings::region).
    pub fn corner(&self) -> Option<(u32, u32)> {
        self.region.map(|region| region.corner.into())
    }

    /// Joins the regions of one render, which may overlap. Gaps, and parts of other renders, are errors.
    ///
    /// ```
    /// use rushlight::{Picture, Scene, Settings, render};
    ///
    /// let (scene, settings) = (Scene::open("demo:cube")?, Settings::default().size(80, 60));
    /// let left = render(&scene, &settings.clone().region(0, 0, 30, 60))?;
    /// let right = render(&scene, &settings.clone().region(30, 0, 50, 60))?;
    /// assert!(Picture::merge(&[left, right])?.to_rgba8() == render(&scene, &settings)?.to_rgba8());
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn merge<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let parts: &[&Self] = &Vec::from_iter(parts);
        let first = parts.first().ok_or_else(|| Error::settings("there is no part to merge"))?;
        let mut problems: Vec<String> = (0..parts.len()).filter_map(|index| mismatch(parts, index)).collect();
        let (Some(RegionInfo { whole: [width, height], .. }), true) = (first.region, problems.is_empty())
        else {
            return Err(merge_error(problems));
        };
        let areas: Vec<_> = parts.iter().map(|part| part.area()).collect();
        let named = |[x, y]: [Range<usize>; 2]| {
            format!("no part covers the region {},{},{},{}", x.start, y.start, x.len(), y.len())
        };
        problems.extend(
            gaps(&areas, [width as usize, height as usize]).into_iter().take(MAX_GAPS_REPORTED).map(named),
        );
        if !problems.is_empty() {
            return Err(merge_error(problems));
        }
        let mut whole = Self::blank((width, height), (first.channels, first.encoding), &Budget::default())?;
        parts.iter().for_each(|part| whole.paste(part));
        (whole.camera, whole.depth_unit, whole.has_z_channel) =
            (first.camera, first.depth_unit, first.has_z_channel);
        Ok(whole)
    }

    /// Whether it was read from a file with 8-bit channels, and so has no floats of its own.
    pub(crate) fn is_from_bytes(&self) -> bool {
        self.encoding == Encoding::Bytes
    }

    /// Its columns and rows in the whole picture.
    fn area(&self) -> [Range<usize>; 2] {
        let (x, y) = self.corner().unwrap_or_default();
        [(x, self.width), (y, self.height)].map(|(start, length)| start as usize..(start + length) as usize)
    }

    /// Copies the pixels where another region of the same picture overlaps this one.
    pub(crate) fn paste(&mut self, other: &Self) {
        let (ours, theirs, cells) = (self.area(), other.area(), self.encoding.cells(self.channels));
        let [columns, rows] =
            [0, 1].map(|axis| ours[axis].start.max(theirs[axis].start)..ours[axis].end.min(theirs[axis].end));
        for row in rows {
            let run = |[x, y]: &[Range<usize>; 2]| {
                let first = ((row - y.start) * x.len() + columns.start - x.start) * cells;
                first..first + columns.len() * cells
            };
            self.values[run(&ours)].copy_from_slice(&other.values[run(&theirs)]);
        }
    }
}

fn merge_error(problems: Vec<String>) -> Error {
    Error::content(problems.into_iter().map(Diagnostic::new).collect(), Vec::new())
}

/// Why a region cannot be merged with the first, if it cannot.
fn mismatch(parts: &[&Picture], index: usize) -> Option<String> {
    let name = |index: usize| parts[index].file.clone().unwrap_or_else(|| format!("part {index}"));
    let (first, part) = (&parts[0], &parts[index]);
    let Some(region) = part.region else {
        return Some(format!("{} is not a part: it does not say where it belongs", name(index)));
    };
    if (region.whole, region.render) != first.region.map(|first| (first.whole, first.render))? {
        Some(format!(
            "{} and {} are from different renders: their scenes or settings differ",
            name(index),
            name(0)
        ))
    } else {
        ((part.channels, part.encoding) != (first.channels, first.encoding))
            .then(|| format!("{} and {} are in different formats", name(index), name(0)))
    }
}

/// The uncovered part of the picture, as rectangles of columns and rows. It sweeps down the areas' edges.
fn gaps(areas: &[[Range<usize>; 2]], [width, height]: [usize; 2]) -> Vec<[Range<usize>; 2]> {
    let mut edges: Vec<usize> =
        areas.iter().flat_map(|[_, rows]| [rows.start, rows.end]).chain([0, height]).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut gaps: Vec<[Range<usize>; 2]> = Vec::new();
    for (&top, &bottom) in edges.iter().zip(&edges[1..]) {
        let mut runs: Vec<_> = areas
            .iter()
            .filter(|[_, rows]| rows.contains(&top))
            .map(|[run, _]| (run.start, run.end))
            .collect();
        runs.sort_unstable();
        let mut reached = 0;
        for (start, end) in runs.into_iter().chain([(width, width)]) {
            match gaps
                .iter_mut()
                .take(MAX_GAPS_REPORTED)
                .find(|[columns, rows]| *columns == (reached..start) && rows.end == top)
            {
                Some([_, rows]) => rows.end = bottom,
                None => gaps.extend((reached < start).then_some([reached..start, top..bottom])),
            }
            reached = reached.max(end);
        }
    }
    gaps
}
