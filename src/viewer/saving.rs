//! Saving the scene and exporting pictures. No existing file is replaced but the scene's own.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::drawing::{Drawing, Host};
use super::export::Export;
use super::input::Request;
use super::source::Source;
use super::state::Viewer;
use crate::error::Result;
use crate::formats::{self, Changes, Memory, Text};
use crate::math::DVec3;
use crate::picture::colour;
use crate::render::Renderer;
use crate::scene::{Material, SceneCamera, Transform};
use crate::settings::Device;

/// The limit on each side of a model's exported picture, in pixels.
const LONGEST_SIDE: u32 = 8192;

impl Viewer {
    pub(super) fn save(&mut self) {
        match self.try_save() {
            Ok(name) => {
                self.document.mark_saved();
                let lacks_view = self.document.text.is_some() && !self.changes_of_view().is_empty();
                let advice =
                    if lacks_view { ", without this view. K keeps the view in the scene" } else { "" };
                self.show_message(format!("Saved {name}{advice}"));
            }
            Err(error) => self.show_error(&error),
        }
    }

    fn try_save(&mut self) -> Result<String> {
        let (source, Some(folder)) = (&self.document.source, &self.folder) else {
            let name = format!("{}.rt", self.document.source.stem());
            return self.write_or_download(&name, self.edited_file(None)?);
        };
        let is_scene_file = self.document.text.is_some() && source.in_memory.is_none();
        if is_scene_file
            && !source.has_main_file_changed()
            && (self.document.load_error.is_none() || self.document.draft.is_some())
        {
            formats::write_durably(&source.path, &self.edited_file(None)?)?;
            self.document.source.mark_saved();
            return Ok(self.document.source.path.display().to_string());
        }
        // Save beside the original, so that its relative paths still resolve.
        let folder = if source.in_memory.is_none() { source.path.parent().unwrap_or(folder) } else { folder };
        let stem = unused_stem(folder, &source.stem(), &[".rt", "-files"]);
        let (path, assets) = (folder.join(format!("{stem}.rt")), format!("{stem}-files"));
        for (name, bytes) in source
            .in_memory
            .iter()
            .flatten()
            .filter(|(name, _)| self.document.text.is_none() || source.path != *name)
        {
            formats::make_folder(&folder.join(&assets))?;
            formats::write_whole(
                &folder.join(&assets).join(Path::new(name).file_name().unwrap_or_default()),
                bytes,
            )?;
        }
        formats::write_durably(&path, &self.edited_file(source.in_memory.is_some().then_some(&assets))?)?;
        self.document = Document::open_to_mend(Source::named(&path)?)?;
        self.reset_for_new_scene();
        Ok(path.display().to_string())
    }

    /// The scene file with the edits applied. With `assets`, the paths in it point into that folder.
    fn edited_file(&self, assets: Option<&str>) -> Result<Vec<u8>> {
        match self.document.current_text(assets) {
            Some((text, bytes)) => Ok(text.encode_alike(bytes)),
            None => Ok(Changes::default().applied_to(
                &Text::read(&Memory::new([("", self.scene_around_model()?.as_bytes())]), Path::new(""))?,
                assets,
            )),
        }
    }

