//! The viewer's thread. The window's own stays free to take events, so that they can cut a refinement short.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;

use crate::cli::status::{INTERRUPTED, SUCCESS};
use crate::viewer::{Event, Request, Viewer};

/// What the viewer's thread tells the window's.
pub enum News {
    Frame,
    Copy(String),
    /// It has ended with this exit status, or by a panic.
    Ended(Option<u8>),
}

/// What the viewer's thread is told.
enum Message {
    Event(Event),
    /// Ctrl-C was pressed in the terminal.
    Interrupted,
    /// The latest frame is on the screen.
    Shown,
}

/// A window that has not shown a frame after this long is hidden, and gets no more until it has.
const HIDDEN_AFTER: Duration = Duration::from_millis(250);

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
    messages: Sender<Message>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    has_input: AtomicBool,
    frame: Mutex<Frame>,
}

impl Link {
    pub fn start(viewer: Viewer, window: EventLoopProxy<News>) -> Self {
        let ((messages, inbox), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let link = Self { messages, shared: shared.clone() };
        std::thread::spawn(move || {
            let work = std::panic::AssertUnwindSafe(|| serve(viewer, &inbox, &shared, &window));
            // If the window has gone there is nobody to tell.
            let _ = window.send_event(News::Ended(std::panic::catch_unwind(work).ok()));
        });
        link
    }

    pub fn send(&self, event: Event, is_urgent: bool) {
        self.tell(Message::Event(event), is_urgent);
    }

    pub fn interrupt(&self) {
        self.tell(Message::Interrupted, true);
    }

    pub fn note_shown(&self) {
        self.tell(Message::Shown, false);
    }

    fn tell(&self, message: Message, is_urgent: bool) {
        self.shared.has_input.fetch_or(is_urgent, Relaxed);
        // If the viewer has ended, the window is about to hear of it.
        let _ = self.messages.send(message);
    }

    pub fn frame(&self) -> MutexGuard<'_, Frame> {
        self.shared.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the exit status.
fn serve(
    mut viewer: Viewer,
    inbox: &Receiver<Message>,
    shared: &Shared,
    window: &EventLoopProxy<News>,
) -> u8 {
    // The first event is the window's size.
    let (started, mut wait, mut frame) = (Instant::now(), Duration::MAX, Frame::default());
    let mut unshown_since: Option<Instant> = None;
    loop {
        let first = inbox.recv_timeout(wait).ok();
        shared.has_input.store(false, Relaxed);
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Event(event) => viewer.handle(event),
                Message::Interrupted => viewer.handle(Event::Closed),
                Message::Shown => unshown_since = None,
            }
            match viewer.next_request() {
                Some(Request::Quit) => {
                    return if matches!(message, Message::Interrupted) { INTERRUPTED } else { SUCCESS };
                }
                Some(Request::Copy(text)) => drop(window.send_event(News::Copy(text))),
                _ => {}
            }
        }
        if unshown_since.is_some_and(|since| since.elapsed() > HIDDEN_AFTER)
            && viewer.status().export_progress.is_none()
        {
            wait = Duration::MAX;
            continue;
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
            unshown_since.get_or_insert_with(Instant::now);
            if window.send_event(News::Frame).is_err() {
                return SUCCESS;
            }
        }
        wait = viewer.next_update().map_or(Duration::MAX, |due| due.saturating_sub(started.elapsed()));
    }
}
