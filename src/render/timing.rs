//! Deciding the moment that a frame shows.

use std::borrow::Cow;

use crate::editing::check_range;
use crate::error::{Error, Result};
use crate::limits;
use crate::scene::{AnimationTime, ClipTime, Scene, Time, World};
use crate::settings::Settings;

pub fn animation_time(scene: &Scene, settings: &Settings) -> Result<AnimationTime> {
    let fps = settings.fps.or(scene.settings.fps).unwrap_or(Time::START.fps);
    check_range("frames a second", &[fps], limits::FPS)?;
    let time = Time { frame: settings.frame.unwrap_or(0), fps };
    Ok(AnimationTime { time, clip: clip_time(&scene.world, settings, time)? })
}

/// The scene as its file has it in this frame.
pub fn scene_now<'a>(scene: &'a Scene, settings: &Settings) -> Result<Cow<'a, Scene>> {
    if scene.timeline.is_none() {
        Ok(Cow::Borrowed(scene))
    } else {
        scene.at(animation_time(scene, settings)?.time)
    }
}

/// `None` if no clip plays.
fn clip_time(world: &World, settings: &Settings, time: Time) -> Result<Option<ClipTime>> {
    let playing = ClipTime { name: settings.clip.clone(), seconds: time.frame as f64 / time.fps };
    match (&settings.clip, world.clip_seconds(&playing)) {
        (Some(name), None) => Err(Error::unknown_name("clip", name, world.clips().map(|clip| &*clip.name))),
        (Some(_), _) => Ok(Some(playing)),
        (None, length) => {
            Ok(length.and(settings.frame).filter(|_| settings.turntable.is_none()).map(|_| playing))
        }
    }
}
