//! Compositing the frame: the picture, the selection outline, the help and the messages.

use super::interaction::Mode;
use super::message::error_lines;
use super::panel::{AMBER, Anchor, GREY, Line, Screen, WHITE};
use super::state::Viewer;

/// The colour of the letterbox bars around a stage.
const BORDER: [u8; 4] = [10, 11, 14, 255];

type Bindings = &'static [(&'static str, &'static str)];

const EVERYWHERE: Bindings = &[
    ("Ctrl-Z, Ctrl-Y", "undo, redo"),
    ("Ctrl-S, E", "save the scene, export the picture"),
    ("Space", "pause"),
    ("H, Esc", "close this help, quit"),
];

fn bindings_of(mode: Mode) -> Bindings {
    match mode {
        Mode::World => &[
            ("Drag, right-drag", "orbit, pan"),
            ("Wheel, F", "zoom, frame everything"),
            ("Middle button", "look; fly with W A S D, Space, Ctrl"),
            ("1, 2, 3", "raster, whitted, path"),
            ("C, Z", "back-face culling, depth view"),
            ("Click, Shift, A", "select, add, all or none"),
            ("G, then X Y Z", "move; with Shift, all but that axis"),
        ],
        Mode::Diagram => &[
            ("Drag", "move the light or an occluder"),
            ("+, -", "more and fewer rays"),
            ("V", "draw it lit"),
        ],
        Mode::Lit => &[
            ("Pointer, L", "carry the light, leave a copy"),
            ("Up, Down", "its height"),
            ("Left, Right", "its radius"),
            ("R", "a random colour"),
            ("Q W, A S, Z X", "constant, linear, quadratic falloff"),
            ("V", "ray diagram"),
        ],
        Mode::Stars => &[("Up, Down", "speed"), ("+, -", "more and fewer stars")],
    }
}

impl Viewer {
    pub(super) fn compose(&mut self) {
        let ((left, top), (width, height)) = self.picture_area();
        let (stride, help, notes) = (self.size.0 as usize, self.help(), self.notes());
        self.frame.resize(stride * self.size.1 as usize * 4, 0);
        let pixels = self.frame.as_chunks_mut().0;
        if (width, height) != self.size {
            pixels.fill(BORDER);
        }
        for (line, drawn) in pixels
            .chunks_mut(stride)
            .skip(top as usize)
            .zip(self.progressive.rgba.as_chunks().0.chunks_exact(width as usize))
        {
            line[left as usize..][..drawn.len()].copy_from_slice(drawn);
        }
        self.outline.draw(pixels, stride);
        let mut screen = Screen { pixels, width: stride, scale: self.scale };
        screen.panel(&help, Anchor::TopLeft);
        screen.panel(&notes, Anchor::BottomLeft);
    }

    fn help(&self) -> Vec<Line> {
        if !self.shows_help {
            return Vec::new();
        }
        let status = self.status();
        let mut stats =
            format!("{:.1} ms a frame, {} per pixel", status.frame_time.as_secs_f64() * 1e3, status.samples);
        stats.extend(status.engine.map(|engine| format!(", {engine}, {} triangles", status.triangles)));
        stats += if status.adapter.is_some() { ", GPU" } else { ", CPU" };
        let keys =
            bindings_of(self.mode()).iter().chain(self.demo.map(|_| &("Tab", "next demo"))).chain(EVERYWHERE);
        let keys =
            keys.map(|(keys, effect)| vec![(format!("{keys:<18}"), AMBER), (effect.to_string(), WHITE)]);
        [vec![(status.name, WHITE)], vec![(stats, GREY)], Vec::new()].into_iter().chain(keys).collect()
    }

    fn notes(&self) -> Vec<Line> {
        let grab = self.controls.grab.as_ref().map(|grab| {
            let constraint = grab.constraint.map_or("freely".into(), |(axis, is_across)| {
                format!("{} {}", if is_across { "across" } else { "along" }, ["X", "Y", "Z"][axis])
            });
            format!("Moving {constraint}. X, Y or Z picks an axis; click confirms, Esc cancels")
        });
        let states = [grab, self.export.as_ref().map(|_| "Exporting...".into())];
        let load_error = self.document.load_error.iter().flat_map(error_lines);
        let message = self.message.iter().flat_map(|message| message.lines.clone());
        load_error
            .chain(states.into_iter().flatten().map(|state| vec![(state, AMBER)]))
            .chain(message)
            .collect()
    }
}
