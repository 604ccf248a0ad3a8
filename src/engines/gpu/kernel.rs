//! The compute shaders' sources, and dispatching one.

use super::constants;
use super::device::{Gpu, Store};

/// WGSL has no imports, so a shader is the concatenation of its files.
macro_rules! joined {
    ($($file:literal),*) => { concat!($(include_str!(concat!("shaders/", $file, ".wgsl"))),*) };
}

pub const WHITTED: &str = joined!(
    "film",
    "atlas",
    "sampling",
    "world",
    "primitives",
    "walk",
    "trace",
    "textures",
    "mesh_point",
    "surface",
    "lights",
    "whitted"
);
pub const GBUFFER: &str = joined!("film", "atlas", "stage", "casters", "gbuffer");
pub const STAGE_LIGHTING: &str = joined!("film", "stage", "penumbra", "stage_lighting");
pub const DIAGRAM: &str = joined!("film", "stage", "casters", "diagram");

/// A compute pipeline, compiled on first use.
#[derive(Default)]
pub struct Kernel(Option<wgpu::ComputePipeline>);

impl Kernel {
    pub fn compile(&mut self, gpu: &Gpu, source: &str) {
        self.0.get_or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl((constants::declarations() + source).into());
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &gpu
                    .device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
    }

    /// Dispatches this many workgroups across and down. `groups` holds each bind group's buffers, in binding order.
    pub fn run(&self, gpu: &Gpu, groups: &[&[&Store]], [across, down]: [usize; 2]) {
        let pipeline = self.0.as_ref().expect("a kernel is compiled before it is run");
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        for (group, buffers) in (0..).zip(groups) {
            let entries: Vec<_> = (0..)
                .zip(*buffers)
                .map(|(binding, buffer)| wgpu::BindGroupEntry {
                    binding,
                    resource: buffer.buffer().as_entire_binding(),
                })
                .collect();
            let layout = &pipeline.get_bind_group_layout(group);
            pass.set_bind_group(
                group,
                &gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout,
                    entries: &entries,
                }),
                &[],
            );
        }
        pass.dispatch_workgroups(across as u32, down as u32, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
