//! Embree 4, loaded at run time so that nothing links against it. Names and numbers are from `rtcore.h`.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use anyhow::{Context, Result, ensure};
use libloading::Library;

use super::shapes::Shape;
use super::workload::PlainRay;
use crate::bunny::Mesh;

type Handle = *mut c_void;

const SCENE_FLAG_ROBUST: u32 = 1 << 2;
const QUERY_FLAG_COHERENT: u32 = 1 << 16;
const BUILD_QUALITY_HIGH: u32 = 2;
const GEOMETRY_TYPE_TRIANGLE: u32 = 0;
const GEOMETRY_TYPE_INSTANCE: u32 = 121;
const FORMAT_FLOAT3X4_COLUMN_MAJOR: u32 = 0x9234;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const INVALID: u32 = u32::MAX;

/// Calls a function of the library, with the C signature that the arguments' types spell.
macro_rules! call {
    ($library:expr, $name:literal($($value:expr => $type:ty),*) $(-> $result:ty)?) => {
        // SAFETY: each use gives the function's signature from Embree's headers, and handles that are alive.
        unsafe { $library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>($name).expect($name)($($value),*) }
    };
}

pub struct Embree {
    library: Library,
    device: Handle,
}

impl Embree {
    pub fn load() -> Result<Self> {
        let path = std::env::var("EMBREE_LIBRARY")
            .context("EMBREE_LIBRARY is not set; run this through bench/run")?;
        // SAFETY: Embree's initialisers have no preconditions.
        let library = unsafe { Library::new(path) }?;
        let device = call!(library, "rtcNewDevice"(c"threads=1".as_ptr() => *const c_char) -> Handle);
        ensure!(!device.is_null(), "Embree did not start");
        Ok(Self { library, device })
    }

    pub fn build(&self, shape: &Shape) -> EmbreeScene<'_> {
        let (library, meshes) = (&self.library, shape.meshes.iter().map(|mesh| self.geometry_of(mesh)));
        if shape.instances.is_empty() {
            return self.scene_of(meshes);
        }
        let parts: Vec<_> = meshes.map(|geometry| self.scene_of([geometry])).collect();
        self.scene_of(shape.instances.iter().map(|(mesh, pose)| {
            let geometry = call!(library, "rtcNewGeometry"(self.device => Handle, GEOMETRY_TYPE_INSTANCE => u32) -> Handle);
            call!(library, "rtcSetGeometryInstancedScene"(geometry => Handle, parts[*mesh].scene => Handle));
            call!(library, "rtcSetGeometryTransform"(
                geometry => Handle, 0 => u32, FORMAT_FLOAT3X4_COLUMN_MAJOR => u32, &pose.to_cols_array() => &[f32; 12]
            ));
            geometry
        }))
    }

    /// It is watertight, as we are, and of the highest quality, which splits long triangles.
    fn scene_of(&self, geometries: impl IntoIterator<Item = Handle>) -> EmbreeScene<'_> {
        let library = &self.library;
        let scene = call!(library, "rtcNewScene"(self.device => Handle) -> Handle);
        call!(library, "rtcSetSceneFlags"(scene => Handle, SCENE_FLAG_ROBUST => u32));
        call!(library, "rtcSetSceneBuildQuality"(scene => Handle, BUILD_QUALITY_HIGH => u32));
        for geometry in geometries {
            call!(library, "rtcCommitGeometry"(geometry => Handle));
            call!(library, "rtcAttachGeometry"(scene => Handle, geometry => Handle) -> u32);
            call!(library, "rtcReleaseGeometry"(geometry => Handle));
        }
        call!(library, "rtcCommitScene"(scene => Handle));
        EmbreeScene { library, scene }
    }

    fn geometry_of(&self, mesh: &Mesh) -> Handle {
        let library = &self.library;
        let geometry =
            call!(library, "rtcNewGeometry"(self.device => Handle, GEOMETRY_TYPE_TRIANGLE => u32) -> Handle);
        let triangles = (0, FORMAT_UINT3, mesh.triangles.as_ptr().cast::<[u32; 3]>(), mesh.triangles.len());
        for (kind, format, data, count) in
            [triangles, (1, FORMAT_FLOAT3, mesh.positions.as_ptr().cast(), mesh.positions.len())]
        {
            let buffer = call!(library, "rtcSetNewGeometryBuffer"(
                geometry => Handle, kind => u32, 0 => u32, format => u32, 12 => usize, count => usize
            ) -> *mut [u32; 3]);
            // SAFETY: both hold `count` items of 12 bytes.
            unsafe { buffer.copy_from_nonoverlapping(data, count) };
        }
        geometry
    }
}

