//! `rushlight info`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::status::SUCCESS;
use super::terminal;
use crate::budget::{Budget, Quota};
use crate::error::{Diagnostic, Result};
use crate::scene::{CameraInfo, Info, NodeInfo, Scene};
use crate::settings::{OptionValue, memory_size, timeout};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, a model, or demo:NAME
    input: PathBuf,
    /// Let the input use only files under this folder
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| timeout(&OptionValue::Text(text.into())))]
    timeout: Option<Duration>,
    /// Refuse an input that needs more, such as 500MiB [default: all that the process can get]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| memory_size(&OptionValue::Text(text.into())))]
    max_memory: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let quota = arguments.timeout.into_iter().fold(Quota::default(), Quota::timeout);
    let quota = arguments.max_memory.into_iter().fold(quota, Quota::max_memory).from_now();
    let scene = Scene::open_limited(&arguments.input, arguments.root.as_deref(), quota)?;
    let measured = Budget::new(quota).race(|_| Ok((scene.info(), scene)));
    let (info, scene) = measured.map_err(|error| error.about(arguments.input.display()))?;
    if arguments.json {
        terminal::output(format!("{:#}\n", as_json(&scene, &info)))?;
    } else {
        terminal::output(as_table(&scene, &info))?;
        terminal::report("warning", scene.warnings());
        terminal::report("hint", scene.hints());
    }
    Ok(SUCCESS)
}

fn as_json(scene: &Scene, info: &Info) -> serde_json::Value {
    let (width, height) = scene.size();
    let one_line = |warning: &Diagnostic| match (warning.file(), warning.line()) {
        (Some(file), Some(line)) => format!("{file}:{line}: {}", warning.message()),
        _ => warning.to_string(),
    };
    json!({
        "triangles": info.triangles,
        "points": info.points,
        "splats": info.splats,
        "primitives": info.primitives,
        "meshes": info.meshes,
        "lights": info.lights,
        "sprites": info.sprites,
        "occluders": info.occluders,
        "variants": scene.variants().collect::<Vec<_>>(),
        "clips": scene.clips().map(|(name, seconds)| json!({ "name": name, "seconds": seconds })).collect::<Vec<_>>(),
        "area": info.area,
        "bounds": info.bounds.map(|(min, max)| json!({ "min": min, "max": max })),
        "closed": info.is_closed,
        "volume": info.volume,
        "unit": info.unit,
        "nodes": info.nodes.iter().map(|node| json!({ "name": node.name, "parent": node.parent, "triangles": node.triangles })).collect::<Vec<_>>(),
        "values": info.values.iter().map(|(name, [min, max])| json!({ "name": name, "min": min, "max": max })).collect::<Vec<_>>(),
        "materials": info.materials,
        "cameras": info.cameras.iter().map(|camera| json!({ "name": camera.name, "eye": camera.eye, "target": camera.target, "fov": camera.fov })).collect::<Vec<_>>(),
        "width": width,
        "height": height,
        "warnings": scene.warnings().iter().map(one_line).collect::<Vec<_>>(),
    })
}