    /// The text of a scene file that shows the map, or the model from the current camera.
    fn scene_around_model(&self) -> Result<String> {
        let name = self.document.source.path.file_name().unwrap_or_default().display();
        if let Some(stage) = &self.document.scene.stage {
            let ([floor, ambient], [left, top]) =
                ([stage.floor, stage.ambient].map(colour::hex), stage.camera.offset);
            return Ok(format!(
                "STAGE\n\tCOLOUR {floor}\n\tAMBIENT {ambient}\n\tOFFSET {left} {top}\n\nTILEMAP\n\tFILE \"{name}\"\n"
            ));
        }
        let (SceneCamera { eye, target, up, fov, .. }, scene) =
            (self.resolved()?.camera, &self.document.scene);
        let words = |DVec3 { x, y, z }| format!("{x} {y} {z}");
        let [eye, target, up] = [eye, target, up].map(words);
        let unmoved = Transform::IDENTITY.placement();
        let own = self.document.model_pose().unwrap_or(unmoved);
        let placed = (0..3).filter(|&key| own[key] != unmoved[key]);
        let placement = String::from_iter(
            placed.map(|key| format!("\t{} {}\n", ["SCALE", "ROTATE", "LOC"][key], words(own[key]))),
        );
        let plain = colour::hex(colour::from_bytes(Material::PLAIN_COLOUR).into());
        let (background, (width, height)) = (colour::hex(scene.world.background.into()), self.export_size());
        Ok(format!(
            "ENGINE raster\nRENDER {width} {height}\nSUPER 4\nMAXDEPTH 8\nSHADOWS off\nBACKGROUND {background}\nENVIRONMENT studio\n\n\
             CAMERA\n\tLOC {eye}\n\tDIR {target}\n\tUP {up}\n\tFOV {fov}\n\n\
             MATERIAL\n\tNAME DEFAULT\n\tDIFFUSE {plain}\n\tROUGHNESS 0.5\n\nOBJECT\n\tFILE \"{name}\"\n{placement}"
        ))
    }

    /// A model has no shape of picture of its own, so it takes the frame's.
    fn export_size(&self) -> (u32, u32) {
        let (scene, (width, height)) = (&self.document.scene, self.size);
        let side = |own: u32| (scene.size().1 * own / width.min(height)).min(LONGEST_SIDE);
        let own = if scene.world.model_up.is_some() { (side(width), side(height)) } else { scene.size() };
        self.settings.size.unwrap_or(own)
    }

    pub(super) fn start_export(&mut self) {
        // Unless the GPU was asked for by name, an export has the bytes that `rushlight render` gives.
        let device = if self.settings.device == Device::Gpu { Device::Gpu } else { Device::Cpu };
        let (width, height) = self.export_size();
        let settings = self.settings.clone().device(device).size(width, height);
        let export = self.stage_view.applied_to(&self.document.scene, &settings).and_then(|scene| {
            Ok(Export {
                name: format!("{}.png", self.document.source.stem()),
                edition: self.edition(),
                drawing: Drawing::new(&scene, settings, Vec::new(), self.helpers)?,
                scene: scene.into_owned(),
                renderer: Renderer::new(),
            })
        });
        match export {
            Ok(export) => (self.export, self.is_frame_stale) = (Some(export), true),
            Err(error) => self.show_error(&error),
        }
    }

    pub(super) fn advance_export(&mut self, host: Host<'_>) -> Result<()> {
        let Some(mut export) = self.export.take() else { return Ok(()) };
        let Some(png) = export.advance(host)? else {
            self.is_frame_stale |= export.drawing.regions.is_none();
            self.export = Some(export);
            return Ok(());
        };
        let name = self.write_or_download(&export.name, png)?;
        self.show_message(format!("Exported {name}"));
        Ok(())
    }

    /// Writes a new file in the viewer's folder, or else asks the shell for a download. Returns the file's name.
    fn write_or_download(&mut self, name: &str, bytes: Vec<u8>) -> Result<String> {
        let Some(folder) = &self.folder else {
            self.requests.push_back(Request::Download { name: name.into(), bytes });
            return Ok(name.into());
        };
        let (stem, suffix) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let path: PathBuf = folder.join(unused_stem(folder, stem, &[suffix]) + suffix);
        formats::write_whole(&path, &bytes)?;
        Ok(path.display().to_string())
    }
}

/// The first of `stem`, `stem-2` and so on that is free in the folder with all of these suffixes.
fn unused_stem(folder: &Path, stem: &str, suffixes: &[&str]) -> String {
    let is_free = |stem: &String| {
        suffixes.iter().all(|suffix| folder.join(format!("{stem}{suffix}")).symlink_metadata().is_err())
    };
    let mut stems = [stem.to_string()].into_iter().chain((2_u64..).map(|copy| format!("{stem}-{copy}")));
    stems.find(is_free).unwrap_or_default()
}
