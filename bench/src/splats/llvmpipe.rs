//! Splats as web viewers draw them: a counting sort on the processor, and then blended quads from back to front.
//!
//! Each quad is turned and cut to fit its ellipse. All are in one indexed draw, which llvmpipe takes faster than instances.

use anyhow::{Error, Result};
use glam::{Mat3, Vec3};
use glow::HasContext;

use super::workload::Workload;
use super::{FOV, SIZE};
use crate::gl::{Gl, Target};

const VERTEX: &str = "
uniform samplerBuffer splats;
uniform usamplerBuffer order;
uniform mat3 to_camera;
uniform vec3 eye;
uniform vec2 half_size;
uniform float focal;
flat out vec4 colour;
out vec2 offset;

void main() {
    int first = int(texelFetch(order, gl_VertexID >> 2).r) * TEXELS;
    vec4 place = texelFetch(splats, first), upper = texelFetch(splats, first + 1), lower = texelFetch(splats, first + 2);
    vec3 point = to_camera * (place.xyz - eye);
    vec2 slope = point.xy / point.z, held = clamp(slope, -1.3 * half_size / focal, 1.3 * half_size / focal);
    mat3x2 jacobian = mat3x2(1.0, 0.0, 0.0, 1.0, -held.x, -held.y) * to_camera * (focal / point.z);
    mat2 covariance = jacobian * mat3(upper.xyz, upper.y, lower.xy, upper.z, lower.yz) * transpose(jacobian) + mat2(0.3);
    float middle = 0.5 * (covariance[0][0] + covariance[1][1]), half_gap = covariance[0][0] - middle;
    float spread = length(vec2(half_gap, covariance[0][1]));
    vec2 major = normalize(half_gap > 0.0 ? vec2(spread + half_gap, covariance[0][1]) : vec2(covariance[0][1], spread - half_gap + 1e-9));
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0) * sqrt(2.0 * log(max(place.w * 255.0, 1.0)));
    vec2 corner = offset * sqrt(max(vec2(middle + spread, middle - spread), 0.3));
    gl_Position = vec4((slope * focal + major * corner.x + vec2(-major.y, major.x) * corner.y) / half_size * vec2(1, -1), 0, 1);

    vec3 rgb = texelFetch(splats, first + 3).rgb;
#if TEXELS > 4
    vec3 d = normalize(place.xyz - eye), s = d * d;
    float basis[15] = float[](
        -0.488603 * d.y, 0.488603 * d.z, -0.488603 * d.x,
        1.092548 * d.x * d.y, -1.092548 * d.y * d.z, 0.315392 * (3.0 * s.z - 1.0), -1.092548 * d.x * d.z, 0.546274 * (s.x - s.y),
        -0.590044 * d.y * (3.0 * s.x - s.y), 2.890611 * d.x * d.y * d.z, -0.457046 * d.y * (5.0 * s.z - 1.0),
        0.373176 * d.z * (5.0 * s.z - 3.0), -0.457046 * d.x * (5.0 * s.z - 1.0), 1.445306 * d.z * (s.x - s.y),
        -0.590044 * d.x * (s.x - 3.0 * s.y));
    for (int at = 0; at < 15; at++) rgb += basis[at] * texelFetch(splats, first + 4 + at).rgb;
#endif
    colour = vec4(max(rgb, 0.0), place.w);
}";

const FRAGMENT: &str = "
flat in vec4 colour;
in vec2 offset;
out vec4 pixel;

void main() {
    float alpha = min(0.99, colour.a * exp(-0.5 * dot(offset, offset)));
    if (alpha < 1.0 / 255.0) discard;
    pixel = vec4(colour.rgb * alpha, alpha);
}";

pub struct Llvmpipe<'a> {
    gl: &'a Gl,
    pub target: Target,
    program: glow::Program,
    centres: Vec<Vec3>,
}

