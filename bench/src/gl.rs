//! OpenGL on Mesa's llvmpipe, with no display. It is loaded at run time, so that nothing links against it.

use std::ops::Deref;

use anyhow::{Context, Result, ensure};
use glow::HasContext;
use khronos_egl as egl;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;

/// An OpenGL 3.3 context, current on the thread that loaded it. What it makes lasts until the program ends.
pub struct Gl {
    context: glow::Context,
    /// The driver and its version.
    pub name: String,
    /// Keeps the library loaded.
    _egl: egl::DynamicInstance<egl::EGL1_5>,
}

/// A colour buffer and a depth buffer to draw into.
pub struct Target {
    framebuffer: glow::Framebuffer,
    width: i32,
    height: i32,
}

impl Gl {
    pub fn load() -> Result<Self> {
        let path =
            std::env::var("EGL_LIBRARY").context("EGL_LIBRARY is not set; run this through bench/run")?;
        ensure!(std::env::var("LP_NUM_THREADS").as_deref() == Ok("0"), "one thread needs LP_NUM_THREADS=0");
        // SAFETY: the file is an EGL library, and this platform has no native display.
        let (egl, display) = unsafe {
            let egl =
                egl::DynamicInstance::<egl::EGL1_5>::load_required_from_filename(&path).context(path)?;
            let display = egl.get_platform_display(
                PLATFORM_SURFACELESS_MESA,
                egl::DEFAULT_DISPLAY,
                &[egl::ATTRIB_NONE],
            )?;
            (egl, display)
        };
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted)?.context("EGL offers no OpenGL")?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        egl.make_current(display, None, None, Some(egl.create_context(display, config, None, &version)?))?;

        let address = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |found| found as _);
        // SAFETY: the context is current, and the addresses are its own.
        let (context, renderer, version) = unsafe {
            let context = glow::Context::from_loader_function(address);
            let [renderer, version] =
                [glow::RENDERER, glow::VERSION].map(|key| context.get_parameter_string(key));
            (context, renderer, version)
        };
        ensure!(renderer.starts_with("llvmpipe"), "OpenGL is drawn by {renderer}, not by llvmpipe");
        let name = format!("llvmpipe {}", version.rsplit("Mesa ").next().unwrap_or_default());
        Ok(Self { context, name, _egl: egl })
    }

    /// `depth_format` is `DEPTH_COMPONENT24` or the like, or `DEPTH24_STENCIL8` to have a stencil too.
    pub fn target(&self, size: (u32, u32), depth_format: u32) -> Result<Target> {
        self.sampled_target(size, depth_format, 1)
    }

    /// The same with so many samples in each pixel.
    pub fn sampled_target(
        &self,
        (width, height): (u32, u32),
        depth_format: u32,
        samples: u32,
    ) -> Result<Target> {
        // To OpenGL, 1 means the least multisampling, and 0 none.
        let samples = if samples > 1 { samples as i32 } else { 0 };
        let (width, height) = (width as i32, height as i32);
        let has_stencil = depth_format == glow::DEPTH24_STENCIL8;
        let depth = if has_stencil { glow::DEPTH_STENCIL_ATTACHMENT } else { glow::DEPTH_ATTACHMENT };
        // SAFETY: the context is current, and no call is given a pointer.
        unsafe {
            let framebuffer = self.create_framebuffer().map_err(anyhow::Error::msg)?;
            self.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            for (attachment, format) in [(glow::COLOR_ATTACHMENT0, glow::RGBA8), (depth, depth_format)] {
                let buffer = Some(self.create_renderbuffer().map_err(anyhow::Error::msg)?);
                self.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                self.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, width, height);
                self.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, buffer);
            }
            let status = self.check_framebuffer_status(glow::FRAMEBUFFER);
            ensure!(status == glow::FRAMEBUFFER_COMPLETE, "the framebuffer is incomplete: {status:#x}");
            Ok(Target { framebuffer, width, height })
        }
    }

    /// Sends what is drawn next to the whole of this target.
    pub fn draw_into(&self, target: &Target) {
        // SAFETY: the context is current, and made the framebuffer.
        unsafe {
            self.bind_framebuffer(glow::FRAMEBUFFER, Some(target.framebuffer));
            self.viewport(0, 0, target.width, target.height);
        }
    }

    /// Averages the samples of each pixel.
    pub fn resolve(&self, from: &Target, &Target { framebuffer, width, height }: &Target) {
        // SAFETY: the context is current, and made both framebuffers.
        unsafe {
            self.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from.framebuffer));
            self.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(framebuffer));
            self.blit_framebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }

    /// Compiles and links two shaders, which are given without their `#version` line.
    pub fn program(&self, vertex: &str, fragment: &str) -> Result<glow::Program> {
        // SAFETY: the context is current, and made every object used.
        unsafe {
            let program = self.create_program().map_err(anyhow::Error::msg)?;
            for (kind, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = self.create_shader(kind).map_err(anyhow::Error::msg)?;
                self.shader_source(shader, &format!("#version 330 core\n{source}"));
                self.compile_shader(shader);
                ensure!(self.get_shader_compile_status(shader), "{}", self.get_shader_info_log(shader));
                self.attach_shader(program, shader);
            }
            self.link_program(program);
            ensure!(self.get_program_link_status(program), "{}", self.get_program_info_log(program));
            Ok(program)
        }
    }

    /// Makes a static buffer, and leaves it bound as `kind`.
    pub fn upload(&self, kind: u32, bytes: &[u8]) -> Result<()> {
        // SAFETY: the context is current, and the slice gives its own length.
        unsafe {
            self.bind_buffer(kind, Some(self.create_buffer().map_err(anyhow::Error::msg)?));
            self.buffer_data_u8_slice(kind, bytes, glow::STATIC_DRAW);
        }
        Ok(())
    }

    /// RGBA, row by row from the top. It fails if any call since the last reading did.
    pub fn read(&self, target: &Target) -> Result<Vec<u8>> {
        let Target { width, height, .. } = *target;
        let mut rgba = vec![0; (width * height * 4) as usize];
        self.draw_into(target);
        // SAFETY: the context is current, and the slice holds the whole target.
        let error = unsafe {
            let into = glow::PixelPackData::Slice(Some(&mut rgba));
            self.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into);
            self.get_error()
        };
        ensure!(error == glow::NO_ERROR, "OpenGL reports the error {error:#x}");
        Ok(rgba.chunks(width as usize * 4).rev().flatten().copied().collect())
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context
    }
}
