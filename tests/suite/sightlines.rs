//! Questions of sight and light on a stage, against brute force and formulas.

use glam::DVec2;
use rushlight::stage::{Image, Light, Obstacle, Occluder, Shape, Sightlines, Sprite, Stage};

use crate::support::pixels::{pixel, places};
use crate::support::random::Dice;
use crate::support::{assert_near, draw, sized};

fn tile(x: f64, y: f64) -> Occluder {
    Occluder::polygon([[x, y], [x + 10.0, y], [x + 10.0, y + 10.0], [x, y + 10.0]])
}

fn stage_of(occluders: impl IntoIterator<Item = Occluder>) -> Stage {
    let mut stage = Stage::new(100, 100);
    stage.occluders.extend(occluders);
    stage
}

fn point(dice: &mut Dice) -> [f64; 2] {
    [(); 2].map(|()| dice.between(0.0, 100.0))
}

fn jumble(dice: &mut Dice) -> Stage {
    stage_of((0..18).map(|index| {
        let at = point(dice);
        let mut points =
            |count| (0..count).map(|_| point(dice).map(|value| value * 0.4 - 20.0)).collect::<Vec<_>>();
        let mut occluder = match index % 3 {
            0 => Occluder::polygon(points(4)),
            1 => Occluder::line(points(3)),
            _ => Occluder::circle(at, dice.between(1.0, 9.0)),
        };
        occluder.position = at;
        occluder
    }))
}

fn tiles(dice: &mut Dice) -> Stage {
    stage_of(
        places(10, 10)
            .filter(|_| dice.between(0.0, 1.0) < 0.3)
            .map(|(x, y)| tile(f64::from(x * 10), f64::from(y * 10))),
    )
}

fn ring(points: &[[f64; 2]]) -> impl Iterator<Item = [DVec2; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| [a.into(), b.into()])
}

fn crossing([a, b]: [DVec2; 2], origin: DVec2, direction: DVec2) -> Option<f64> {
    let [distance, share] =
        [b - a, direction].map(|run| (a - origin).perp_dot(run) / direction.perp_dot(b - a));
    (distance > 0.0 && (0.0..=1.0).contains(&share)).then_some(distance)
}

/// Tries every edge and circle. It is right for rays in general position.
fn brute_force(stage: &Stage, origin: DVec2, direction: DVec2) -> f64 {
    let mut distances = Vec::new();
    for occluder in &stage.occluders {
        let origin = origin - DVec2::from(occluder.position);
        let cross = |edge| crossing(edge, origin, direction);
        match &occluder.shape {
            Shape::Polygon(points) => distances.extend(ring(points).filter_map(cross)),
            Shape::Line(points) => distances.extend(ring(points).take(points.len() - 1).filter_map(cross)),
            Shape::Circle(radius) => {
                let middle = -origin.dot(direction);
                let half = (middle * middle - origin.length_squared() + radius * radius).sqrt();
                distances
                    .extend([middle - half, middle + half].into_iter().filter(|&distance| distance > 0.0));
            }
            _ => unreachable!(),
        }
    }
    distances.into_iter().fold(f64::INFINITY, f64::min)
}

fn area(polygon: &[[f64; 2]]) -> f64 {
    ring(polygon).map(|[a, b]| a.perp_dot(b) / 2.0).sum()
}

#[track_caller]
fn assert_agrees(
    stage: &Stage,
    viewer: [f64; 2],
    dice: &mut Dice,
    is_seen: impl Fn(DVec2, DVec2, f64) -> bool,
) {
    let sightlines = Sightlines::new(stage).unwrap();
    let region = sightlines.region(viewer);
    let near_circle = |target: DVec2| {
        let is_near = |one: &Occluder| matches!(one.shape, Shape::Circle(radius) if (target.distance(one.position.into()) - radius).abs() < 0.05);
        stage.occluders.iter().any(is_near)
    };
    for _ in 0..300 {
        let target = DVec2::from(point(dice));
        let (direction, distance) = (target - DVec2::from(viewer)).normalize_and_length();
        let expected = is_seen(viewer.into(), direction, distance);
        assert_eq!(sightlines.can_see(viewer, target.into()), expected, "{viewer:?} to {target}");
        let is_inside = ring(&region).filter_map(|edge| crossing(edge, target, DVec2::X)).count() % 2 == 1;
        assert!(is_inside == expected || near_circle(target), "{viewer:?} to {target} in {region:?}");
    }
}

#[test]
fn crossing_shapes_agree_with_brute_force() {
    for seed in 0..300 {
        let dice = &mut Dice::new(seed);
        let (stage, viewer) = (jumble(dice), point(dice).map(|value| value * 1.2 - 10.0));
        assert_agrees(&stage, viewer, dice, |origin, direction, distance| {
            brute_force(&stage, origin, direction) > distance
        });
        let direction = DVec2::from_angle(dice.between(0.0, 7.0));
        let found = Sightlines::new(&stage).unwrap().first_hit(viewer, direction.into());
        let expected = brute_force(&stage, viewer.into(), direction);
        assert_near(found.map_or(1e3, |hit| hit.distance), expected.min(1e3), 1e-9);
    }
}

