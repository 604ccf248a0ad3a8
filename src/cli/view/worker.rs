//! The viewer's thread. The window's own stays free to take events, so that they can cut a refinement short.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;

use crate::viewer::{Event, Request, Viewer};

/// What the viewer's thread tells the window's.
pub enum News {
    Frame,
    /// It has ended, as asked or by a panic.
    Ended {
        is_orderly: bool,
    },
}

/// The latest frame.
#[derive(Default)]
pub struct Frame {
    pub size: (u32, u32),
    /// 0x00RRGGBB, as the window takes them.
    pub pixels: Vec<u32>,
    pub title: String,
}

#[derive(Clone)]
pub struct Link {
    events: Sender<Event>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    has_input: AtomicBool,
    frame: Mutex<Frame>,
}

impl Link {
    pub fn start(viewer: Viewer, window: EventLoopProxy<News>) -> Self {
        let ((events, inbox), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let link = Self { events, shared: shared.clone() };
        std::thread::spawn(move || {
            let work = std::panic::AssertUnwindSafe(|| serve(viewer, &inbox, &shared, &window));
            // If the window has gone there is nobody to tell.
            let _ = window.send_event(News::Ended { is_orderly: std::panic::catch_unwind(work).is_ok() });
        });
        link
    }

    pub fn send(&self, event: Event, is_urgent: bool) {
        self.shared.has_input.fetch_or(is_urgent, Relaxed);
        // If the viewer has ended, the window is about to hear of it.
        let _ = self.events.send(event);
    }

    pub fn frame(&self) -> MutexGuard<'_, Frame> {
        self.shared.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn serve(mut viewer: Viewer, inbox: &Receiver<Event>, shared: &Shared, window: &EventLoopProxy<News>) {
    // The first event is the window's size.
    let (started, mut wait, mut frame) = (Instant::now(), Duration::MAX, Frame::default());
    loop {
        let first = inbox.recv_timeout(wait).ok();
        shared.has_input.store(false, Relaxed);
        first.into_iter().chain(inbox.try_iter()).for_each(|event| viewer.handle(event));
        if viewer.next_request() == Some(Request::Quit) {
            return;
        }
        if viewer.update(|| started.elapsed(), || shared.has_input.load(Relaxed)) {
            let status = viewer.status();
            let mark = if status.has_unsaved_edits { " *" } else { "" };
            let device = status.adapter.map_or(String::new(), |name| format!(" on {name}"));
            frame.title = format!("{}{mark} - Rushlight{device}", status.name);
            frame.size = viewer.size();
            frame.pixels.clear();
            frame
                .pixels
                .extend(viewer.frame().as_chunks().0.iter().map(|&rgba| u32::from_be_bytes(rgba) >> 8));
            std::mem::swap(&mut frame, &mut shared.frame.lock().unwrap_or_else(PoisonError::into_inner));
            if window.send_event(News::Frame).is_err() {
                return;
            }
        }
        wait = viewer.next_update().map_or(Duration::MAX, |due| due.saturating_sub(started.elapsed()));
    }
}
