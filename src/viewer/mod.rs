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

mod command;
mod controls;
mod delegation;
mod document;
mod drawing;
mod editing;
mod export;
mod grab;
mod helper;
mod input;
mod interaction;
mod key;
mod loading;
mod marks;
mod message;
mod navigation;
mod outline;
mod overlay;
mod panel;
mod progressive;
mod projection;
mod regions;
mod rounding;
mod saving;
mod selection;
mod source;
mod stage_view;
mod state;
mod status;
mod update;
mod upscaling;

pub use command::Command;
#[doc(hidden)]
pub use helper::Helper;
pub use input::{Event, Request};
pub use key::Key;
pub use state::Viewer;
pub use status::Status;