#[test]
fn touching_tiles_agree_with_brute_force_from_corners_edges_and_centres() {
    for seed in 0..600 {
        let dice = &mut Dice::new(seed);
        let (stage, viewer) = (tiles(dice), point(dice).map(|value| (value / 5.0).round() * 5.0));
        assert_agrees(&stage, viewer, dice, |origin, direction, distance| {
            let start = origin + direction * 1e-6;
            let corner = (start / 10.0).floor() * 10.0;
            let enters = stage.occluders.contains(&tile(corner.x, corner.y)) && origin != corner + 5.0;
            !enters && brute_force(&stage, start, direction) > distance
        });
    }
}

#[test]
fn sight_grazes_walls_but_passes_no_seam() {
    let sightlines =
        Sightlines::new(&stage_of([tile(40.0, 40.0), tile(50.0, 40.0), tile(60.0, 50.0)])).unwrap();
    assert!(sightlines.can_see([0.0, 40.0], [100.0, 40.0]));
    assert!(sightlines.can_see([50.0, 0.0], [50.0, 40.0]));
    assert!(!sightlines.can_see([50.0, 0.0], [50.0, 100.0]));
    assert!(!sightlines.can_see([50.0, 40.0], [50.0, 50.0]));
    assert!(!sightlines.can_see([70.0, 40.0], [50.0, 60.0]));
    assert!(sightlines.region([50.0, 45.0]).is_empty());
    assert_near(area(&sightlines.region([50.0, 40.0])), 4000.0, 1e-4);
    assert!(sightlines.region([f64::NAN, 0.0]).is_empty());
    assert_eq!(sightlines.first_hit([0.0; 2], [0.0; 2]), None);
}

#[test]
fn a_viewer_on_a_circle_sees_half_the_plane_and_one_on_a_line_all_of_it() {
    let seen = |occluder| Sightlines::new(&stage_of([occluder])).unwrap().region([30.0, 50.0]);
    assert_near(area(&seen(Occluder::circle([40.0, 50.0], 10.0))), 3000.0, 1e-3);
    let whole = seen(Occluder::line([[30.0, 10.0], [30.0, 90.0]]));
    assert_eq!(whole.len(), 4);
    assert_near(area(&whole), 10_000.0, 1e-3);
}

#[test]
fn a_hit_names_its_sprite_and_faces_the_ray() {
    let mut stage = stage_of([tile(80.0, 45.0)]);
    let image = Image::from_rgba(2, 1, &[0, 0, 0, 0, 9, 9, 9, 255]).unwrap();
    stage.sprites = vec![Sprite::new(image, [50.0; 2]); 2];
    (stage.sprites[1].casts_shadow, stage.sprites[1].size) = (true, [20.0; 2]);
    let hit = Sightlines::new(&stage).unwrap().first_hit([0.0, 50.0], [3.0, 0.0]).unwrap();
    assert_eq!((hit.point, hit.normal, hit.obstacle), ([50.0; 2], [-1.0, 0.0], Obstacle::Sprite(1)));
}

#[test]
fn light_follows_the_formula_through_glass_and_over_low_walls() {
    let mut stage = stage_of([tile(20.0, 45.0), tile(70.0, 45.0)]);
    (stage.occluders[0].tint, stage.occluders[1].height) = ([0.5, 0.25, 0.0], 15.0);
    stage.lights.push(Light::at([50.0; 2]));
    let sightlines = Sightlines::new(&stage).unwrap();
    // The low tile's shadow ends 30 × 60 / (60 − 15) from the light.
    for (x, shares) in
        [(25.0, [1.0; 3]), (5.0, [0.5, 0.25, 0.0]), (75.0, [1.0; 3]), (89.9, [0.0; 3]), (90.1, [1.0; 3])]
    {
        // The low tile's top is lit at its own height.
        let above = if x == 75.0 { 45.0 } else { 60.0 };
        let distance = f64::hypot(x - 50.0, above);
        let d = distance / 600.0;
        let open = above / distance / (0.4 + 3.0 * d + 20.0 * d * d).max(1.0);
        for (found, share) in sightlines.light_at([x, 50.0]).into_iter().zip(shares) {
            assert_near(found, open * share, 1e-12);
        }
    }
}

#[test]
fn light_agrees_with_the_picture() {
    for seed in 0..12 {
        let dice = &mut Dice::new(seed);
        let mut stage = if seed % 2 == 0 { tiles(dice) } else { jumble(dice) };
        let mut light = Light::at(point(dice));
        (light.size, light.angle) =
            ([0.0, 0.0, 1.5][seed as usize % 3], [180.0, 180.0, 180.0, 70.0][seed as usize % 4]);
        stage.lights.push(light);
        let (sightlines, picture) = (Sightlines::new(&stage).unwrap(), draw(&stage.into(), &sized(100, 100)));
        let differs = |&(x, y): &(u32, u32)| {
            let expected = sightlines.light_at([x, y].map(|at| f64::from(at) + 0.5))[0].min(1.0) * 255.0;
            (f64::from(pixel(&picture, x, y)[0]) - expected).abs() > 4.0
        };
        let count = places(100, 100).filter(differs).count();
        assert!(count <= 20, "seed {seed}: {count} pixels differ");
    }
}
