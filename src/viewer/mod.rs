//! The live viewer and editor: events and time go in, and pictures come out. It knows no window and no browser.
//!
//! A shell passes each event to [`Viewer::handle`], calls [`Viewer::update`] after events and whenever
//! [`Viewer::next_update`] is due, shows the [`Viewer::frame`], and carries out each [`Request`].
//!
//! ```
//! use rushlight::viewer::{Event, Key, Viewer};
//!
//! let mut viewer = Viewer::open("demo:cube", rushlight::Settings::default())?;
//! viewer.handle(Event::Resized { width: 320, height: 240, scale: 1.0 });
//! viewer.handle(Event::Pressed(Key::Character('z')));
//! let started = std::time::Instant::now();
//! assert!(viewer.update(|| started.elapsed(), || false));
//! assert_eq!(viewer.frame().len(), 320 * 240 * 4);
//! # Ok::<(), rushlight::Error>(())
//! ```

mod controls;
mod document;
mod export;
mod input;
mod interaction;
mod loading;
mod message;
mod navigation;
mod outline;
mod overlay;
mod panel;
mod progressive;
mod saving;
mod selection;
mod source;
mod state;
mod status;
mod update;

pub use input::{Event, Key, Request};
pub use state::Viewer;
pub use status::Status;
