//! The splats that both sides draw: a real capture, and made ones of a million.

use std::f32::consts::{SQRT_2, TAU};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};
use rushlight::Scene;

const MEAN_HARMONIC: f32 = 0.282_094_8;

#[derive(Clone, Copy)]
pub struct Splat {
    pub centre: Vec3,
    pub rotation: Quat,
    /// Standard deviations.
    pub scale: Vec3,
    pub opacity: f32,
    pub colour: Vec3,
}

/// As in the files of captures, −y is up.
pub struct Workload {
    pub name: String,
    pub splats: Vec<Splat>,
    /// None, or the 15 coefficients of degrees 1 to 3 for each splat.
    pub harmonics: Vec<Vec3>,
    /// The camera goes around this, at this distance.
    pub target: Vec3,
    pub distance: f32,
}

impl Workload {
    /// A compressed PLY file of degree 0 with ranges of colours, seen whole.
    pub fn capture(path: &Path) -> Result<Self> {
        let file = std::fs::read(path).with_context(|| path.display().to_string())?;
        let end =
            file.windows(11).position(|bytes| bytes == b"end_header\n").context("it is no PLY file")? + 11;
        let header = String::from_utf8_lossy(&file[..end]);
        let count = |element| {
            header.lines().find_map(|line| line.strip_prefix(element)?.trim().parse::<usize>().ok())
        };
        let (chunks, count) =
            count("element chunk").zip(count("element vertex")).context("it is no compressed PLY file")?;
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&file[end..]);
        ensure!(words.len() == 18 * chunks + 4 * count, "it must have ranges of colours, and no harmonics");
        let splat = |(number, &[position, rotation, scale, colour]): (usize, &[u32; 4])| {
            let ranges: &[Vec3] = bytemuck::cast_slice(&words[number / 256 * 18..][..18]);
            let within =
                |first: usize, shares: Vec3| ranges[first] + (ranges[first + 1] - ranges[first]) * shares;
            let share = |word: u32, shift: u32, full: u32| (word >> shift & full) as f32 / full as f32;
            let three = |word| Vec3::new(share(word, 21, 2047), share(word, 11, 1023), share(word, 0, 2047));
            let mut turn = [20, 10, 0].map(|shift| (share(rotation, shift, 1023) - 0.5) * SQRT_2).to_vec();
            turn.insert(
                (rotation >> 30) as usize,
                (1.0 - Vec3::from_slice(&turn).length_squared()).max(0.0).sqrt(),
            );
            Splat {
                centre: within(0, three(position)),
                rotation: Quat::from_xyzw(turn[1], turn[2], turn[3], turn[0]).normalize(),
                scale: within(2, three(scale)).exp(),
                opacity: share(colour, 0, 255),
                colour: within(4, [24, 16, 8].map(|shift| share(colour, shift, 255)).into()),
            }
        };
        let splats: Vec<_> = words[18 * chunks..].as_chunks().0.iter().enumerate().map(splat).collect();
        let [low, high] = [Vec3::min, Vec3::max]
            .map(|pick| splats.iter().map(|splat| splat.centre).fold(splats[0].centre, pick));
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self {
            name,
            splats,
            harmonics: Vec::new(),
            target: (low + high) / 2.0,
            distance: (high - low).max_element() * 1.1,
        })
    }

    /// Copies of it in a ring, until there are a million splats.
    pub fn crowd(&self) -> Self {
        let copies = 1_000_000_usize.div_ceil(self.splats.len());
        let placed = |copy: usize| {
            let turn = Quat::from_rotation_y(TAU * copy as f32 / copies as f32);
            let moved = move |centre: Vec3| turn * (centre - self.target + Vec3::X * self.distance * 0.45);
            self.splats.iter().map(move |splat| Splat {
                centre: moved(splat.centre),
                rotation: turn * splat.rotation,
                ..*splat
            })
        };
        let splats = (0..copies).flat_map(placed).take(1_000_000).collect();
        Self {
            name: "a million of its splats".into(),
            splats,
            harmonics: Vec::new(),
            target: Vec3::ZERO,
            distance: self.distance * 1.3,
        }
    }

    /// A round room with bumpy balls in it, seen from inside. As in a capture, the splats lie along the surfaces, their
    /// sizes are log-normal, and half are faint.
    pub fn room(name: &str, count: usize) -> Self {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut gaussian = move || (-2.0 * (1.0 - dice.f32()).ln()).sqrt() * (TAU * dice.f32()).cos();
        let (mut splats, mut harmonics) = (Vec::new(), Vec::new());
        for number in 0..count {
            let (ball, normal) = (number % 12, Vec3::new(gaussian(), gaussian(), gaussian()).normalize());
            let (middle, radius, share) = match ball {
                0..6 => (Vec3::ZERO, 6.0, 0.5),
                _ => (Quat::from_rotation_y(ball as f32 * 1.05) * Vec3::new(1.7, 0.3, 0.0), 0.65, 1.0 / 12.0),
            };
            let centre = middle
                + normal
                    * radius
                    * (1.0 + 0.05 * (normal * 9.0).map(f32::sin).element_product() + 0.002 * gaussian());
            let spacing = radius * (2.0 * TAU / (share * count as f32)).sqrt() * (0.6 * gaussian()).exp();
            splats.push(Splat {
                centre,
                rotation: Quat::from_rotation_arc(Vec3::Z, normal) * Quat::from_rotation_z(3.0 * gaussian()),
                scale: Vec3::new(0.9 * (0.4 * gaussian()).exp(), 0.5, 0.1) * spacing,
                opacity: (1.0 + (2.5 * gaussian()).exp()).recip().clamp(1e-4, 0.9999),
                colour: (centre * 2.3 + Vec3::new(0.0, 1.0, 2.0)).map(f32::sin) * 0.3
                    + 0.5
                    + 0.03 * gaussian(),
            });
            harmonics.extend((0..15).map(|_| Vec3::new(gaussian(), gaussian(), gaussian()) * 0.03));
        }
        Self { name: name.into(), splats, harmonics, target: Vec3::ZERO, distance: 4.2 }
    }

    pub fn eye(&self, turns: f32) -> Vec3 {
        self.target + Quat::from_rotation_y(TAU * turns) * Vec3::new(-0.97, -0.24, 0.0) * self.distance
    }

    /// Through the usual PLY file.
    pub fn scene(&self) -> Result<Scene> {
        let rest = self.harmonics.len() / self.splats.len();
        let names =
            "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_1 rot_2 rot_3 rot_0".split(' ');
        let names = names.map(String::from).chain((0..3 * rest).map(|number| format!("f_rest_{number}")));
        let properties: String = names.map(|name| format!("property float {name}\n")).collect();
        let count = self.splats.len();
        let mut file =
            format!("ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}end_header\n")
                .into_bytes();
        for (number, Splat { centre, rotation, scale, opacity, colour }) in self.splats.iter().enumerate() {
            let ([centre, colour, scale], logit) = (
                [*centre, (colour - 0.5) / MEAN_HARMONIC, scale.map(f32::ln)].map(<[f32; 3]>::from),
                (opacity / (1.0 - opacity)).ln(),
            );
            let own = [&centre[..], &colour, &[logit], &scale, &rotation.to_array()].concat();
            let harmonics = (0..3 * rest).map(|at| self.harmonics[number * rest + at % rest][at / rest]);
            file.extend(own.into_iter().chain(harmonics).flat_map(f32::to_le_bytes));
        }
        Ok(Scene::from_files("splats.ply", [("splats.ply", &file[..])])?)
    }
}
