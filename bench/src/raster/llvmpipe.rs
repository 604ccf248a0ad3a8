//! A workload as an OpenGL program would draw it: static buffers, one call, and shaders that do no more than needed.

use anyhow::Result;
use glam::Vec3;
use glow::HasContext;

use super::physical;
use super::texture::Texture;
use super::workload::{AMBIENT, BACKGROUND, BRIGHTNESS, Lit, Look, Workload, colour};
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

const PHYSICAL: [&str; 2] = [
    "layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    layout(location = 3) in vec4 tangent;
    uniform mat4 to_clip;
    out vec3 point, facing;
    out vec2 place;
    out vec4 along;
    void main() {
        point = position;
        facing = normal;
        place = uv;
        along = tangent;
        gl_Position = to_clip * vec4(position, 1.0);
    }",
    include_str!("physical.frag"),
];

/// The level of the sky's cube map that is as blurred as a matt surface sees it.
const LAST_LEVEL: i32 = 4;

pub struct Llvmpipe<'a> {
    gl: &'a Gl,
    work: &'a Workload,
    target: Target,
    /// Where several samples are averaged into.
    resolved: Option<Target>,
    to_clip: Option<glow::UniformLocation>,
    turn: Option<glow::UniformLocation>,
}

impl<'a> Llvmpipe<'a> {
    /// Leaves the program, buffers and texture bound, so only the newest of these can draw.
    pub fn new(gl: &'a Gl, work: &'a Workload) -> Result<Self> {
        let constants = constants(work);
        let shaders = match work.look {
            Look::Flat { .. } => FLAT,
            Look::Physical(_) => PHYSICAL,
            _ => LIT,
        };
        let [vertex, fragment] = shaders.map(|source| constants.clone() + source);
        let program = gl.program(&vertex, &fragment)?;
        let mut attributes: Vec<(i32, &[u8])> =
            vec![(3, bytemuck::cast_slice(&work.mesh.positions)), (3, bytemuck::cast_slice(&work.normals))];
        let mut triangles = work.mesh.triangles.clone();
        match &work.look {
            Look::Flat { colours, .. } => attributes.push((3, bytemuck::cast_slice(colours))),
            Look::Smooth(_) => {}
            Look::Textured { uvs, texture, .. } => {
                attributes.push((2, bytemuck::cast_slice(uvs)));
                bind_texture(gl, (0, glow::RGBA8), &texture.upside_down())?;
                // The nearest crate comes first, as in a game. The sorting is not timed.
                let depth = |own: &[[u32; 3]; 12]| -work.mesh.positions[own[0][0] as usize].z;
                triangles.as_chunks_mut().0.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            }
            Look::Physical(look) => {
                attributes.extend([
                    (2, bytemuck::cast_slice(&look.uvs)),
                    (4, bytemuck::cast_slice(&look.tangents)),
                ]);
                for (place, map) in (0..).zip([glow::SRGB8_ALPHA8, glow::RGBA8, glow::RGBA8]).zip(&look.maps)
                {
                    bind_texture(gl, place, map)?;
                }
                bind_sky(gl, 3)?;
            }
        }
        let target = gl.sampled_target(work.size, glow::DEPTH_COMPONENT24, work.samples)?;
        let resolved =
            (work.samples > 1).then(|| gl.target(work.size, glow::DEPTH_COMPONENT16)).transpose()?;
        gl.draw_into(&target);
        // SAFETY: the context is current, and each attribute's buffer has a value for every vertex.
        unsafe {
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(anyhow::Error::msg)?));
            for (location, (floats, bytes)) in (0..).zip(attributes) {
                gl.upload(glow::ARRAY_BUFFER, bytes)?;
                gl.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
            gl.upload(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&triangles))?;
            gl.use_program(Some(program));
            for (unit, name) in (0..).zip(["colours", "finishes", "normals", "sky"]) {
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), unit);
            }
            gl.enable(glow::DEPTH_TEST);
            let Vec3 { x, y, z } = colour(BACKGROUND);
            gl.clear_color(x, y, z, 1.0);
            let [to_clip, turn] = ["to_clip", "turn"].map(|name| gl.get_uniform_location(program, name));
            Ok(Self { gl, work, target, resolved, to_clip, turn })
        }
    }

    /// Clears, draws, and waits until the picture is whole.
    pub fn draw(&self, frame: u32, cull: bool) {
        let Self { gl, work, .. } = *self;
        gl.draw_into(&self.target);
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
            self.resolved.iter().for_each(|resolved| gl.resolve(&self.target, resolved));
            gl.finish();
        }
    }

    /// With an `anisotropy` above 1 it keeps slanting textures sharp, as we always do. It is timed without, which is quicker.
    pub fn picture(&self, frame: u32, cull: bool, anisotropy: f32) -> Result<Vec<u8>> {
        let set_anisotropy = |most: f32| {
            for unit in glow::TEXTURE0..=glow::TEXTURE2 {
                // SAFETY: the context is current.
                unsafe {
                    self.gl.active_texture(unit);
                    self.gl.tex_parameter_f32(glow::TEXTURE_2D, glow::TEXTURE_MAX_ANISOTROPY, most);
                }
            }
        };
        set_anisotropy(anisotropy);
        self.draw(frame, cull);
        set_anisotropy(1.0);
        self.gl.read(self.resolved.as_ref().unwrap_or(&self.target))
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
        Look::Physical(_) => {
            vector("EYE", Vec3::Z * work.distance) + &format!("const float LAST_LEVEL = {LAST_LEVEL}.0;\n")
        }
    };
    format!("const float AMBIENT = {AMBIENT:?}, BRIGHTNESS = {BRIGHTNESS:?};\n{own}")
}

