//! From the bytes of a glTF or GLB file to a model.

use std::collections::HashSet;
use std::path::Path;

use bytes::Bytes;

use super::buffers::Buffers;
use super::outcome::Outcome;
use super::{clips, json, materials, nodes};
use crate::error::{Diagnostic, Result};
use crate::formats::files::Files;
use crate::formats::integers::u32_at;
use crate::formats::refusal;
use crate::limits;
use crate::scene::Model;

const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

const VERSION_1: &str = "glTF 1.0 cannot be read; convert it to glTF 2.0, as gltf-pipeline does";

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let mut warnings = Vec::new();
    let model = read_model(files, path, &files.read(path)?.into(), &mut warnings)
        .map_err(|cause| refusal(path, cause))?;
    let mut known = HashSet::new();
    warnings.retain(|warning| known.insert(warning.clone()));
    Ok((
        model,
        warnings
            .into_iter()
            .take(limits::DIAGNOSTICS)
            .map(|warning| Diagnostic::in_file(path.display(), warning))
            .collect(),
    ))
}

fn read_model(files: &dyn Files, path: &Path, bytes: &Bytes, warnings: &mut Vec<String>) -> Outcome<Model> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (&bytes[..], None) };
    let root = json::read(json, &files.budget())
        .map_err(|cause| if json::is_version_1(json) { VERSION_1.into() } else { cause })?;
    if root.asset.version.starts_with('1') {
        return Err(VERSION_1.into());
    }
    if !root.asset.version.starts_with("2.") {
        return Err(format!("only glTF 2 can be read, and its version is {:?}", root.asset.version));
    }
    if let Some(version) = root.asset.min_version.as_ref().filter(|version| *version != "2.0") {
        return Err(format!("it needs glTF {}, and only 2.0 can be read", version.escape_debug()));
    }
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().find(is_unknown) {
        return Err(format!("it requires the extension {}, which is not supported", name.escape_debug()));
    }
    let ignored = root.extensions_used.iter().filter(is_unknown);
    warnings.extend(
        ignored
            .map(|name| format!("the extension {} is not supported, so it is ignored", name.escape_debug())),
    );

    let buffers = Buffers::new(&root, files, path, binary.map(|chunk| bytes.slice_ref(chunk)));
    let (mut model, file_materials) = nodes::read(&buffers, clips::read(&buffers, warnings))?;
    materials::read(&buffers, &file_materials, &mut model.graph, warnings)?;
    warnings.extend(buffers.defects.warnings(path).iter().map(|warning| warning.message().to_owned()));
    Ok(Model { unit: Some(1.0), ..model })
}

/// The JSON and the binary data of a GLB file.
fn chunks(bytes: &[u8]) -> Outcome<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| u32_at(bytes, at);
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    let short = || {
        format!(
            "it is cut short: its header promises {} bytes, and it has {}",
            word(8).unwrap_or(20),
            bytes.len()
        )
    };
    let length = word(8).filter(|&length| length <= bytes.len()).ok_or_else(short)?;
    if word(4) == Some(1) {
        return Err(VERSION_1.into());
    } else if word(4) != Some(2) {
        return Err("only version 2 of GLB can be read".into());
    }
    let damaged = "a chunk is longer than the file, so it is cut short or damaged";
    let json = chunk(12).ok_or(damaged)?;
    let next = 20 + json.len();
    let has_binary = next < length && bytes[next..].get(4..8) == Some(b"BIN\0");
    Ok((json, has_binary.then(|| chunk(next).ok_or(damaged)).transpose()?))
}
