//! Opening a GPU, and uploading and reading back buffers.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::{BufferUsages, DeviceType};

use crate::error::{Error, Result};
use crate::job::{Adapter, Job};

/// The smallest buffer. A shader's array needs room for one record even when it is empty.
const MIN_BYTES: u64 = 1024;
/// How many storage buffers the Whitted shader binds.
const STORAGE_BUFFERS: u32 = 12;
/// A wait for the device asks this often whether the job is cancelled.
const PATIENCE: Duration = Duration::from_millis(50);
/// The environment variables that narrow the choice of adapters, as in other programs that use wgpu.
const BACKEND: &str = "WGPU_BACKEND";
const ADAPTER_NAME: &str = "WGPU_ADAPTER_NAME";

pub struct Gpu {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The most bytes that one buffer may hold.
    pub largest: u64,
    /// The first error, after which the device is unusable.
    fault: Arc<OnceLock<String>>,
}

/// A buffer on the device, which grows as needed.
#[derive(Default)]
pub struct Store(Option<wgpu::Buffer>);

pub fn adapters() -> Vec<Adapter> {
    best_first().iter().map(describe).collect()
}

fn best_first() -> Vec<wgpu::Adapter> {
    let (flags, backends) = (wgpu::InstanceFlags::empty(), wgpu::Backends::PRIMARY.with_env());
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags,
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let mut adapters = pollster::block_on(instance.enumerate_adapters(backends));
    let wanted = std::env::var(ADAPTER_NAME).unwrap_or_default().to_lowercase();
    adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::Cpu => 2,
        _ => 1,
    });
    adapters
}

fn describe(adapter: &wgpu::Adapter) -> Adapter {
    let info = adapter.get_info();
    Adapter {
        name: info.name,
        api: info.backend.to_string(),
        is_software: info.device_type == DeviceType::Cpu,
    }
}

impl Gpu {
    pub fn open(allows_software: bool) -> Result<Self> {
        let best =
            best_first().into_iter().next().filter(|best| allows_software || !describe(best).is_software);
        let best = best.ok_or_else(|| {
            let set = |name| Some(format!(" with {name}={}", std::env::var(name).ok()?));
            let choice: String = [BACKEND, ADAPTER_NAME].into_iter().filter_map(set).collect();
            Error::device(format!(
                "there is no GPU{choice}: no Vulkan, Metal or DirectX 12 driver offers one"
            ))
        })?;
        let (adapter, limits) = (describe(&best), best.limits());
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            let most = limits.max_storage_buffers_per_shader_stage;
            return Err(Error::device(format!(
                "{} gives a shader {most} buffers, and {STORAGE_BUFFERS} are needed",
                adapter.name
            )));
        }
        // Shaders index bytes and records with 32 bits.
        let largest = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !255;
        let request =
            best.request_device(&wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() });
        let (device, queue) = pollster::block_on(request)
            .map_err(|cause| Error::device(format!("cannot open {}: {cause}", adapter.name)))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device
            .set_device_lost_callback(move |_, message| drop(on_loss.set(format!("it was lost. {message}"))));
        Ok(Self { adapter, device, queue, largest, fault })
    }

    pub fn has_failed(&self) -> bool {
        self.fault.get().is_some()
    }

    /// Marks the device as failed, and returns the error. An earlier cause takes precedence.
    pub fn fail(&self, cause: impl Display) -> Error {
        Error::device(format!(
            "{} failed: {}",
            self.adapter.name,
            self.fault.get_or_init(|| cause.to_string()).trim_end()
        ))
    }

    /// The size in bytes of this many records, or an error if one buffer cannot hold them. `what` names them in it.
    pub fn check_room<T>(&self, count: usize, what: &str) -> Result<u64> {
        let bytes = count as u64 * size_of::<T>() as u64;
        if bytes > self.largest {
            let (needed, most, name) = (bytes.div_ceil(1 << 20), self.largest >> 20, &self.adapter.name);
            return Err(Error::device(format!(
                "the {what} need {needed} MiB, and a buffer of {name} holds {most} MiB"
            )));
        }
        Ok(bytes)
    }

    /// Makes room for this many records. The content is lost if the buffer has to grow.
    pub fn reserve<'a, T>(&self, store: &'a mut Store, count: usize, what: &str) -> Result<&'a wgpu::Buffer> {
        let usage =
            BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(self.grown(store, self.check_room::<T>(count, what)?, usage))
    }

    pub fn write<T: Pod>(&self, store: &mut Store, records: &[T], what: &str) -> Result<()> {
        self.queue.write_buffer(
            self.reserve::<T>(store, records.len(), what)?,
            0,
            bytemuck::cast_slice(records),
        );
        Ok(())
    }

    /// Waits for all submitted work, and copies the start of a buffer to `bytes` through the mappable `readback`.
    /// If the job is cancelled meanwhile, it leaves `bytes` as they are.
    pub fn read(&self, store: &Store, readback: &mut Store, job: Job<'_>, bytes: &mut [u8]) -> Result<()> {
        let (length, mut encoder) =
            (bytes.len() as u64, self.device.create_command_encoder(&Default::default()));
        let readback = self.grown(readback, length, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(store.buffer(), 0, readback, 0, length);
        self.queue.submit([encoder.finish()]);
        readback.map_async(wgpu::MapMode::Read, ..length, drop);
        loop {
            match self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) }) {
                Ok(_) => break,
                Err(wgpu::PollError::Timeout) if job.is_cancelled() => {
                    // This calls off the mapping, so that the buffer can be used again.
                    readback.unmap();
                    return Ok(());
                }
                Err(wgpu::PollError::Timeout) => {}
                Err(cause) => return Err(self.fail(cause)),
            }
        }
        bytes.copy_from_slice(&readback.get_mapped_range(..length).map_err(|cause| self.fail(cause))?);
        readback.unmap();
        self.fault.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    fn grown<'a>(&self, store: &'a mut Store, bytes: u64, usage: BufferUsages) -> &'a wgpu::Buffer {
        store.0.take_if(|buffer| buffer.size() < bytes);
        let size = (bytes + bytes / 8).next_multiple_of(256).clamp(MIN_BYTES, self.largest);
        store.0.get_or_insert_with(|| {
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        })
    }
}

impl Store {
    pub fn buffer(&self) -> &wgpu::Buffer {
        self.0.as_ref().expect("a store is written or reserved before it is used")
    }
}
