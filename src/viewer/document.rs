//! The scene being viewed, with its edits and their history. Edits in the picture and in the text share that history.

use super::selection;
use super::source::Source;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{self, Changes, Passages, Text};
use crate::math::DVec3;
use crate::scene::{Scene, Thing};

/// How many steps can be undone.
const HISTORY: usize = 200;

pub struct Document {
    pub source: Source,
    pub scene: Scene,
    /// The scene and its text as last read. Every save is a diff against these, so undo can go back past a save.
    loaded: Scene,
    pub text: Option<Text>,
    /// The text as it was last typed, if it has a mistake.
    pub draft: Option<Text>,
    saved: Contents,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// What could be redone before the latest step, in case that is cancelled.
    shelved: Vec<Step>,
    /// Why the latest reload failed. The scene is then the last valid one.
    pub load_error: Option<Error>,
}

/// A state to go back to.
enum Step {
    /// The loaded scene, with edits made in the picture.
    Edited(Box<Scene>),
    /// A file to read. Steps from before a change of the text are kept so, since each scene would have its own models.
    File(Vec<u8>),
}

/// All that a save keeps.
#[derive(PartialEq)]
enum Contents {
    File(Vec<u8>),
    Model(Option<[DVec3; 3]>),
}

impl Document {
    pub fn open(mut source: Source) -> Result<Self> {
        let (scene, text) = source.read(None)?;
        Ok(Self::new(source, scene, text))
    }

    /// The same, but a scene file with a mistake at some line becomes a draft over an empty scene.
    pub fn open_to_mend(mut source: Source) -> Result<Self> {
        let is_mendable = |error: &Error| {
            error.kind() == ErrorKind::Content
                && error.diagnostics().iter().any(|cause| cause.line().is_some())
        };
        match source.read(None) {
            Ok((scene, text)) => Ok(Self::new(source, scene, text)),
            Err(error) if is_mendable(&error) && !formats::is_model(&source.path) => {
                let (file, empty) =
                    (source.main_file()?, Text::decode(&source.path, &[], Budget::default())?);
                let mut document = Self::new(source, Scene::new(), Some(empty));
                document.read_typed(&file);
                document.mark_saved();
                Ok(document)
            }
            Err(error) => Err(error),
        }
    }

    fn new(source: Source, mut scene: Scene, text: Option<Text>) -> Self {
        selection::assign_ids(&mut scene);
        let (saved, (draft, undo, redo, shelved, load_error)) = (Contents::Model(None), Default::default());
        let mut document = Self {
            source,
            loaded: scene.clone(),
            scene,
            text,
            draft,
            saved,
            undo,
            redo,
            shelved,
            load_error,
        };
        document.mark_saved();
        document
    }

    /// Reads the source again, and drops the edits. Returns whether it succeeded.
    pub fn reload(&mut self) -> bool {
        let is_read = self.read(None);
        if is_read {
            (self.undo, self.redo) = Default::default();
            self.mark_saved();
        }
        is_read
    }

    /// Reads this file in place of the source's, as a step that can be undone. Returns whether it succeeded.
    pub fn retype(&mut self, file: &[u8]) -> bool {
        match self.file() {
            Some(before) if before == file => return self.draft.is_none(),
            Some(before) => self.push_step(Step::File(before)),
            None => (self.undo, self.redo) = Default::default(),
        }
        self.read_typed(file)
    }

    /// The same for an edit of the viewer's own, which is taken back if the result cannot be read.
    pub fn rewrite(&mut self, file: &[u8]) -> Result<()> {
        if !self.retype(file)
            && let Some(error) = self.load_error.clone()
        {
            self.cancel_edit();
            return Err(error);
        }
        Ok(())
    }

    fn read_typed(&mut self, file: &[u8]) -> bool {
        for step in self.undo.iter_mut().chain(&mut self.redo).chain(&mut self.shelved) {
            if let (Step::Edited(scene), Some(text)) = (&step, &self.text) {
                *step = Step::File(
                    text.encode_alike(Changes::between(&self.loaded, scene).applied_to(text, None)),
                );
            }
        }
        let is_read = self.read(Some(file));
        if !is_read && self.text.is_some() {
            self.draft = Text::decode(&self.source.path, file, Budget::default()).ok();
        }
        is_read
    }