impl<'a> Llvmpipe<'a> {
    /// It takes over the context's state.
    pub fn new(gl: &'a Gl, work: &Workload) -> Result<Self> {
        let (rest, mut texels) = (work.harmonics.len() / work.splats.len(), Vec::new());
        for (number, splat) in work.splats.iter().enumerate() {
            let axes = Mat3::from_quat(splat.rotation) * Mat3::from_diagonal(splat.scale);
            let Mat3 { x_axis, y_axis, z_axis } = axes * axes.transpose();
            let others = [x_axis, Vec3::new(y_axis.y, y_axis.z, z_axis.z), splat.colour];
            texels.push(splat.centre.extend(splat.opacity));
            texels.extend(
                others
                    .iter()
                    .chain(&work.harmonics[number * rest..][..rest])
                    .map(|vector| vector.extend(0.0)),
            );
        }
        let corners: Vec<_> = (0..work.splats.len() as u32)
            .map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
            .collect();
        let program = gl.program(&format!("#define TEXELS {}\n{VERTEX}", 4 + rest), FRAGMENT)?;
        // SAFETY: the context is current, and made every object used.
        unsafe {
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
            gl.upload(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&corners))?;
            // The order's buffer stays bound, to be filled for each frame.
            let order = vec![0; 4 * work.splats.len()];
            let buffers = [
                ("splats", glow::RGBA32F, bytemuck::cast_slice(&texels)),
                ("order", glow::R32UI, &order[..]),
            ];
            for (unit, (name, format, bytes)) in (0..).zip(buffers) {
                gl.upload(glow::TEXTURE_BUFFER, bytes)?;
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_BUFFER, Some(gl.create_texture().map_err(Error::msg)?));
                gl.tex_buffer(glow::TEXTURE_BUFFER, format, gl.get_parameter_buffer(glow::TEXTURE_BUFFER));
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), unit as i32);
            }
            gl.enable(glow::BLEND);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
        let centres = work.splats.iter().map(|splat| splat.centre).collect();
        Ok(Self { gl, target: gl.target(SIZE, glow::DEPTH_COMPONENT16)?, program, centres })
    }

    pub fn draw(&self, eye: Vec3, target: Vec3) {
        let (gl, forward) = (self.gl, (target - eye).normalize());
        let (right, order) = (Vec3::Y.cross(forward).normalize(), self.back_to_front(eye, forward));
        let to_camera = Mat3::from_cols(right, forward.cross(right), forward).transpose();
        gl.draw_into(&self.target);
        // SAFETY: the context is current, and the buffers hold as many splats as are drawn.
        unsafe {
            let uniform = |name| gl.get_uniform_location(self.program, name);
            gl.buffer_sub_data_u8_slice(glow::TEXTURE_BUFFER, 0, bytemuck::cast_slice(&order));
            gl.uniform_matrix_3_f32_slice(uniform("to_camera").as_ref(), false, &to_camera.to_cols_array());
            gl.uniform_3_f32_slice(uniform("eye").as_ref(), &eye.to_array());
            gl.uniform_2_f32(uniform("half_size").as_ref(), SIZE.0 as f32 / 2.0, SIZE.1 as f32 / 2.0);
            gl.uniform_1_f32(uniform("focal").as_ref(), SIZE.1 as f32 / 2.0 / (FOV.to_radians() / 2.0).tan());
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_elements(glow::TRIANGLES, 6 * order.len() as i32, glow::UNSIGNED_INT, 0);
            gl.finish();
        }
    }

    /// The splats that are ahead, by 16 bits of their depths.
    fn back_to_front(&self, eye: Vec3, forward: Vec3) -> Vec<u32> {
        let depths = (0..).zip(&self.centres).map(|(number, centre)| (number, (centre - eye).dot(forward)));
        let ahead: Vec<(u32, f32)> = depths.filter(|(_, depth)| *depth > 0.2).collect();
        let (near, far) = ahead
            .iter()
            .fold((f32::MAX, 0.0_f32), |(near, far), &(_, depth)| (near.min(depth), far.max(depth)));
        let (bucket, mut places) =
            (|depth: f32| ((far - depth) / (far - near) * 65_535.0) as usize, vec![0; 1 << 16]);
        ahead.iter().for_each(|&(_, depth)| places[bucket(depth)] += 1);
        places.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        let mut order = vec![0; ahead.len()];
        for &(number, depth) in ahead.iter().rev() {
            order[places[bucket(depth)]] = number;
            places[bucket(depth)] += 1;
        }
        order
    }
}
