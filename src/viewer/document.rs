//! The scene being viewed, with its edits and their history.

use super::source::Source;
use crate::error::{Error, Result};
use crate::formats::{Changes, Text};
use crate::scene::Scene;

/// Older steps can no longer be undone.
const HISTORY: usize = 200;

pub struct Document {
    pub source: Source,
    pub scene: Scene,
    /// The scene and the text as they were read. Every save starts from these, so undoing can go back past one.
    read: Scene,
    pub text: Option<Text>,
    saved: Changes,
    undo: Vec<Scene>,
    redo: Vec<Scene>,
    /// Why the latest text could not be read. The scene is then the last good one.
    pub fault: Option<Error>,
}

impl Document {
    pub fn open(mut source: Source) -> Result<Self> {
        let (scene, text) = source.read(None)?;
        Ok(Self {
            source,
            read: scene.clone(),
            scene,
            text,
            saved: Changes::default(),
            undo: Vec::new(),
            redo: Vec::new(),
            fault: None,
        })
    }

    /// Reads the source again, or this text in its place, and drops the edits. It says whether that worked.
    pub fn reload(&mut self, text: Option<&[u8]>) -> bool {
        self.fault = self
            .source
            .read(text)
            .map(|(scene, text)| {
                (self.read, self.scene, self.text, self.saved) =
                    (scene.clone(), scene, text, Changes::default());
                self.undo.clear();
                self.redo.clear();
            })
            .err();
        self.fault.is_none()
    }

    pub fn changes(&self) -> Changes {
        Changes::between(&self.read, &self.scene)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !(self.undo.is_empty() && self.redo.is_empty()) && self.changes() != self.saved
    }

    pub fn note_save(&mut self) {
        self.saved = self.changes();
    }

    /// Makes what follows, up to the next call, one step to undo.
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

    /// Says whether there was a step.
    pub fn undo(&mut self) -> bool {
        self.undo.pop().map(|scene| self.redo.push(std::mem::replace(&mut self.scene, scene))).is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.redo.pop().map(|scene| self.undo.push(std::mem::replace(&mut self.scene, scene))).is_some()
    }
}
