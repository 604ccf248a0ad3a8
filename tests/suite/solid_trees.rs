//! Unions, intersections and differences, against signed distances in f64.

use glam::{DMat3, DVec2, DVec3};
use rushlight::{Engine, Material, Pass, Ray, RayCaster, Scene, Shape, SimdLevel, Solid, SurfaceHit};

use crate::support::pixels::{assert_identical, count_differing, pixels};
use crate::support::random::Dice;
use crate::support::sketch::rotation;
use crate::support::{albedo_at, assert_mentions, assert_near, draw, scene, sized, try_scene, words};

const TOLERANCE: f64 = 3e-4;

enum Form {
    Ball(f64),
    Block(DVec3, f64),
    Torus(f64, f64),
    /// Radii and heights, rising. Two points make a cut cone.
    Turned(Vec<DVec2>),
    Combined(&'static str, Vec<Tree>),
}

struct Tree {
    form: Form,
    place: [DVec3; 3],
    to_own: DMat3,
}

impl Tree {
    fn random(dice: &mut Dice, depth: usize) -> Self {
        let (size, kind) = (dice.vector(0.5, 1.2), dice.between(0.0, 6.0) as usize);
        let form = match kind {
            _ if depth > 0 => {
                let members =
                    (0..2 + kind % 2).map(|at| Self::random(dice, (depth - 1).min(at + 1))).collect();
                Form::Combined(["UNION", "INTERSECTION", "DIFFERENCE"][kind / 2], members)
            }
            0 => Form::Ball(size.x),
            1 => Form::Block(size, 0.0),
            2 => Form::Block(size, 0.2),
            3 => Form::Torus(size.x, size.y * 0.4),
            4 => Form::Turned(vec![DVec2::new(size.x, -size.z), DVec2::new(size.y, size.z)]),
            _ => Form::Turned((0..3).map(|at| DVec2::new(size[at], at as f64 * 0.8 - 0.8)).collect()),
        };
        let place = [dice.vector(0.7, 1.3), dice.vector(-180.0, 180.0), dice.vector(-0.35, 0.35)];
        Self { form, place, to_own: (rotation(place[1]) * DMat3::from_diagonal(place[0])).inverse() }
    }

    fn text(&self) -> String {
        let [scale, angles, at] = self.place.map(words);
        let place = format!("SCALE {scale}; ROTATE {angles}; LOC {at}");
        let keys = match &self.form {
            Form::Combined(name, members) => {
                return format!(
                    "{name}; {place}; {} END;",
                    String::from_iter(members.iter().map(Self::text))
                );
            }
            Form::Ball(radius) => format!("RADIUS {radius}"),
            Form::Block(half, rounding) => format!("TYPE box; SIZE {}; ROUND {rounding}", words(half * 2.0)),
            Form::Torus(radius, tube) => format!("TYPE torus; RADIUS {radius}; TUBE {tube}"),
            Form::Turned(points) => match points[..] {
                [low, high] => format!("TYPE cut_cone; RADIUS {} {}; LIMIT {}", low.x, high.x, high.y),
                _ => points
                    .iter()
                    .fold("TYPE lathe".into(), |text, at| format!("{text}; POINTS {} {}", at.x, at.y)),
            },
        };
        format!("PRIMITIVE; {keys}; {place};")
    }

    /// It is negative inside, and its size is never more than the true distance.
    fn distance(&self, point: DVec3) -> f64 {
        let point = self.to_own * (point - self.place[2]);
        let flat = DVec2::new(point.truncate().length(), point.z);
        let own = match &self.form {
            Form::Ball(radius) => point.length() - radius,
            Form::Block(half, rounding) => {
                let beyond = point.abs() - half + rounding;
                beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - rounding
            }
            Form::Torus(radius, tube) => (flat - DVec2::X * radius).length() - tube,
            Form::Turned(points) => {
                let (low, high) = (points[0].y, points[points.len() - 1].y);
                let wall = points.windows(2).find(|pair| flat.y.min(high) <= pair[1].y).unwrap();
                let share = ((flat.y - wall[0].y) / (wall[1].y - wall[0].y)).clamp(0.0, 1.0);
                ((flat.x - wall[0].lerp(wall[1], share).x) * 0.7).max(low - flat.y).max(flat.y - high)
            }
            Form::Combined(name, members) => {
                members[1..].iter().fold(members[0].distance(point), |so_far, member| match *name {
                    "UNION" => so_far.min(member.distance(point)),
                    "INTERSECTION" => so_far.max(member.distance(point)),
                    _ => so_far.max(-member.distance(point)),
                })
            }
        };
        own * self.place[0].min_element()
    }