pub struct EmbreeScene<'a> {
    library: &'a Library,
    scene: Handle,
}

/// Rays in Embree's own layout, made before the clock starts: origin, direction and reach.
pub struct Packets<const N: usize>(Vec<[[f32; N]; 7]>);

impl<const N: usize> Packets<N> {
    pub fn new(rays: &[PlainRay]) -> Self {
        assert!(rays.len().is_multiple_of(N));
        let numbers = |ray: &PlainRay| {
            [
                ray.origin.x,
                ray.origin.y,
                ray.origin.z,
                ray.direction.x,
                ray.direction.y,
                ray.direction.z,
                ray.reach,
            ]
        };
        let packet =
            |rays: &[PlainRay; N]| std::array::from_fn(|row| rays.each_ref().map(|ray| numbers(ray)[row]));
        Self(rays.as_chunks().0.iter().map(packet).collect())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Answer {
    pub distance: f32,
    pub triangle: u32,
    pub instance: u32,
    /// The normal is in the mesh's own space, and has any length.
    pub normal_and_barycentrics: [f32; 5],
}

/// `RTCRayHit` if N is 1, and otherwise `RTCRayHitN`.
#[repr(C, align(64))]
struct RayHit<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    far: [f32; N],
    mask: [u32; N],
    id_and_flags: [[u32; N]; 2],
    normal_and_uv: [[f32; N]; 5],
    primitive: [u32; N],
    geometry_and_instances: [[u32; N]; 6],
}

/// `RTCIntersectArguments` and `RTCOccludedArguments`.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    context_and_callbacks: [Handle; 3],
}

#[repr(C, align(64))]
struct Valid([i32; 16]);

impl EmbreeScene<'_> {
    /// With `any`, a blocked ray's distance is −∞, and nothing else is answered.
    pub fn trace<const N: usize>(
        &self,
        packets: &Packets<N>,
        any: bool,
        coherent: bool,
        answers: &mut [Answer],
    ) {
        type Single = unsafe extern "C" fn(Handle, Handle, *const Arguments);
        type Packet = unsafe extern "C" fn(*const Valid, Handle, Handle, *const Arguments);
        let name = format!("rtc{}{N}", if any { "Occluded" } else { "Intersect" });
        // SAFETY: only the one whose type matches N is called.
        let (single, packet) = unsafe {
            (*self.library.get::<Single>(&name).unwrap(), *self.library.get::<Packet>(&name).unwrap())
        };
        let flags = if coherent { QUERY_FLAG_COHERENT } else { 0 };
        let (arguments, valid) = (
            Arguments { flags, features: u32::MAX, context_and_callbacks: [null_mut(); 3] },
            Valid([-1; 16]),
        );
        // SAFETY: it is all numbers.
        let mut rays: RayHit<N> = unsafe { std::mem::zeroed() };
        rays.mask = [u32::MAX; N];
        for (&[x, y, z, along_x, along_y, along_z, reach], answers) in
            packets.0.iter().zip(answers.chunks_mut(N))
        {
            (rays.origin, rays.direction, rays.far) = ([x, y, z], [along_x, along_y, along_z], reach);
            rays.geometry_and_instances[..2].fill([INVALID; N]);
            let pointer = (&raw mut rays).cast();
            // SAFETY: the layouts and alignments are those of the headers, and the scene is committed.
            unsafe {
                if N == 1 {
                    single(self.scene, pointer, &arguments)
                } else {
                    packet(&valid, self.scene, pointer, &arguments)
                }
            };
            for (lane, answer) in answers.iter_mut().enumerate() {
                answer.distance = rays.far[lane];
                if !any {
                    (answer.triangle, answer.instance) =
                        (rays.primitive[lane], rays.geometry_and_instances[1][lane]);
                    answer.normal_and_barycentrics = rays.normal_and_uv.each_ref().map(|row| row[lane]);
                }
            }
        }
    }
}

impl Drop for EmbreeScene<'_> {
    fn drop(&mut self) {
        call!(self.library, "rtcReleaseScene"(self.scene => Handle));
    }
}
