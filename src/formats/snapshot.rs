//! A 3D scene as it is now, in bytes. Python's pickles hold these, and like them they are not for a stranger's data.
//!
//! A snapshot is [`MAGIC`], a hash of the rest, and then a [`Snapshot`] in MessagePack. Later releases must read it, so a
//! new field needs a default, and a changed one a new version in the magic.

use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::math::{DVec3, Vec3, digest};
use crate::packing;
use crate::scene::{Environment, Fog, Panorama, Scene, SceneGraph, Starfield, Version, World};
use crate::settings::{Engine, Settings, Shading};
use crate::texture::Texture;

const MAGIC: &[u8] = b"rushlight snapshot 1\n";

#[derive(Serialize, Deserialize)]
struct Snapshot {
    name: String,
    files: Vec<String>,
    contents: Contents,
}

/// Declares [`Contents`], with a field for each of these settings.
macro_rules! contents_with_settings {
    ($($setting:ident: $type:ty,)*) => {
        /// All that decides a scene's pictures. The order of the fields is part of its hash.
        #[derive(Serialize, Deserialize)]
        struct Contents {
            graph: SceneGraph,
            model_up: Option<DVec3>,
            /// The panorama, and whether the camera sees it.
            environment: Option<(Option<Arc<Panorama>>, bool)>,
            skybox: Option<Arc<Texture>>,
            background: Vec3,
            ambient: Vec3,
            max_depth: u32,
            has_added_lights: bool,
            starfield: Option<Starfield>,
            $(#[serde(default)] $setting: Option<$type>,)*
            #[serde(default)]
            fog: Option<Fog>,
        }

        impl Contents {
            fn of(Scene { world, starfield, settings, .. }: &Scene) -> Self {
                let World { model_up, background, ambient, max_depth, has_added_lights, fog, .. } = *world;
                Self {
                    graph: world.graph.renewed(),
                    model_up,
                    environment: world.environment.clone().map(|own| (own.panorama, own.is_visible)),
                    skybox: world.skybox.clone(),
                    background,
                    ambient,
                    max_depth,
                    has_added_lights,
                    starfield: *starfield,
                    $($setting: settings.$setting,)*
                    fog,
                }
            }

            fn settings(&self) -> Settings {
                Settings { $($setting: self.$setting,)* ..Settings::default() }
            }
        }
    };
}

// The settings that a file can ask for.
contents_with_settings! {
    size: (u32, u32),
    samples: u32,
    engine: Engine,
    shading: Shading,
    shadows: bool,
    cull: bool,
    fps: f64,
    clamp: f64,
    regularise: bool,
    denoise: bool,
}

impl Contents {
    fn into_scene(self, name: String) -> Scene {
        let (mut world, settings) = (World::default(), self.settings());
        (world.graph, world.model_up, world.skybox) = (self.graph.renewed(), self.model_up, self.skybox);
        world.environment =
            self.environment.map(|(panorama, is_visible)| Environment { panorama, is_visible });
        (world.background, world.ambient, world.max_depth) = (self.background, self.ambient, self.max_depth);
        (world.has_added_lights, world.edition) = (self.has_added_lights, Some(Version::next()));
        world.fog = self.fog;
        Scene { starfield: self.starfield, ..Scene::of_world(name, world, settings) }
    }
}

/// The bytes of a 3D scene. Its nodes keep their order.
pub fn pack_scene(scene: &Scene) -> Vec<u8> {
    let files = scene.files.iter().map(|path| path.to_string_lossy().into()).collect();
    seal(&Snapshot { name: scene.name.clone(), files, contents: Contents::of(scene) })
}

/// The scene that [`pack_scene`] was given.
pub fn unpack_scene(bytes: &[u8]) -> Result<Scene> {
    let Snapshot { name, files, contents } = unseal(bytes)?;
    Ok(Scene { files: files.into_iter().map(PathBuf::from).collect(), ..contents.into_scene(name) })
}

pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let body = packing::pack(value);
    [MAGIC, &digest(&body).to_le_bytes(), &body].concat()
}

pub fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let parts = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let body = parts.filter(|(hash, body)| **hash == digest(body).to_le_bytes());
    body.ok_or_else(|| "it is damaged, or from a later release".into())
        .and_then(|(_, body)| packing::unpack(body))
        .map_err(|cause| {
            Error::new(ErrorKind::Content, Diagnostic::new(format!("cannot unpack the snapshot: {cause}")))
        })
}

impl Scene {
    /// A hash of what it holds, which is the same on every machine.
    pub(crate) fn current_digest(&self) -> u64 {
        let of_edition =
            |edition| self.edited_digest.get(edition, || digest(&packing::pack(&Contents::of(self))));
        self.world.edition.map_or(self.digest, of_edition)
    }
}