    fn normal(&self, point: DVec3, step: f64) -> DVec3 {
        let slope = |axis: DVec3| self.distance(point + axis * step) - self.distance(point - axis * step);
        DVec3::from(DVec3::AXES.map(slope)).normalize_or_zero()
    }
}

fn surfaces(scene: &Scene, rays: &[[DVec3; 2]]) -> Vec<Option<SurfaceHit>> {
    let rays = Vec::from_iter(rays.iter().map(|&[from, way]| Ray::new(from.into(), way.into())));
    let mut hits = vec![None; rays.len()];
    RayCaster::new(scene, &sized(1, 1)).unwrap().first_surfaces(&rays, &mut hits).unwrap();
    hits
}

#[test]
fn rays_stop_at_the_first_surface_of_random_trees() {
    let (mut hit_count, mut normal_count) = (0, 0);
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let tree = Tree::random(&mut dice, seed as usize % 4);
        // Every other ray starts near the middle, where it may be inside.
        let rays = Vec::from_iter((0..200).map(|at| {
            let from = if at % 2 == 0 { dice.direction() * 6.0 } else { dice.vector(-1.0, 1.0) };
            [from, (dice.vector(-1.0, 1.0) - from).normalize()]
        }));
        for (&[from, way], hit) in rays.iter().zip(surfaces(&try_scene(&tree.text(), &[]).unwrap(), &rays)) {
            let (end, side) = (hit.map_or(14.0, |hit| hit.hit.distance()), tree.distance(from).signum());
            let mut along = 0.0;
            while along < end {
                let clearance = side * tree.distance(from + way * along);
                assert!(clearance > -TOLERANCE, "seed {seed}: {from} {way} passes a surface at {along}");
                along += clearance.max(TOLERANCE);
            }
            let (Some(hit), point) = (hit, from + way * end) else { continue };
            assert!(tree.distance(point).abs() < TOLERANCE, "seed {seed}: {from} {way} stops at {end}");
            hit_count += 1;
            let normal = tree.normal(point, 1e-7);
            // On an edge, either face's normal is right.
            if normal.distance(tree.normal(point, 2e-3)) < 1e-3 {
                let found = DVec3::from(hit.normal.map(f64::from));
                assert!(
                    found.dot(normal).abs() > 0.9999,
                    "seed {seed}: {found} at {point}, and not {normal}"
                );
                normal_count += 1;
            }
        }
    }
    assert!(hit_count > 8000 && normal_count > hit_count * 9 / 10, "{hit_count}, {normal_count}");
}

#[test]
fn touching_members_have_no_face_and_no_gap_between_them() {
    let cubes = "UNION; FOR i 0 7; PRIMITIVE; TYPE box; \
        LOC (i % 2 - 0.5) (floor(i / 2) % 2 - 0.5) (floor(i / 4) - 0.5); END; END";
    let mut dice = Dice::new(1);
    let on_seams = (0..3000).map(|at| {
        let keep = [DVec3::ONE, DVec3::new(0.0, 1.0, 1.0), DVec3::new(1.0, 1.0, 0.0)][at % 3];
        [dice.vector(-0.9, 0.9) * keep, (dice.direction() * keep).normalize()]
    });
    let rays = Vec::from_iter(on_seams);
    for (&[from, way], hit) in rays.iter().zip(surfaces(&scene(cubes), &rays)) {
        let end = from + way * hit.expect("no ray gets out").hit.distance();
        assert_near(end.abs().max_element(), 1.0, 1e-4);
    }
}

#[test]
fn a_drill_as_long_as_the_plate_is_thick_leaves_no_skin() {
    let plate =
        scene("DIFFERENCE; PRIMITIVE; TYPE box; SIZE 4 4 0.6; PRIMITIVE; TYPE cylinder; LIMIT 0.3; END");
    assert_eq!([[0.3, 0.2], [1.5, 0.2]].map(|at| albedo_at(&plate, at)[3]), [0, 255]);
}

