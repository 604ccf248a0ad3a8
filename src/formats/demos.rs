//! The demos: ordinary scene files and their art, embedded in the program.

use std::path::Path;

use super::nearest;
use crate::embedded::Embedded;
use crate::error::{Error, Result};
use crate::scene::Scene;

/// A scene that comes with Rushlight. [`Scene::open`] opens it as `demo:NAME`.
///
/// ```
/// for demo in rushlight::Demo::all() {
///     let (main, _) = demo.files().next().unwrap();
///     assert!(rushlight::Scene::from_files(main, demo.files())?.warnings().is_empty());
/// }
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Demo {
    name: &'static str,
    /// The name and the text of the scene's file.
    main: (&'static str, &'static str),
    art: &'static [Embedded],
}

macro_rules! demo {
    ($name:literal $(, $art:literal)*) => {
        Demo {
            name: $name,
            main: (concat!($name, ".rt"), include_str!(concat!("../../demos/", $name, ".rt"))),
            art: &[$(Embedded::new($art, include_bytes!(concat!("../../demos/", $art)))),*],
        }
    };
}

static DEMOS: &[Demo] = &[
    demo!("gallery", "art/knot.obj"),
    demo!("chess", "art/pawn.obj", "art/bishop.obj", "art/rook.obj", "art/queen.obj", "art/squares.obj"),
    demo!("cornell", "art/square-z.obj"),
    demo!("still-life", "art/knot.obj", "art/square-z.obj"),
    demo!("colonnade", "art/column.obj", "art/gem.obj"),
    demo!("courtyard"),
    demo!("starfield"),
    demo!("stars"),
    demo!("cube", "art/square-x.obj", "art/square-y.obj", "art/square-z.obj"),
    demo!("rays"),
    demo!(
        "lanterns",
        "art/barrel-normal.png",
        "art/barrel.png",
        "art/bush-normal.png",
        "art/bush.png",
        "art/cobbles-normal.png",
        "art/cobbles.png",
        "art/crate-normal.png",
        "art/crate.png",
        "art/halo.png",
        "art/lantern.png",
        "art/leaves-normal.png",
        "art/leaves.png",
        "art/pillar-normal.png",
        "art/pillar.png",
        "art/roof.png",
        "art/water.png",
        "art/well-normal.png",
        "art/well.png"
    ),
    demo!(
        "dungeon",
        "art/crystals.png",
        "art/dungeon-normal.png",
        "art/dungeon.png",
        "art/dungeon.tmx",
        "art/flame.png",
        "art/grating.png",
        "art/hero-normal.png",
        "art/hero.png"
    ),
];

/// For each demo, the names of the files that it refers to.
pub fn demo_art() -> impl Iterator<Item = Vec<&'static str>> {
    DEMOS.iter().map(|demo| demo.art.iter().map(|file| file.name).collect())
}

impl Demo {
    /// Every demo.
    pub fn all() -> impl Iterator<Item = Self> {
        DEMOS.iter().copied()
    }

    /// What follows `demo:`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in one line.
    pub fn description(&self) -> &'static str {
        self.main.1.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }

    /// The relative paths and contents of its scene file and then of the files that it refers to.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &'static [u8])> + use<> {
        let art = self.art.iter().filter_map(|file| Some((file.name, file.content()?)));
        [(self.main.0, self.main.1.as_bytes())].into_iter().chain(art)
    }

    /// The demo that `demo:NAME` stands for, if the path has that form.
    pub(crate) fn at(path: &Path) -> Option<Result<Self>> {
        path.to_str()?.strip_prefix("demo:").map(Self::named)
    }

    /// The content of a file that some demo uses, by the name that it has there.
    pub(super) fn art(name: &[u8]) -> Option<&'static [u8]> {
        DEMOS.iter().flat_map(|demo| demo.art).find(|file| file.name.as_bytes() == name)?.content()
    }

    fn named(name: &str) -> Result<Self> {
        Self::all().find(|demo| demo.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = Self::all().map(|demo| demo.name).collect();
            Error::settings(match nearest(name, &names) {
                Some(near) => format!("there is no demo `{name}`; did you mean demo:{near}?"),
                None => format!("there is no demo `{name}`; the demos are {}", names.join(", ")),
            })
        })
    }

    pub(super) fn scene(&self) -> Result<Scene> {
        Ok(Scene { files: Vec::new(), ..Scene::from_files(self.main.0, self.files())? })
    }
}