    fn read(&mut self, file: Option<&[u8]>) -> bool {
        let adopt = |(mut scene, text): (Scene, _)| {
            selection::assign_ids(&mut scene);
            (self.loaded, self.scene, self.text, self.draft) = (scene.clone(), scene, text, None);
        };
        self.load_error = self.source.read(file).map(adopt).err();
        self.load_error.is_none()
    }

    fn changes(&self) -> Changes {
        Changes::between(&self.loaded, &self.scene)
    }

    /// The text that has the user's typing, and its bytes with the edits made in the picture. `None` for a model.
    /// With `assets`, the paths in it point into that folder.
    pub fn current_text(&self, assets: Option<&str>) -> Option<(&Text, Vec<u8>)> {
        let text = self.draft.as_ref().or(self.text.as_ref())?;
        let changes =
            Changes::between(&self.loaded, if self.draft.is_some() { &self.loaded } else { &self.scene });
        let is_as_read = changes.is_empty() && assets.is_none();
        Some((text, if is_as_read { text.bytes.clone() } else { changes.applied_to(text, assets) }))
    }

    /// The same in the file's own encoding.
    pub fn file(&self) -> Option<Vec<u8>> {
        self.current_text(None).map(|(text, bytes)| text.encode_alike(bytes))
    }

    /// The text of the scene on show, with the edits made in the picture.
    pub fn edited_text(&self) -> Option<Text> {
        let mut text = self.text.clone()?;
        text.bytes = self.changes().applied_to(&text, None);
        Some(text)
    }

    /// For each origin, the number of its passage. Edits in the picture add no block, so that stays the same.
    pub fn passage_numbers(&self) -> Vec<Option<usize>> {
        let passages = self.text.as_ref().map(Passages::of);
        let origins = self.scene.source_map.origins.iter();
        origins.map(|origin| passages.as_ref()?.starting_at(origin.start)).collect()
    }

    /// The scale, the angles and the translation that a model by itself has been given.
    pub fn model_pose(&self) -> Option<[DVec3; 3]> {
        match self.scene.source_map.origins.first()?.thing {
            Thing::Node(root) if self.text.is_none() => {
                Some(self.scene.world.graph.nodes[root].transform.placement())
            }
            _ => None,
        }
    }

    fn contents(&self) -> Contents {
        self.file().map_or_else(|| Contents::Model(self.model_pose()), Contents::File)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !(self.undo.is_empty() && self.redo.is_empty()) && self.contents() != self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.contents();
    }

    /// Starts an undo step for an edit in the picture, which lasts until the next call.
    pub fn begin_edit(&mut self) {
        self.push_step(Step::Edited(self.scene.clone().into()));
    }

    fn push_step(&mut self, step: Step) {
        if self.undo.len() == HISTORY {
            self.undo.remove(0);
        }
        self.undo.push(step);
        self.shelved = std::mem::take(&mut self.redo);
    }

    /// The scene as it was when the latest edit in the picture began.
    pub fn before_edit(&self) -> &Scene {
        if let Some(Step::Edited(scene)) = self.undo.last() { scene } else { &self.scene }
    }

    pub fn cancel_edit(&mut self) {
        self.travel(false);
        self.redo = std::mem::take(&mut self.shelved);
    }

    /// An edit that has changed nothing leaves no step.
    pub fn end_edit(&mut self) {
        if Changes::between(self.before_edit(), &self.scene).is_empty() {
            self.cancel_edit();
        }
    }

    /// Undoes or redoes a step. `None` if there is none, and otherwise whether the scene was read anew.
    pub fn travel(&mut self, is_forward: bool) -> Option<bool> {
        let step = if is_forward { self.redo.pop() } else { self.undo.pop() }?;
        let (left, file) = match step {
            Step::Edited(scene) => (Step::Edited(std::mem::replace(&mut self.scene, *scene).into()), None),
            Step::File(file) => (Step::File(self.file().unwrap_or_default()), Some(file)),
        };
        if is_forward { &mut self.undo } else { &mut self.redo }.push(left);
        Some(file.is_some_and(|file| self.read_typed(&file)))
    }
}