#[test]
fn a_cut_face_has_its_cutters_material_or_else_that_of_what_is_cut() {
    let block = scene(
        "MATERIAL; NAME r; DIFFUSE red; MATERIAL; NAME b; DIFFUSE blue; DIFFERENCE; \
         PRIMITIVE; TYPE box; SIZE 8 4 4; MATERIAL r; PRIMITIVE; LOC -2 0 2; MATERIAL b; PRIMITIVE; LOC 2 0 2; END",
    );
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    assert_eq!([-2.0, 0.0, 2.0].map(|x| albedo_at(&block, [x, 0.0])), [blue, red, red]);
}

#[test]
fn glass_of_two_halves_looks_like_one_ball() {
    let around = "MAXDEPTH 8; AMBIENT white; MATERIAL; NAME g; REFRACT 1; IOR 1.5; \
        MATERIAL; NAME wall; DIFFUSE white; PATTERN stripes; PRIMITIVE; TYPE plane; NORMAL 0 -1 0; LOC 0 4 0; MATERIAL wall";
    let halves = "UNION; MATERIAL g; SCALE 2; FOR way -1 1 2; PRIMITIVE; TYPE hemisphere; DIR 0.3 way 0; \
        IF (way < 0); SCALE -1 1 1; END; END; END";
    let [halves, ball] = [halves, "PRIMITIVE; RADIUS 2; MATERIAL g"]
        .map(|glass| pixels(&draw(&scene(&format!("{around}; {glass}")), &sized(64, 64))));
    assert!(count_differing(&halves, &ball, 8) < 20);
}

#[test]
fn caps_close_a_shape() {
    for (shape, height) in [("cylinder; LIMIT 2", 2.0), ("cone; LIMIT 2", 2.0), ("hemisphere", 0.0)] {
        let capped = scene(&format!("PRIMITIVE; TYPE {shape}; CAPS on"));
        let hit = surfaces(&capped, &[[DVec3::new(0.2, 0.1, 5.0), DVec3::NEG_Z]])[0].unwrap();
        assert_near(hit.hit.distance(), 5.0 - height, 1e-4);
    }
}

#[test]
fn a_program_builds_what_the_text_does() {
    let mut built = Scene::new();
    let drill = Solid::from(Shape::Sphere { radius: 1.2 }).material(&Material::coloured([1.0, 0.0, 0.0]));
    built
        .add(&Solid::difference([Shape::RoundedBox { size: [2.0; 3], rounding: 0.3 }.into(), drill]))
        .unwrap();
    let text = scene("DIFFERENCE; PRIMITIVE; TYPE box; SIZE 2; ROUND 0.3; PRIMITIVE; RADIUS 1.2; END");
    let view = sized(48, 48).eye([3.0, 4.0, 5.0]).target([0.0; 3]).up([0.0, 1.0, 0.0]).fov(30.0).samples(1);
    let [built, text] = [built, text].map(|scene| pixels(&draw(&scene, &view.clone().pass(Pass::Normal))));
    assert_eq!(count_differing(&built, &text, 1), 0);
}

#[test]
fn the_courtyard_has_the_same_bytes_everywhere() {
    let courtyard = Scene::open("demo:courtyard").unwrap();
    for engine in [Engine::Raster, Engine::Whitted, Engine::Path] {
        let settings = sized(48, 27).samples(4).engine(engine);
        let expected = draw(&courtyard, &settings);
        for level in SimdLevel::available() {
            let other = draw(&courtyard, &settings.clone().simd(level).threads(3));
            assert_identical(&other, &expected, &format!("{engine:?} at {level}"));
        }
    }
}

#[test]
fn what_has_no_inside_cannot_be_in_a_solid() {
    for (member, cause) in [("PRIMITIVE; TYPE disk", "inside"), ("LIGHT", "GROUP")] {
        assert_mentions(try_scene(&format!("UNION; PRIMITIVE; {member}; END"), &[]).unwrap_err(), &[cause]);
    }
}
