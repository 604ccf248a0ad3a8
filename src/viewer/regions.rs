//! Dividing a picture among helpers.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::render::{ResolvedSettings, tile_size};
use crate::scene::Scene;
use crate::settings::Engine;

/// A helper cannot be interrupted, so a ray-traced region has only about this many samples.
const SAMPLES: f64 = 65_536.0;
const PATH_SIDE: f64 = 48.0;
/// Beyond about this many, regions grow instead.
const MOST: f64 = 2048.0;

static NEXT_TICKET: AtomicU32 = AtomicU32::new(0);

pub struct Regions {
    /// From the picture's middle outward.
    all: Vec<Region>,
    /// That of the first. No other picture's regions have the same.
    first_ticket: u32,
    /// Whether a helper keeps a region's samples, to add to them in the next round.
    pub keeps_samples: bool,
}

struct Region {
    /// The left, top, width and height.
    area: [u32; 4],
    state: State,
    /// The helper that has drawn it, or is drawing it.
    owner: Option<usize>,
}

#[derive(PartialEq)]
enum State {
    Waiting,
    Taken,
    Done,
}

impl Regions {
    pub fn of(scene: &Scene, resolved: &ResolvedSettings, helpers: usize) -> Self {
        let (size, helpers) = (<[u32; 2]>::from(resolved.size), helpers as u32);
        let engine = Some(resolved.engine).filter(|_| !scene.world.is_empty());
        let square = |side: f64| [side.max((resolved.pixels() as f64 / MOST).sqrt()) as u32; 2];
        let sides = match engine {
            // Each region of a denoised picture is drawn with a wide margin, so they are few and compact.
            Some(Engine::Path) if resolved.path.denoise => {
                let rows = (1..=helpers.isqrt()).rfind(|rows| helpers.is_multiple_of(*rows)).unwrap_or(1);
                let counts = if size[0] >= size[1] { [helpers / rows, rows] } else { [rows, helpers / rows] };
                [0, 1].map(|axis| size[axis].div_ceil(counts[axis]))
            }
            Some(Engine::Path) => square(PATH_SIDE),
            Some(Engine::Whitted) => square((SAMPLES / f64::from(resolved.samples)).sqrt().min(128.0)),
            // These prepare the whole view for each region. Fewer would leave one helper with the busy middle of the picture.
            _ => [size[0], size[1].div_ceil(5 * helpers)],
        };
        let tile = tile_size(scene, resolved);
        let [across, down] = [0, 1].map(|axis| {
            let side = sides[axis].max(1).next_multiple_of(tile[axis] as u32);
            (0..size[axis]).step_by(side as usize).map(move |start| (start, side.min(size[axis] - start)))
        });
        let areas = down
            .flat_map(|(top, height)| across.clone().map(move |(left, width)| [left, top, width, height]));
        let mut all = Vec::from_iter(areas.map(|area| Region { area, state: State::Waiting, owner: None }));
        all.sort_by_key(|Region { area, .. }| {
            (0..2)
                .map(|axis| u64::from((2 * area[axis] + area[axis + 2]).abs_diff(size[axis])).pow(2))
                .sum::<u64>()
        });
        let keeps_samples = engine == Some(Engine::Path) && !resolved.path.denoise;
        Self { first_ticket: NEXT_TICKET.fetch_add(all.len() as u32, Relaxed), all, keeps_samples }
    }

    /// Each region goes first to the helper that has its samples from the round before.
    pub fn follow(&mut self, earlier: &Self) {
        if self.keeps_samples && earlier.keeps_samples {
            self.all.iter_mut().zip(&earlier.all).for_each(|(region, earlier)| region.owner = earlier.owner);
        }
    }

    /// The ticket and the area of this helper's next region.
    pub fn take(&mut self, helper: usize) -> Option<(u32, [u32; 4])> {
        let waiting = self.all.iter_mut().zip(0..).filter(|(region, _)| region.state == State::Waiting);
        let (region, number) =
            waiting.min_by_key(|(region, _)| region.owner.is_some_and(|owner| owner != helper))?;
        (region.state, region.owner) = (State::Taken, Some(helper));
        Some((self.first_ticket.wrapping_add(number), region.area))
    }

    pub fn has(&self, ticket: u32) -> bool {
        (ticket.wrapping_sub(self.first_ticket) as usize) < self.all.len()
    }

    /// Gives its area, if it is one of these.
    pub fn finish(&mut self, ticket: u32) -> Option<[u32; 4]> {
        let region = self.all.get_mut(ticket.wrapping_sub(self.first_ticket) as usize)?;
        region.state = State::Done;
        Some(region.area)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.all.iter().filter(|region| region.state == State::Done).count() as f64 / self.all.len() as f64
    }
}
