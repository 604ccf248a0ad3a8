//! Advice for a first scene, on defaults that come from RT and surprise everyone else.

use super::document::{Block, Document, Entry};
use super::vocabulary::Kind;
use crate::error::Diagnostic;
use crate::formats::text::Word;
use crate::math::{Bounds, DVec3};
use crate::scene::{AnimationTime, Pose, SceneCamera, World};
use crate::settings::{Engine, Settings};

pub fn all(document: &Document<'_>, world: &World, settings: &Settings) -> Vec<Diagnostic> {
    let lacks_depth = document.globals.entry("MAXDEPTH").is_none() && settings.engine != Some(Engine::Path);
    let is_glass =
        |block: &Block<'_>| lacks_depth && block.kind == Kind::Material && block.share("REFRACT") > Some(0.0);
    let is_glaring = |block: &Block<'_>| {
        let is_bright = || block.colour("COLOUR").is_none_or(|colour| colour.max_element() > 0.5);
        block.kind == Kind::Light && block.entry("INTENSITY").or(block.entry("HALF")).is_none() && is_bright()
    };
    let camera = document
        .last(Kind::Camera)
        .filter(|block| block.entry("DIR").is_some() && looks_past_everything(world));
    let hints = [
        (
            first(&document.blocks, &is_glass),
            "REFRACT",
            "glass is opaque under the default MAXDEPTH of 1; add MAXDEPTH 8 to see through it",
        ),
        (
            first(&document.blocks, &is_glaring),
            "INTENSITY",
            "the default INTENSITY of 1 burns colours out; try INTENSITY 0.3",
        ),
        (camera, "DIR", "the camera sees nothing; its DIR is the point to look at, and not a direction"),
    ];
    let hint = |(block, key, message): (Option<&Block<'_>>, _, &str)| {
        Some(block?.log.point_at(block?.place_of(key).span(), message.into()))
    };
    let late_key =
        first(&document.blocks, &|block| late_key_of(block).is_some()).and_then(late_key_of).map(|entry| {
            let message = "this key goes to the last member; a group's own keys come before its first member";
            entry.log.point_at(entry.key.span(), message.into())
        });
    hints.into_iter().filter_map(hint).chain(late_key).collect()
}

/// A key of a group's last member that is indented as the members are, and not as that member's first key.
fn late_key_of<'a>(group: &Block<'a>) -> Option<Entry<'a>> {
    let member = group.members.last()?;
    let indent = |word: Word<'_>| {
        member.log.text.bytes[..word.start]
            .iter()
            .rev()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count()
    };
    let [first, later @ ..] = &member.entries[..] else { return None };
    let is_late = |entry: &&Entry<'_>| {
        indent(entry.key) <= indent(member.keyword) && Kind::Group.keys().contains(&entry.name)
    };
    later.iter().find(is_late).copied().filter(|_| indent(first.key) > indent(member.keyword))
}

fn first<'d, 'a>(blocks: &'d [Block<'a>], is_wanted: &dyn Fn(&Block<'a>) -> bool) -> Option<&'d Block<'a>> {
    blocks
        .iter()
        .find_map(|block| if is_wanted(block) { Some(block) } else { first(&block.members, is_wanted) })
}

/// Whether no shape that has an end is in view, though one would be if DIR were a direction.
fn looks_past_everything(world @ World { graph, .. }: &World) -> bool {
    let Some(camera @ SceneCamera { eye, target, .. }) = world.camera() else { return false };
    let (pose, half_angle) = (Pose::new(graph, &AnimationTime::REST), libm::atan(camera.half_height() * 1.5));
    let sees_any = |forward: DVec3| {
        let is_seen = |bounds: Bounds| {
            let (way, radius) = (bounds.centre() - eye, bounds.size().max_element() / 2.0);
            way.length() <= radius
                || way.angle_between(forward) < half_angle + libm::asin(radius / way.length())
        };
        pose.shapes(graph).filter_map(|(_, shape)| shape.geometry.bounds(&shape.transform)).any(is_seen)
    };
    target != DVec3::ZERO && !sees_any(target - eye) && sees_any(target)
}
