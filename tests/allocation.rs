//! A renderer that has drawn a scene draws its next frames without allocating.
//!
//! This is a binary of its own, because it counts the allocations of the whole process.

use std::alloc::System;

use rushlight::{Engine, Renderer, Scene, Settings};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn frames_after_the_first_allocate_nothing() {
    for (name, samples) in [("demo:cube", 1), ("demo:cube", 4), ("demo:chess", 1), ("demo:starfield", 1)] {
        let (scene, mut renderer, mut rgba) =
            (Scene::open(name).unwrap(), Renderer::new(), vec![0; 320 * 200 * 4]);
        let settings = Settings::default().size(320, 200).engine(Engine::Raster).samples(samples).threads(1);
        let mut draw_frames = || {
            for frame in 0..3 {
                renderer.render_into(&scene, &settings.clone().frame(frame), &mut rgba).unwrap();
            }
        };
        draw_frames();
        let region = Region::new(ALLOCATOR);
        draw_frames();
        assert_eq!((region.change().allocations, region.change().reallocations), (0, 0), "{name}");
    }
}
