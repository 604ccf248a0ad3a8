//! The viewer's state, for the page's switches and figures.

use rushlight::Pass;
use rushlight::viewer::Viewer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone, inspectable)]
pub struct Status {
    pub name: String,
    /// `world`, `diagram`, `lit` or `stars`.
    pub kind: String,
    pub engine: Option<String>,
    /// The ids of the switches that are on.
    pub switches: Vec<String>,
    /// Keys and what they do, in turn.
    pub bindings: Vec<String>,
    pub selection: Option<String>,
    /// The first and the last of the selection's block, or none.
    pub lines: Vec<u32>,
    pub exported: Option<f64>,
    pub finished: bool,
    pub unsaved: bool,
    pub milliseconds: f64,
    pub samples: u32,
    pub triangles: f64,
    pub width: u32,
    pub height: u32,
}

impl Status {
    pub fn of(viewer: &Viewer) -> Self {
        let (status, (width, height)) = (viewer.status(), viewer.size());
        let kind = match (viewer.scene().stage(), status.engine) {
            (Some(_), _) => {
                if status.shows_rays {
                    "diagram"
                } else {
                    "lit"
                }
            }
            (None, engine) => engine.map_or("stars", |_| "world"),
        };
        let switches = [
            ("cull", status.cull),
            ("depth", status.pass == Pass::Depth),
            ("denoise", status.is_denoised),
            ("diagram", status.shows_rays),
            ("lights", status.shows_lights),
            ("paused", status.is_paused),
        ];
        Self {
            name: status.name,
            kind: kind.into(),
            engine: status.engine.map(|engine| engine.to_string()),
            switches: switches.into_iter().filter(|(_, is_on)| *is_on).map(|(id, _)| id.into()).collect(),
            bindings: viewer.bindings().flat_map(|(keys, effect)| [keys.into(), effect.into()]).collect(),
            selection: status.selection,
            lines: status
                .selected_lines
                .iter()
                .flat_map(|lines| [*lines.start() as u32, *lines.end() as u32])
                .collect(),
            exported: status.export_progress,
            finished: status.is_finished,
            unsaved: status.has_unsaved_edits,
            milliseconds: status.frame_time.as_secs_f64() * 1e3,
            samples: status.samples,
            triangles: status.triangles as f64,
            width,
            height,
        }
    }
}
