//! What is compiled into the program. The web page leaves some of that out, so that its first picture comes soon.

use std::sync::{Mutex, PoisonError};

/// Whether large files are fetched, and not compiled in.
pub const IS_FETCHED: bool = cfg!(all(target_arch = "wasm32", feature = "page"));
/// Whether the formats and encodings that no demo needs are left out. The page has a second build with those.
pub const IS_LEAN: bool = cfg!(all(target_arch = "wasm32", feature = "lean-page"));

static SUPPLIED: Mutex<Vec<(String, &[u8])>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, Debug)]
pub struct Embedded {
    pub name: &'static str,
    content: &'static [u8],
}

impl Embedded {
    pub const fn new(name: &'static str, content: &'static [u8]) -> Self {
        Self { name, content: if IS_FETCHED { &[] } else { content } }
    }

    /// `None` while the page has yet to supply it.
    pub fn content(&self) -> Option<&'static [u8]> {
        if !IS_FETCHED {
            return Some(self.content);
        }
        let supplied = SUPPLIED.lock().unwrap_or_else(PoisonError::into_inner);
        supplied.iter().find_map(|(name, content)| (name == self.name).then_some(*content))
    }
}

/// Gives the program a file that the page has fetched. It is kept for good.
pub fn supply(name: String, content: Vec<u8>) {
    SUPPLIED.lock().unwrap_or_else(PoisonError::into_inner).push((name, content.leak()));
}
