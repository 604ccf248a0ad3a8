//! A renderer that has drawn a scene draws its next frames without allocating.
//!
//! This is a binary of its own, because it counts the allocations of the whole process.

use std::alloc::System;

use rushlight::{Engine, Mesh, Renderer, Scene, Settings};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// It is one test, since tests run side by side and would count each other's allocations.
#[test]
fn frames_after_the_first_allocate_nothing() {
    passing_time_allocates_nothing();
    a_moving_camera_allocates_nothing();
}

fn passing_time_allocates_nothing() {
    for (name, samples) in [("demo:cube", 1), ("demo:cube", 4), ("demo:chess", 1), ("demo:starfield", 1)] {
        let (scene, mut renderer, mut rgba) =
            (Scene::open(name).unwrap(), Renderer::new(), vec![0; 320 * 200 * 4]);
        let settings = Settings::default().size(320, 200).engine(Engine::Raster).samples(samples).threads(1);
        assert_second_run_allocates_nothing(name, || {
            for frame in 0..3 {
                renderer.render_into(&scene, &settings.clone().frame(frame), &mut rgba).unwrap();
            }
        });
    }
}

fn a_moving_camera_allocates_nothing() {
    let points: Vec<_> =
        (0..20_000).map(|at| [1.0, 2.0, 3.0].map(|rate| (f64::from(at) * rate).sin())).collect();
    let cloud = Scene::from_meshes(&[Mesh::new(points, [])]).unwrap();
    for scene in [cloud, Scene::open("demo:chess").unwrap(), Scene::open("demo:still-life").unwrap()] {
        for engine in [Engine::Raster, Engine::Whitted] {
            let (mut renderer, mut rgba) = (Renderer::new(), vec![0; 64 * 64 * 4]);
            let settings =
                Settings::default().size(64, 64).engine(engine).samples(1).shadows(true).threads(1);
            assert_second_run_allocates_nothing(&format!("{scene:?} in {engine}"), || {
                for azimuth in [10.0, 20.0, 30.0] {
                    renderer.render_into(&scene, &settings.clone().azimuth(azimuth), &mut rgba).unwrap();
                }
            });
        }
    }
}

fn assert_second_run_allocates_nothing(case: &str, mut draw_frames: impl FnMut()) {
    draw_frames();
    let region = Region::new(ALLOCATOR);
    draw_frames();
    assert_eq!((region.change().allocations, region.change().reallocations), (0, 0), "{case}");
}
