//! A workload as an OpenGL program would draw it: static buffers, one call, and shaders that do no more than needed.

use anyhow::Result;
use glam::Vec3;
use glow::HasContext;

use super::workload::{AMBIENT, BACKGROUND, BRIGHTNESS, Lit, Look, TEXTURE_SIDE, Workload, colour};
use crate::gl::{Gl, Target};

const FLAT: [&str; 2] = [
    "layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec3 paint;
    uniform mat4 to_clip;
    uniform mat3 turn;
    flat out vec3 shade;
    void main() {
        shade = paint * (AMBIENT + BRIGHTNESS * max(dot(turn * normal, SUN), 0.0));
        gl_Position = to_clip * vec4(position, 1.0);
    }",
    "flat in vec3 shade;
    out vec4 pixel;
    void main() { pixel = vec4(shade, 1.0); }",
];

const LIT: [&str; 2] = [
    "layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    uniform mat4 to_clip;
    out vec3 point, facing;
    out vec2 place;
    void main() {
        point = position;
        facing = normal;
        #ifdef TEXTURED
        place = uv;
        #endif
        gl_Position = to_clip * vec4(position, 1.0);
    }",
    "in vec3 point, facing;
    #ifdef TEXTURED
    in vec2 place;
    uniform sampler2D picture;
    #endif
    out vec4 pixel;
    void main() {
        vec3 paint = DIFFUSE;
        #ifdef TEXTURED
        paint *= texture(picture, place).rgb;
        #endif
        vec3 n = normalize(facing), l = normalize(LAMP - point), h = normalize(l + normalize(EYE - point));
        float highlight = SPECULAR * pow(max(dot(n, h), 0.0), 50.0);
        pixel = vec4(paint * (AMBIENT + BRIGHTNESS * max(dot(n, l), 0.0)) + BRIGHTNESS * highlight, 1.0);
    }",
];

pub struct Llvmpipe<'a> {
    gl: &'a Gl,
    work: &'a Workload,
    target: Target,
    to_clip: Option<glow::UniformLocation>,
    turn: Option<glow::UniformLocation>,
}

impl<'a> Llvmpipe<'a> {
    /// Leaves the program, buffers and texture bound, so only the newest of these can draw.
    pub fn new(gl: &'a Gl, work: &'a Workload) -> Result<Self> {
        let constants = constants(work);
        let shaders = if let Look::Flat { .. } = work.look { FLAT } else { LIT };
        let [vertex, fragment] = shaders.map(|source| constants.clone() + source);
        let program = gl.program(&vertex, &fragment)?;
        let mut attributes: Vec<(i32, &[u8])> =
            vec![(3, bytemuck::cast_slice(&work.mesh.positions)), (3, bytemuck::cast_slice(&work.normals))];
        match &work.look {
            Look::Flat { colours, .. } => attributes.push((3, bytemuck::cast_slice(colours))),
            Look::Smooth(_) => {}
            Look::Textured { uvs, texels, .. } => {
                attributes.push((2, bytemuck::cast_slice(uvs)));
                bind_texture(gl, texels)?;
            }
        }
        let target = gl.target(work.size, glow::DEPTH_COMPONENT24)?;
        gl.draw_into(&target);
        // SAFETY: the context is current, and each attribute's buffer has a value for every vertex.
        unsafe {
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(anyhow::Error::msg)?));
            for (location, (floats, bytes)) in (0..).zip(attributes) {
                gl.upload(glow::ARRAY_BUFFER, bytes)?;
                gl.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
            gl.upload(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&work.mesh.triangles))?;
            gl.use_program(Some(program));
            gl.enable(glow::DEPTH_TEST);
            let Vec3 { x, y, z } = colour(BACKGROUND);
            gl.clear_color(x, y, z, 1.0);
            let [to_clip, turn] = ["to_clip", "turn"].map(|name| gl.get_uniform_location(program, name));
            Ok(Self { gl, work, target, to_clip, turn })
        }
    }

    /// Clears, draws, and waits until the picture is whole.
    pub fn draw(&self, frame: u32, cull: bool) {
        let Self { gl, work, .. } = *self;
        // SAFETY: the context is current, and the bound index buffer holds this many indices.
        unsafe {
            if cull {
                gl.enable(glow::CULL_FACE)
            } else {
                gl.disable(glow::CULL_FACE)
            }
            gl.uniform_matrix_4_f32_slice(self.to_clip.as_ref(), false, &work.to_clip(frame).to_cols_array());
            gl.uniform_matrix_3_f32_slice(self.turn.as_ref(), false, &work.turn(frame).to_cols_array());
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.draw_elements(glow::TRIANGLES, work.mesh.triangles.len() as i32 * 3, glow::UNSIGNED_INT, 0);
            gl.finish();
        }
    }

    pub fn picture(&self, frame: u32, cull: bool) -> Result<Vec<u8>> {
        self.draw(frame, cull);
        self.gl.read(&self.target)
    }

    /// How many triangles lie over a pixel of the first frame, on average.
    pub fn layers(&self, cull: bool) -> Result<f64> {
        let gl = self.gl;
        // SAFETY: the context is current, and made the query.
        let fragments = unsafe {
            let query = gl.create_query().map_err(anyhow::Error::msg)?;
            gl.disable(glow::DEPTH_TEST);
            gl.begin_query(glow::SAMPLES_PASSED, query);
            self.draw(0, cull);
            gl.end_query(glow::SAMPLES_PASSED);
            gl.enable(glow::DEPTH_TEST);
            gl.get_query_parameter_u32(query, glow::QUERY_RESULT)
        };
        Ok(f64::from(fragments) / self.work.pixels() as f64)
    }
}

/// The light and the material, compiled in, which is the quickest way to give them.
fn constants(work: &Workload) -> String {
    let vector = |name: &str, Vec3 { x, y, z }| format!("const vec3 {name} = vec3({x:?}, {y:?}, {z:?});\n");
    let of_lit = |lit: &Lit| {
        format!("const float SPECULAR = {:?};\n", lit.specular)
            + &vector("LAMP", lit.lamp)
            + &vector("DIFFUSE", colour(lit.diffuse))
            + &vector("EYE", Vec3::Z * work.distance)
    };
    let own = match &work.look {
        Look::Flat { sun, .. } => vector("SUN", *sun),
        Look::Smooth(lit) => of_lit(lit),
        Look::Textured { lit, .. } => of_lit(lit) + "#define TEXTURED\n",
    };
    format!("const float AMBIENT = {AMBIENT:?}, BRIGHTNESS = {BRIGHTNESS:?};\n{own}")
}

/// Repeating and trilinear.
fn bind_texture(gl: &Gl, texels: &[u8]) -> Result<()> {
    const KIND: u32 = glow::TEXTURE_2D;
    let from_bottom: Vec<u8> = texels.chunks(TEXTURE_SIDE * 3).rev().flatten().copied().collect();
    let (side, data) = (TEXTURE_SIDE as i32, glow::PixelUnpackData::Slice(Some(&from_bottom)));
    // SAFETY: the context is current, and the slice holds the whole texture.
    unsafe {
        gl.bind_texture(KIND, Some(gl.create_texture().map_err(anyhow::Error::msg)?));
        gl.tex_image_2d(KIND, 0, glow::RGBA8 as i32, side, side, 0, glow::RGB, glow::UNSIGNED_BYTE, data);
        gl.generate_mipmap(KIND);
        gl.tex_parameter_i32(KIND, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR as i32);
    }
    Ok(())
}
