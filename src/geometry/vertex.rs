//! A vertex of a mesh.

/// Eight floats, so that one transpose gathers a corner of eight triangles into lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Measured from the mesh's origin.
    pub position: [f32; 3],
    /// A unit vector, or zero to use the face's normal.
    pub normal: [f32; 3],
    /// From the texture's top left.
    pub uv: [f32; 2],
}
