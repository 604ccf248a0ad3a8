//! Deferred lights with stencil shadow volumes, as an OpenGL game would draw them.
//!
//! The colour and normal buffers are filled once. All but the last pass work upside down, in the stage's coordinates.

use anyhow::Result;
use glam::{DVec2, Vec2, Vec3};
use glow::HasContext;
use rushlight::stage::Light;

use super::workload::{self, AMBIENT, SIZE, Workload};
use crate::gl::{Gl, Target};

const SHADOW: [&str; 2] = [
    "layout(location = 0) in vec3 corner;
    void main() { gl_Position = vec4(corner.xy * 2.0 / SIZE - corner.z, 0.0, corner.z); }",
    "void main() {}",
];

const EVERYWHERE: &str =
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

const LIGHT: &str = "uniform sampler2D normals;
    uniform vec3 light[4];
    out vec4 pixel;
    void main() {
        vec3 place = light[0], colour = light[1], falloff = light[2];
        vec3 n = texelFetch(normals, ivec2(gl_FragCoord.xy), 0).rgb * vec3(2, -2, 2) - vec3(1, -1, 1);
        vec3 l = place - vec3(gl_FragCoord.xy, 0.0);
        float square = dot(l, l), d = sqrt(square);
        float fading = max(1.0, falloff.x + falloff.y * d + falloff.z * square);
        float share = max(dot(n, l), 0.0) * inversesqrt(dot(n, n)) / (d * fading);
        pixel = vec4(square > light[3].x ? vec3(0.0) : colour * share, 0.0);
    }";

const FINISH: &str = "uniform sampler2D colours, sums;
    out vec4 pixel;
    void main() {
        ivec2 place = ivec2(gl_FragCoord.x, SIZE.y - gl_FragCoord.y);
        pixel = vec4(texelFetch(colours, place, 0).rgb * texelFetch(sums, place, 0).rgb, 1.0);
    }";

pub struct Llvmpipe<'a> {
    gl: &'a Gl,
    sums: Target,
    picture: Target,
    shadow: glow::Program,
    light: glow::Program,
    finish: glow::Program,
    light_uniform: Option<glow::UniformLocation>,
}

