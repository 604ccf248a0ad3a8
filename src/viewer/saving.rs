//! Saving the scene and its pictures, without replacing anything but the scene's own file.

use std::path::{Path, PathBuf};

use super::Viewer;
use super::input::Request;
use super::source::Source;
use crate::error::Result;
use crate::formats::{self, Memory, Text};
use crate::picture::colour::to_byte;
use crate::scene::Camera;

impl Viewer {
    pub(super) fn save(&mut self) {
        match self.try_save() {
            Ok(name) => {
                self.document.note_save();
                self.say(format!("Saved {name}"));
            }
            Err(error) => self.complain(&error),
        }
    }

    fn try_save(&mut self) -> Result<String> {
        let (source, Some(folder)) = (&self.document.source, &self.folder) else {
            let name = format!("{}.rt", self.document.source.stem());
            return self.hand_over(&name, self.edited_file(None)?);
        };
        let is_scene_file = self.document.text.is_some() && source.in_memory.is_none();
        if is_scene_file && !source.has_main_file_changed() && self.document.fault.is_none() {
            formats::write_whole(&source.path, &self.edited_file(None)?)?;
            self.document.source.note_save();
            return Ok(self.document.source.path.display().to_string());
        }
        // Beside the file, the paths that it names still hold.
        let folder = if source.in_memory.is_none() { source.path.parent().unwrap_or(folder) } else { folder };
        let stem = unused_stem(folder, &source.stem(), &[".rt", "-files"]);
        let (path, art) = (folder.join(format!("{stem}.rt")), format!("{stem}-files"));
        for (name, bytes) in source
            .in_memory
            .iter()
            .flatten()
            .filter(|(name, _)| self.document.text.is_none() || source.path != *name)
        {
            formats::make_folder(&folder.join(&art))?;
            formats::write_whole(
                &folder.join(&art).join(Path::new(name).file_name().unwrap_or_default()),
                bytes,
            )?;
        }
        formats::write_whole(&path, &self.edited_file(source.in_memory.is_some().then_some(&art))?)?;
        self.document = super::Document::open(Source::named(&path)?)?;
        self.start_over();
        Ok(path.display().to_string())
    }

    /// The scene's file with the edits, and with what it names moved to `art` if that is given.
    fn edited_file(&self, art: Option<&str>) -> Result<Vec<u8>> {
        let changes = self.document.changes();
        match &self.document.text {
            Some(text) => Ok(text.encode_alike(changes.applied_to(text, art))),
            None => Ok(changes.applied_to(
                &Text::read(&Memory::new([("", self.scene_around_model()?.as_bytes())]), Path::new(""))?,
                art,
            )),
        }
    }

    /// A scene that shows the model as it is seen now.
    fn scene_around_model(&self) -> Result<String> {
        let (Camera { eye, target, up, fov, .. }, scene) = (self.plan()?.camera, &self.document.scene);
        let [eye, target, up] =
            [eye, target, up].map(|vector| format!("{} {} {}", vector.x, vector.y, vector.z));
        let background =
            scene.world.background.to_array().map(|value| format!("{:02X}", to_byte(value))).concat();
        let ((width, height), name) =
            (scene.size(), self.document.source.path.file_name().unwrap_or_default().display());
        Ok(format!(
            "ENGINE raster\nRENDER {width} {height}\nSUPER 4\nMAXDEPTH 8\nSHADOWS off\nBACKGROUND {background}\nENVIRONMENT studio\n\n\
             CAMERA\n\tLOC {eye}\n\tDIR {target}\n\tUP {up}\n\tFOV {fov}\n\n\
             MATERIAL\n\tNAME DEFAULT\n\tDIFFUSE C5C4C0\n\tROUGHNESS 0.5\n\nOBJECT\n\tFILE \"{name}\"\n"
        ))
    }

    /// Writes a new file in the viewer's folder, or else asks the shell to. It returns the name that the file got.
    pub(super) fn hand_over(&mut self, name: &str, bytes: Vec<u8>) -> Result<String> {
        let Some(folder) = &self.folder else {
            self.requests.push_back(Request::Download { name: name.into(), bytes });
            return Ok(name.into());
        };
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let path: PathBuf = folder.join(unused_stem(folder, stem, &[ending]) + ending);
        formats::write_whole(&path, &bytes)?;
        Ok(path.display().to_string())
    }
}

/// The first of `stem`, `stem-2` and so on that names nothing in the folder with any of these endings.
fn unused_stem(folder: &Path, stem: &str, endings: &[&str]) -> String {
    let is_free = |stem: &String| {
        endings.iter().all(|ending| folder.join(format!("{stem}{ending}")).symlink_metadata().is_err())
    };
    let mut stems = [stem.to_string()].into_iter().chain((2_u64..).map(|number| format!("{stem}-{number}")));
    stems.find(is_free).unwrap_or_default()
}
