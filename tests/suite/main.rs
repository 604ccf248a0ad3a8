//! Tests of the public API and the program. They are one binary, since each binary costs a link.

mod support;

mod agreement;
mod approximations;
mod archives;
#[cfg(feature = "commands")]
mod batches;
#[cfg(feature = "commands")]
mod budgets;
mod capture;
mod checksums;
#[cfg(feature = "cli")]
mod command_line;
mod damage;
#[cfg(feature = "commands")]
mod data_sets;
mod denoising;
mod diagram;
mod edges;
mod editing;
mod exporters;
#[cfg(feature = "fbx")]
mod fbx;
mod fireflies;
mod fog;
mod glass_alpha;
mod gltf_errors;
mod gltf_extensions;
mod gltf_files;
mod gltf_lighting;
mod gltf_lobes;
mod gltf_materials;
mod gltf_meshes;
mod gltf_nodes;
mod gltf_pointers;
#[cfg(feature = "gpu")]
mod gpu;
mod ground;
mod grouping;
#[cfg(feature = "commands")]
mod kept_files;
mod ktx2;
mod language;
mod layers;
mod lazy_textures;
mod lights;
mod model_files;
mod model_views;
mod motion;
mod obj_reader;
mod options;
mod passes;
mod path;
mod patterns;
mod picture_files;
mod point_files;
mod points;
mod quality;
mod quotas;
mod raster;
mod regions;
mod renderer;
mod same_bytes;
mod scene_reader;
mod settings;
mod sheets;
#[cfg(feature = "commands")]
mod show;
mod sightlines;
mod skies;
mod solid_trees;
mod solids;
mod splat_files;
mod splats;
mod stage_layers;
mod stage_lights;
mod stage_reader;
mod stage_sprites;
mod starfield;
mod structure;
mod textures;
mod three_mf;
mod tightness;
mod tile_maps;
mod tiled;
mod tone;
mod values;
mod viewer_controls;
mod viewer_editing;
mod viewer_files;
