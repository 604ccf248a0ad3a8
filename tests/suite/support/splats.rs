//! Gaussian splats, and a slow picture of them in `f64`, as Kerbl et al. (2023) describe it.

use std::f64::consts::PI;

use glam::{DMat2, DMat3, DQuat, DVec2, DVec3};
use rushlight::{Camera, Scene};

use super::random::Dice;

#[derive(Clone)]
pub struct Gaussian {
    pub centre: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    pub opacity: f64,
    /// By degree, and then by order.
    pub harmonics: Vec<DVec3>,
}

impl Gaussian {
    pub fn round(centre: [f64; 3], size: f64, opacity: f64, colour: [f64; 3]) -> Self {
        let harmonics = vec![(DVec3::from(colour) - 0.5) / harmonic(0, 0, DVec3::Z)];
        Self {
            centre: centre.into(),
            rotation: DQuat::IDENTITY,
            scale: DVec3::splat(size),
            opacity,
            harmonics,
        }
    }

    /// Within 2 of the origin along each axis: specks, needles and large discs.
    pub fn random(seed: u64, count: usize, degree: usize) -> Vec<Self> {
        let mut dice = Dice::new(seed);
        let one = |_| Self {
            centre: dice.vector(-2.0, 2.0),
            rotation: DQuat::from_axis_angle(dice.direction(), dice.between(0.0, 2.0 * PI)),
            scale: dice.vector(-6.0, -0.7).exp(),
            opacity: dice.between(0.01, 1.0),
            harmonics: (0..(degree + 1).pow(2))
                .map(|at| dice.vector(-1.0, 1.0) * if at == 0 { 1.5 } else { 0.4 })
                .collect(),
        };
        (0..count).map(one).collect()
    }

    /// In the order of [`ply`].
    fn numbers(&self) -> Vec<f64> {
        let ([x, y, z, w], rest) = (self.rotation.to_array(), &self.harmonics[1..]);
        let [centre, mean, scale] =
            [self.centre, self.harmonics[0], self.scale.map(f64::ln)].map(<[f64; 3]>::from);
        let rest: Vec<_> = (0..3).flat_map(|channel| rest.iter().map(move |rgb| rgb[channel])).collect();
        [&centre[..], &mean, &rest, &[(self.opacity / (1.0 - self.opacity)).ln()], &scale, &[w, x, y, z]]
            .concat()
    }
}

/// The usual file, or the same as text.
pub fn ply(splats: &[Gaussian], is_text: bool) -> Vec<u8> {
    let rest: String =
        (0..3 * splats[0].harmonics.len() - 3).map(|number| format!(" f_rest_{number}")).collect();
    let names =
        format!("x y z f_dc_0 f_dc_1 f_dc_2{rest} opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3");
    let properties: String = names.split(' ').map(|name| format!("property float {name}\n")).collect();
    let (format, count) = (if is_text { "ascii" } else { "binary_little_endian" }, splats.len());
    let mut file =
        format!("ply\nformat {format} 1.0\nelement vertex {count}\n{properties}end_header\n").into_bytes();
    for number in splats.iter().flat_map(Gaussian::numbers).map(|number| number as f32) {
        file.extend(if is_text { format!("{number} ").into_bytes() } else { number.to_le_bytes().into() });
    }
    file
}

pub fn scene(splats: &[Gaussian]) -> Scene {
    Scene::from_files("m.ply", [("m.ply", &ply(splats, false)[..])]).unwrap()
}

/// A real spherical harmonic, from the recurrences of the associated Legendre polynomials.
fn harmonic(degree: i32, order: i32, direction: DVec3) -> f64 {
    fn legendre(l: i32, m: i32, z: f64) -> f64 {
        match l - m {
            ..0 => 0.0,
            0 => (1..=m).map(|k| -f64::from(2 * k - 1) * (1.0 - z * z).sqrt()).product(),
            rise => {
                (f64::from(2 * l - 1) * z * legendre(l - 1, m, z)
                    - f64::from(l + m - 1) * legendre(l - 2, m, z))
                    / f64::from(rise)
            }
        }
    }
    let (m, turn) = (order.abs(), direction.y.atan2(direction.x));
    let factorials: f64 = (degree - m + 1..=degree + m).map(f64::from).product();
    let around = match order {
        0 => 1.0,
        1.. => 2_f64.sqrt() * (f64::from(m) * turn).cos(),
        _ => 2_f64.sqrt() * (f64::from(m) * turn).sin(),
    };
    (f64::from(2 * degree + 1) / (4.0 * PI * factorials)).sqrt() * legendre(degree, m, direction.z) * around
}

/// Each pixel's colour over black, through a pinhole whose axis meets the middle of the picture.
pub fn oracle(splats: &[Gaussian], camera: &Camera) -> Vec<DVec3> {
    let ([fx, fy, cx, cy], (width, height), eye) =
        (camera.intrinsics(), camera.size(), DVec3::from(camera.eye()));
    let to_camera =
        DMat3::from_cols_array_2d(&[0, 1, 2].map(|column| [0, 1, 2].map(|row| camera.pose()[row][column])));
    let focal = DVec2::new(fx, fy);
    let project = |splat: &Gaussian| {
        let (point, direction) = (to_camera * (splat.centre - eye), (splat.centre - eye).normalize());
        let guard = 1.3 * DVec2::new(width.into(), height.into()) / 2.0 / focal;
        let slope = (point.truncate() / point.z).clamp(-guard, guard);
        let jacobian = DMat3::from_cols(DVec3::X * fx, DVec3::Y * fy, (-slope * focal).extend(0.0)) / point.z;
        let spread =
            jacobian * to_camera * DMat3::from_quat(splat.rotation) * DMat3::from_diagonal(splat.scale);
        let covariance = DMat2::from_mat3(spread * spread.transpose()) + DMat2::IDENTITY * 0.3;
        let basis =
            (0..).flat_map(|degree| (-degree..=degree).map(move |order| harmonic(degree, order, direction)));
        let colour = splat.harmonics.iter().zip(basis).map(|(rgb, weight)| rgb * weight).sum::<DVec3>() + 0.5;
        let centre = point.truncate() / point.z * focal + DVec2::new(cx, cy);
        (point.z, centre, covariance.inverse(), splat.opacity, colour.max(DVec3::ZERO))
    };
    let mut seen: Vec<_> = splats.iter().map(project).filter(|splat| splat.0 > 0.2).collect();
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    let blend = |pixel: u32| {
        let (place, mut sum, mut through) =
            (DVec2::new((pixel % width).into(), (pixel / width).into()), DVec3::ZERO, 1.0);
        for (_, centre, conic, opacity, colour) in &seen {
            let alpha = (opacity * (-0.5 * (place - centre).dot(conic * (place - centre))).exp()).min(0.99);
            if alpha >= 1.0 / 255.0 {
                (sum, through) = (sum + colour * alpha * through, through * (1.0 - alpha));
            }
        }
        sum
    };
    (0..width * height).map(blend).collect()
}
