//! Compositing the frame: the picture, the marks of the selection and the lights, the help and the messages.

use super::grab::{Grab, Motion};
use super::message::error_lines;
use super::panel::{AMBER, Anchor, GREY, Line, ORANGE, PANEL, Screen, WHITE};
use super::state::Viewer;
use super::status::Status;

/// The colour of the letterbox bars around a stage.
const BORDER: [u8; 4] = [10, 11, 14, 255];

impl Viewer {
    pub(super) fn compose(&mut self) {
        let ((left, top), (width, height)) = self.picture_area();
        let (stride, mut frame, status) =
            (self.size.0 as usize, std::mem::take(&mut self.frame), self.status());
        frame.resize(stride * self.size.1 as usize * 4, 0);
        let pixels = frame.as_chunks_mut().0;
        if (width, height) != self.size {
            pixels.fill(BORDER);
        }
        for (line, drawn) in pixels
            .chunks_mut(stride)
            .skip(top as usize)
            .zip(self.progressive.picture().as_chunks().0.chunks_exact(width as usize))
        {
            line[left as usize..][..drawn.len()].copy_from_slice(drawn);
        }
        self.outline.draw(pixels, stride);
        let mut screen = Screen { pixels, width: stride, scale: self.scale };
        if self.shows_marks() {
            self.draw_marks(&mut screen);
        }
        if self.shows_frame_time {
            screen.panel(
                &[vec![(format!("{:5.1} ms", status.frame_time.as_secs_f64() * 1e3), WHITE)]],
                Anchor::TopRight,
            );
        }
        screen.panel(&self.help(&status), Anchor::TopLeft);
        screen.panel(&self.notes(&status), Anchor::BottomLeft);
        self.frame = frame;
    }

    fn draw_marks(&self, screen: &mut Screen<'_>) {
        self.selected_edges().into_iter().flatten().for_each(|edge| screen.stroke(edge, 1.0, ORANGE));
        for mark in self.light_marks() {
            let is_selected = mark.origin.is_some_and(|origin| self.controls.selection.0.contains(&origin));
            let (dot, rim) = ([mark.pixel; 2], if is_selected { ORANGE } else { WHITE });
            let ray = mark.direction.map_or(dot, |way| [mark.pixel, mark.pixel + way * 26.0 * self.scale]);
            let colour = (mark.colour / mark.colour.max_element().max(1e-6) * 255.0)
                .to_array()
                .map(|value| value as u8);
            for (ends, radius, colour) in [
                (ray, 2.0, PANEL),
                (dot, 10.0, PANEL),
                (ray, 1.0, rim),
                (dot, 9.0, rim),
                (dot, 7.0, PANEL),
                (dot, 5.0, colour),
            ] {
                screen.stroke(ends, radius, colour);
            }
        }
    }

    fn help(&self, status: &Status) -> Vec<Line> {
        if !self.shows_help {
            return Vec::new();
        }
        let mut stats =
            format!("{:.1} ms a frame, {} per pixel", status.frame_time.as_secs_f64() * 1e3, status.samples);
        stats.extend(status.engine.map(|engine| format!(", {engine}, {} triangles", status.triangles)));
        stats += if status.adapter.is_some() { ", GPU" } else { ", CPU" };
        let keys = self
            .bindings()
            .chain(self.demo.map(|_| ("Tab", "next demo")))
            .chain([("H, Esc", "close this help, quit")]);
        let keys =
            keys.map(|(keys, effect)| vec![(format!("{keys:<19}"), AMBER), (effect.to_string(), WHITE)]);
        [vec![(status.name.clone(), WHITE)], vec![(stats, GREY)], Vec::new()]
            .into_iter()
            .chain(keys)
            .collect()
    }

    fn notes(&self, status: &Status) -> Vec<Line> {
        let export =
            status.export_progress.map(|share| format!("Exporting: {:.0}%", (share * 100.0).floor()));
        let states = [status.selection.clone(), self.controls.grab.as_ref().map(instructions), export];
        let load_error = self.document.load_error.iter().flat_map(error_lines);
        let message = self.message.iter().flat_map(|message| message.lines.clone());
        load_error
            .chain(states.into_iter().flatten().map(|state| vec![(state, AMBER)]))
            .chain(message)
            .collect()
    }
}

fn instructions(&Grab { motion, start, constraint }: &Grab) -> String {
    let axis = constraint.map_or(String::new(), |(axis, is_across)| {
        let word =
            if motion == Motion::Rotate { "about" } else { ["along", "across"][usize::from(is_across)] };
        format!(" {word} {}", ["X", "Y", "Z"][axis])
    });
    let (verb, way) = (motion.verb(), if motion == Motion::Move { "" } else { " sideways" });
    match start {
        Some(_) => format!("Go{way} to {verb} it{axis}, and click. X, Y or Z picks an axis; Esc cancels"),
        None => format!("Drag{way} to {verb} it{axis}"),
    }
}
