//! Handing regions to [helpers](super::Helper). Only the web page does so, and it may change in any release.

use std::time::Duration;

use super::drawing::Drawing;
use super::helper::{Edition, Order};
use super::state::Viewer;

/// Regions come faster than frames need to.
const SHOWING_DELAY: Duration = Duration::from_millis(60);
/// During an export only its progress changes, and every frame takes time from the helpers.
const EXPORTING_DELAY: Duration = Duration::from_millis(300);

#[doc(hidden)]
impl Viewer {
    /// From now on so many helpers draw all but the previews. With none, the viewer takes over what they had.
    pub fn use_helpers(&mut self, count: usize) {
        self.helpers = count;
        self.drawings().filter(|_| count == 0).for_each(|drawing| drawing.regions = None);
    }

    /// A ticket and an order for this helper, if there is work. An export goes first.
    pub fn next_order(&mut self, helper: usize) -> Option<(u32, Vec<u8>)> {
        let (drawing, edition) = match &mut self.export {
            Some(export) => (&mut export.drawing, Some(export.edition.clone())),
            None => (self.progressive.drawing.as_mut()?, None),
        };
        let regions = drawing.regions.as_mut()?;
        let ((ticket, area), keeps_samples) = (regions.take(helper)?, regions.keeps_samples);
        let settings = drawing.settings.clone();
        Some((
            ticket,
            Order::packed(edition.unwrap_or_else(|| self.edition()), &settings, (area, keeps_samples)),
        ))
    }

    /// Whether an order's picture is still being drawn.
    pub fn wants(&mut self, ticket: u32) -> bool {
        self.drawings().any(|drawing| drawing.regions.as_ref().is_some_and(|regions| regions.has(ticket)))
    }

    /// Takes what a helper has drawn.
    pub fn deliver(&mut self, ticket: u32, rgba: &[u8]) {
        self.drawings().for_each(|drawing| drawing.deliver(ticket, rgba));
        let delay = if self.export.is_some() { EXPORTING_DELAY } else { SHOWING_DELAY };
        self.news_due.get_or_insert(self.now + delay);
    }

    fn drawings(&mut self) -> impl Iterator<Item = &mut Drawing> {
        self.export.iter_mut().map(|export| &mut export.drawing).chain(&mut self.progressive.drawing)
    }

    pub(super) fn edition(&self) -> Edition {
        let file = self.document.edited_text().map(|text| text.bytes);
        Edition { file, model_pose: self.document.model_pose(), stage_view: self.stage_view }
    }
}