/// Repeating and trilinear.
fn bind_texture(gl: &Gl, (unit, format): (u32, u32), texture: &Texture) -> Result<()> {
    const KIND: u32 = glow::TEXTURE_2D;
    let (side, data) = (texture.side as i32, glow::PixelUnpackData::Slice(Some(&texture.rgb)));
    // SAFETY: the context is current, and the slice holds the whole texture.
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(KIND, Some(gl.create_texture().map_err(anyhow::Error::msg)?));
        gl.tex_image_2d(KIND, 0, format as i32, side, side, 0, glow::RGB, glow::UNSIGNED_BYTE, data);
        gl.generate_mipmap(KIND);
        gl.tex_parameter_i32(KIND, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR as i32);
    }
    Ok(())
}

/// A cube map of 16-bit floats, whose levels are what ever rougher surfaces mirror.
fn bind_sky(gl: &Gl, unit: u32) -> Result<()> {
    const KIND: u32 = glow::TEXTURE_CUBE_MAP;
    // SAFETY: the context is current, and each slice holds a whole face.
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(KIND, Some(gl.create_texture().map_err(anyhow::Error::msg)?));
        for (level, face) in (0..=LAST_LEVEL).flat_map(|level| (0..6).map(move |face| (level, face))) {
            let (side, roughness) = (128 >> level, level as f32 / LAST_LEVEL as f32);
            let texel = |at: i32| {
                let [x, y] = [at % side, at / side].map(|place| (2 * place + 1) as f32 / side as f32 - 1.0);
                let rise = [-y, -y, 1.0, -1.0, -y, -y][face as usize] / Vec3::new(x, y, 1.0).length();
                physical::sky(rise * (1.0 - roughness * roughness / 3.0))
            };
            let texels: Vec<Vec3> = (0..side * side).map(texel).collect();
            let (face, format) = (glow::TEXTURE_CUBE_MAP_POSITIVE_X + face, glow::RGBA16F as i32);
            let data = glow::PixelUnpackData::Slice(Some(bytemuck::cast_slice(&texels)));
            gl.tex_image_2d(face, level, format, side, side, 0, glow::RGB, glow::FLOAT, data);
        }
        gl.tex_parameter_i32(KIND, glow::TEXTURE_MAX_LEVEL, LAST_LEVEL);
        gl.tex_parameter_i32(KIND, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR as i32);
    }
    Ok(())
}