fn as_table(scene: &Scene, info: &Info) -> String {
    let (width, height) = scene.size();
    let corner = |corner: [f64; 3]| corner.map(|value| rounded(value, info.bounds)).join(", ");
    let picture = ("picture", format!("{width}x{height}"));
    let of_stage = [
        ("sprites", info.sprites.to_string()),
        ("occluders", info.occluders.to_string()),
        ("lights", info.lights.to_string()),
    ];
    let of_world = [
        ("triangles", info.triangles.to_string()),
        ("points", info.points.to_string()),
        ("meshes", info.meshes.to_string()),
        ("primitives", info.primitives.to_string()),
        ("lights", info.lights.to_string()),
        ("area", (info.area as f32).to_string()),
        (
            "bounds",
            info.bounds.map_or("none".into(), |(min, max)| format!("({}) to ({})", corner(min), corner(max))),
        ),
    ];
    let closed = match (info.is_closed, info.volume) {
        (true, None) => "yes, but its faces are not wound alike",
        (true, _) => "yes",
        (false, _) => "no",
    };
    let of_model = [
        (info.splats > 0).then(|| ("splats", info.splats.to_string())),
        (info.triangles > 0).then(|| ("closed", closed.into())),
        info.volume.map(|volume| ("volume", (volume as f32).to_string())),
        info.unit.map(|metres| ("unit", unit_name(metres))),
    ];
    let camera = |(number, camera): (usize, &CameraInfo)| {
        let name = camera.name.as_ref().map_or(String::new(), |name| format!(" {name:?},"));
        let lens = camera.fov.map_or("orthographic".into(), |fov| format!("{fov:.1} degrees high"));
        format!("{number}:{name} at ({}), {lens}", corner(camera.eye))
    };
    let lists = [
        ("camera", info.cameras.iter().enumerate().map(camera).collect()),
        ("clip", scene.clips().map(|(name, seconds)| format!("{name:?}, {seconds:.2} s")).collect()),
        ("variant", scene.variants().map(|name| format!("{name:?}")).collect()),
        (
            "value",
            info.values
                .iter()
                .map(|(name, [min, max])| format!("{name:?}, from {} to {}", *min as f32, *max as f32))
                .collect(),
        ),
        ("material", shortened(info.materials.iter().map(|name| format!("{name:?}")))),
        ("node", shortened(named_nodes(&info.nodes).into_iter())),
    ];
    let rows = if scene.stage().is_some() { &of_stage[..] } else { &of_world };
    let lists = lists
        .into_iter()
        .flat_map(|(name, values): (_, Vec<String>)| values.into_iter().map(move |value| (name, value)));
    let rows =
        [picture].into_iter().chain(rows.iter().cloned()).chain(of_model.into_iter().flatten()).chain(lists);
    rows.map(|(name, value)| format!("{name:<12}{value}\n")).collect()
}

fn shortened(rows: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    const MOST: usize = 40;
    let rest = (rows.len() > MOST).then(|| format!("and {} more, which --json lists", rows.len() - MOST));
    rows.take(MOST).chain(rest).collect()
}

/// In the order of the tree, and indented by it. One without a name is passed over, though not its children.
fn named_nodes(nodes: &[NodeInfo]) -> Vec<String> {
    const DEEPEST: usize = 20;
    let mut children = vec![Vec::new(); nodes.len() + 1];
    nodes
        .iter()
        .enumerate()
        .rev()
        .for_each(|(number, node)| children[node.parent.unwrap_or(nodes.len())].push(number));
    let (mut waiting, mut rows): (Vec<_>, _) =
        (children[nodes.len()].iter().map(|&top| (top, 0)).collect(), Vec::new());
    while let Some((number, depth)) = waiting.pop() {
        let NodeInfo { name, triangles, .. } = &nodes[number];
        let size = if *triangles > 0 { format!(", {triangles} triangles") } else { String::new() };
        rows.extend(name.as_ref().map(|name| format!("{}{name:?}{size}", "  ".repeat(DEEPEST.min(depth)))));
        waiting.extend(children[number].iter().map(|&child| (child, depth + usize::from(name.is_some()))));
    }
    rows
}

fn unit_name(metres: f64) -> String {
    let names = [
        (1e-6, "micron"),
        (1e-3, "millimetre"),
        (1e-2, "centimetre"),
        (0.0254, "inch"),
        (0.3048, "foot"),
        (1.0, "metre"),
    ];
    let known = names.into_iter().find(|(length, _)| (metres / length - 1.0).abs() < 1e-6);
    known.map_or_else(|| format!("{} metres", metres as f32), |(_, name)| name.into())
}

/// A coordinate to about a millionth of the scene's size, which is as well as it is known.
fn rounded(value: f64, bounds: Option<([f64; 3], [f64; 3])>) -> String {
    let size = bounds.map_or(0.0, |(min, max)| (0..3).map(|axis| max[axis] - min[axis]).fold(0.0, f64::max));
    let decimals = (6.0 - size.log10()).clamp(0.0, 15.0) as usize;
    format!("{value:.decimals$}").parse::<f64>().map_or(value, |rounded| rounded + 0.0).to_string()
}
