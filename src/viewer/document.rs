//! The scene being viewed, with its edits and their history.

use super::selection;
use super::source::Source;
use crate::error::{Error, Result};
use crate::formats::{Changes, Text};
use crate::scene::Scene;

/// How many steps can be undone.
const HISTORY: usize = 200;

pub struct Document {
    pub source: Source,
    pub scene: Scene,
    /// The scene and its text as loaded. Every save is a diff against these, so undo can go back past a save.
    loaded: Scene,
    pub text: Option<Text>,
    saved: Changes,
    undo: Vec<Scene>,
    redo: Vec<Scene>,
    /// Why the latest reload failed. The scene is then the last valid one.
    pub load_error: Option<Error>,
}

impl Document {
    pub fn open(mut source: Source) -> Result<Self> {
        let (mut scene, text) = source.read(None)?;
        selection::assign_ids(&mut scene.world.graph);
        Ok(Self {
            source,
            loaded: scene.clone(),
            scene,
            text,
            saved: Changes::default(),
            undo: Vec::new(),
            redo: Vec::new(),
            load_error: None,
        })
    }

    /// Reads the source again, or this text in place of it, and drops the edits. Returns whether it succeeded.
    pub fn reload(&mut self, text: Option<&[u8]>) -> bool {
        self.load_error = self
            .source
            .read(text)
            .map(|(mut scene, text)| {
                selection::assign_ids(&mut scene.world.graph);
                (self.loaded, self.scene, self.text, self.saved) =
                    (scene.clone(), scene, text, Changes::default());
                self.undo.clear();
                self.redo.clear();
            })
            .err();
        self.load_error.is_none()
    }

    pub fn changes(&self) -> Changes {
        Changes::between(&self.loaded, &self.scene)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !(self.undo.is_empty() && self.redo.is_empty()) && self.changes() != self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.changes();
    }

    /// Starts an undo step, which lasts until the next call.
    pub fn begin_edit(&mut self) {
        if self.undo.len() == HISTORY {
            self.undo.remove(0);
        }
        self.undo.push(self.scene.clone());
        self.redo.clear();
    }

    /// The scene as it was when the latest edit began.
    pub fn before_edit(&self) -> &Scene {
        self.undo.last().unwrap_or(&self.scene)
    }

    pub fn cancel_edit(&mut self) {
        self.undo();
        self.redo.clear();
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        self.undo.pop().map(|scene| self.redo.push(std::mem::replace(&mut self.scene, scene))).is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.redo.pop().map(|scene| self.undo.push(std::mem::replace(&mut self.scene, scene))).is_some()
    }
}
