//! Writing a tile map's cells and tiles as a Tiled map in JSON.

use serde_json::{Value, json};

use crate::error::Result;
use crate::formats::art_folder::ArtFolder;
use crate::limits::STAGE_MAGNITUDE;
use crate::picture::colour::hex;
use crate::scene::stage::{Occluder, Shape, Tile, TileMap};

/// Gives the file's path. Each tile is a part of a picture of its own, and the cells keep their numbers.
pub fn write(map: &TileMap, art: &mut ArtFolder) -> Result<String> {
    let (tiles, mut tilesets) = (Vec::from_iter(&map.tileset().tiles), Vec::new());
    // In Tiled only a whole set has an offset.
    for run in tiles.chunk_by(|(_, tile), (_, next)| tile.offset == next.offset) {
        let (&first, Tile { offset: [x, y], rect: [.., width, height], .. }) = run[0];
        let own = run
            .iter()
            .map(|&(&number, tile)| of_tile(number, tile, first, art))
            .collect::<Result<Vec<_>>>()?;
        tilesets.push(json!({
            "firstgid": first, "name": format!("from {first}"), "columns": 0, "tilecount": own.len(),
            "tilewidth": width, "tileheight": height, "tileoffset": {"x": x, "y": y}, "tiles": own,
        }));
    }
    let ([columns, rows], [width, height]) = (map.shape(), map.cell_size());
    let layer = json!({"type": "tilelayer", "id": 1, "name": "tiles", "visible": true, "opacity": 1, "width": columns, "height": rows, "data": map.cells()});
    let file = json!({
        "type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": "right-down",
        "width": columns, "height": rows, "tilewidth": width, "tileheight": height, "tilesets": tilesets, "layers": [layer],
    });
    art.add("tmj", file.to_string().as_bytes())
}

fn of_tile(number: u32, tile: &Tile, first: u32, art: &mut ArtFolder) -> Result<Value> {
    // The map lies one folder below the scene.
    let mut path_of = |image| art.picture(image).map(|path| format!("../{path}"));
    let normal_map = tile.normal_map.as_ref().map_or(Ok("none".into()), &mut path_of)?;
    let frame = |&(shown, seconds): &(u32, f64)| json!({"tileid": i64::from(shown) - i64::from(first), "duration": seconds * 1000.0});
    let [x, y, width, height] = tile.rect;
    Ok(json!({
        "id": number - first, "image": path_of(&tile.image)?, "x": x, "y": y, "width": width, "height": height,
        "properties": [property("normal_map", "file", normal_map)],
        "animation": Value::from_iter(tile.frames.iter().map(frame)),
        "objectgroup": {"type": "objectgroup", "objects": Value::from_iter(tile.occluders.iter().map(of_occluder))},
    }))
}

fn of_occluder(Occluder { shape, position: [x, y], height, tint, .. }: &Occluder) -> Value {
    let listed = |points: &[[f64; 2]]| Value::from_iter(points.iter().map(|[x, y]| json!({"x": x, "y": y})));
    let mut object = match shape {
        Shape::Circle(radius) => {
            json!({"ellipse": true, "x": x - radius, "y": y - radius, "width": 2.0 * radius, "height": 2.0 * radius})
        }
        Shape::Polygon(corners) => json!({"polygon": listed(corners), "x": x, "y": y}),
        Shape::Line(points) => json!({"polyline": listed(points), "x": x, "y": y}),
    };
    let height = (*height <= STAGE_MAGNITUDE).then(|| property("height", "float", *height));
    object["properties"] =
        height.into_iter().chain([property("tint", "color", format!("#{}", hex(*tint)))]).collect();
    object
}

fn property(name: &str, kind: &str, value: impl Into<Value>) -> Value {
    json!({"name": name, "type": kind, "value": value.into()})
}