impl<'a> Llvmpipe<'a> {
    /// Leaves its buffer and textures bound, so nothing else can draw with this context.
    pub fn new(gl: &'a Gl) -> Result<Self> {
        let program = |sources: [&str; 2]| {
            let [vertex, fragment] =
                sources.map(|source| format!("const vec2 SIZE = vec2{SIZE:?};\n{source}"));
            gl.program(&vertex, &fragment)
        };
        let (shadow, light, finish) =
            (program(SHADOW)?, program([EVERYWHERE, LIGHT])?, program([EVERYWHERE, FINISH])?);
        let picture = gl.target(SIZE, glow::DEPTH_COMPONENT16)?;
        let sums = gl.target(SIZE, glow::DEPTH24_STENCIL8)?;
        let [colours, normals] = workload::floor(SIZE);
        let textures = [
            (light, "normals", glow::RGBA8, Some(&normals[..])),
            (finish, "colours", glow::RGBA8, Some(&colours[..])),
            (finish, "sums", glow::RGBA16F, None),
        ];
        gl.draw_into(&sums);
        // SAFETY: the context is current and made every object used, and each slice holds a whole texture.
        unsafe {
            for (unit, (program, name, format, rgba)) in (0..).zip(textures) {
                const KIND: u32 = glow::TEXTURE_2D;
                let texture = Some(gl.create_texture().map_err(anyhow::Error::msg)?);
                let (width, height, data) =
                    (SIZE.0 as i32, SIZE.1 as i32, glow::PixelUnpackData::Slice(rgba));
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(KIND, texture);
                gl.tex_image_2d(
                    KIND,
                    0,
                    format as i32,
                    width,
                    height,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    data,
                );
                gl.tex_parameter_i32(KIND, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
                gl.use_program(Some(program));
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), unit as i32);
                if rgba.is_none() {
                    gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, KIND, texture, 0);
                }
            }
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(anyhow::Error::msg)?));
            gl.upload(glow::ARRAY_BUFFER, &[])?;
            gl.vertex_attrib_pointer_f32(0, 3, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);
            gl.clear_color(AMBIENT, AMBIENT, AMBIENT, 1.0);
            gl.blend_func(glow::ONE, glow::ONE);
            let light_uniform = gl.get_uniform_location(light, "light");
            Ok(Self { gl, sums, picture, shadow, light, finish, light_uniform })
        }
    }

    /// Clears, draws, and waits until the picture is whole.
    pub fn draw(&self, work: &Workload, frame: u32) {
        const SWITCHES: [u32; 3] = [glow::STENCIL_TEST, glow::SCISSOR_TEST, glow::BLEND];
        let (gl, mut corners, mut passes) = (self.gl, Vec::new(), Vec::new());
        for light in work.lights(frame) {
            let first = corners.len();
            extrude(work, &light, &mut corners);
            passes.push((light, first as i32, (corners.len() - first) as i32));
        }
        gl.draw_into(&self.sums);
        // SAFETY: the context is current, and the bound buffer holds every corner that is drawn.
        unsafe {
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&corners), glow::STREAM_DRAW);
            gl.clear(glow::COLOR_BUFFER_BIT);
            // Each light marks the stencil with its own number, which spares a clear for each.
            for batch in passes.chunks(255) {
                gl.clear(glow::STENCIL_BUFFER_BIT);
                SWITCHES.into_iter().for_each(|switch| gl.enable(switch));
                for (mark, (light, first, count)) in (1..).zip(batch) {
                    let [x, y, width, height] = scissor(light);
                    gl.scissor(x, y, width, height);

                    gl.use_program(Some(self.shadow));
                    gl.color_mask(false, false, false, false);
                    gl.stencil_func(glow::ALWAYS, mark, 0xFF);
                    gl.stencil_op(glow::KEEP, glow::KEEP, glow::REPLACE);
                    gl.draw_arrays(glow::TRIANGLES, *first, *count);

                    gl.use_program(Some(self.light));
                    gl.uniform_3_f32_slice(self.light_uniform.as_ref(), uniform(light).as_flattened());
                    gl.color_mask(true, true, true, true);
                    gl.stencil_func(glow::NOTEQUAL, mark, 0xFF);
                    gl.stencil_op(glow::KEEP, glow::KEEP, glow::KEEP);
                    gl.draw_arrays(glow::TRIANGLES, 0, 3);
                }
                SWITCHES.into_iter().for_each(|switch| gl.disable(switch));
            }
            gl.draw_into(&self.picture);
            gl.use_program(Some(self.finish));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.finish();
        }
    }

    pub fn picture(&self, work: &Workload, frame: u32) -> Result<Vec<u8>> {
        self.draw(work, frame);
        self.gl.read(&self.picture)
    }
}

/// Two triangles for each edge in reach that faces away. A corner whose z is 0 is a direction, endlessly far.
fn extrude(work: &Workload, light: &Light, corners: &mut Vec<Vec3>) {
    let (source, reach) = (DVec2::from(light.position).as_vec2(), light.reach() as f32);
    let (near, far) = (|at: Vec2| at.extend(1.0), |at: Vec2| (at - source).extend(0.0));
    for block in &work.blocks {
        if block.centre.distance_squared(source) < (reach + block.radius).powi(2) {
            for (&from, &to) in block.corners.iter().zip(block.corners.iter().cycle().skip(1)) {
                if (to - from).perp_dot(source - from) > 0.0 {
                    corners.extend([near(from), near(to), far(to), near(from), far(to), far(from)]);
                }
            }
        }
    }
}

fn scissor(light: &Light) -> [i32; 4] {
    let (centre, whole) = (DVec2::from(light.position), DVec2::new(SIZE.0.into(), SIZE.1.into()));
    let low = (centre - light.reach()).max(DVec2::ZERO).floor();
    let size = (centre + light.reach()).min(whole).ceil() - low;
    [low.x, low.y, size.x, size.y].map(|value| value as i32)
}

/// Its place, its colour, its falloff by distance in pixels, and the square of the distance at which it ends.
fn uniform(light: &Light) -> [[f32; 3]; 4] {
    let Light { position: [x, y], height, radius, falloff: [constant, linear, quadratic], .. } = *light;
    let colour = light.colour.map(|value| f64::from(value) * light.intensity);
    let falloff = [constant, linear / radius, quadratic / radius.powi(2)];
    let end = light.reach().powi(2) + height.powi(2);
    [[x, y, height], colour, falloff, [end; 3]].map(|values| values.map(|value| value as f32))
}
