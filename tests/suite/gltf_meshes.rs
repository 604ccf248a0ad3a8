//! glTF's primitive modes, attributes and accessors.

use rushlight::Pass;
use serde_json::{Value, json};

use crate::support::draw;
use crate::support::gltf::*;

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().unwrap().remove(key);
}

#[test]
fn lists_strips_and_fans_face_the_front_with_any_type_of_index() {
    for (mode, order) in [(4, &[0_u8, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        let mut gltf = Gltf::quartered();
        gltf.primitive()["mode"] = mode.into();
        for indices in [
            gltf.accessor(order, UNSIGNED_BYTE, "SCALAR"),
            gltf.accessor(&Vec::from_iter(order.iter().map(|&at| u16::from(at))), UNSIGNED_SHORT, "SCALAR"),
            gltf.accessor(&Vec::from_iter(order.iter().map(|&at| u32::from(at))), UNSIGNED_INT, "SCALAR"),
        ] {
            gltf.primitive()["indices"] = indices.into();
            assert_eq!(gltf.scene().info().triangles, 2);
            assert_quarters(&gltf.scene(), QUARTERS);
        }
        let corners = gltf.floats(&Vec::from_iter(order.iter().map(|&at| CORNERS[usize::from(at)])));
        *gltf.primitive() = json!({"mode": mode, "attributes": {"POSITION": corners}});
        assert_quarters(&gltf.scene(), [WHITE; 4]);
    }
}

#[test]
fn points_and_lines_are_drawn_where_their_mode_says() {
    // A corner; the middles of the bottom, right, top and left sides; and the centre.
    let places = [(1.0, 1.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, 0.0)];
    for (mode, expected) in
        [(0, [1, 0, 0, 0, 0, 0]), (1, [1, 1, 0, 1, 0, 0]), (2, [1, 1, 1, 1, 1, 0]), (3, [1, 1, 1, 1, 0, 0])]
    {
        let mut gltf = Gltf::square(unlit([0.0, 1.0, 0.0, 1.0]));
        *gltf.primitive() = json!({"mode": mode, "attributes": {"POSITION": 0}, "material": 0});
        let scene = gltf.scene();
        assert_eq!((scene.info().triangles, scene.info().points), (0, if mode == 0 { 4 } else { 0 }));
        assert_bounds(&scene, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
        for engine in ENGINES {
            let picture = draw(&scene, &front(engine));
            let green = |(x, y): (f64, f64)| {
                let nearby = [0.0, -0.05].map(|step| linear_at(&picture, x + step, y + step));
                u8::from(nearby.iter().any(|light| light[1] > 0.3 && light[0] < 0.01))
            };
            assert_eq!(places.map(green), expected, "mode {mode} in {engine:?}");
        }
    }
}

#[test]
fn each_primitive_has_its_own_material() {
    let mut gltf = Gltf::square(unlit([1.0, 0.0, 0.0, 1.0]));
    gltf.add("materials", unlit([0.0, 0.0, 1.0, 1.0]));
    gltf.json["accessors"][3]["count"] = 3.into();
    let upper = json!({"bufferView": 3, "byteOffset": 6, "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": 3});
    let upper =
        json!({"attributes": {"POSITION": 0}, "indices": gltf.add("accessors", upper), "material": 1});
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(upper);
    assert_albedo(&gltf.scene(), &[(0.5, -0.5, RED), (-0.5, 0.5, BLUE)]);
}

#[test]
fn a_mesh_without_normals_is_flat_even_across_a_gentle_fold() {
    let mut gltf = Gltf::square(json!({}));
    let folded = gltf.floats(&[CORNERS[0], CORNERS[1], CORNERS[2], [-1.0, 1.0, 0.4]]);
    gltf.primitive()["attributes"] = json!({"POSITION": folded});
    assert_pass(&gltf.scene(), Pass::Normal, [0.1, -0.1], &[0.0, 0.0, 1.0]);
    assert_pass(&gltf.scene(), Pass::Normal, [-0.1, 0.1], &[0.192, -0.192, 0.962]);
}

#[test]
fn vertex_colours_are_linear_and_multiply_the_base_colour() {
    let mut gltf = Gltf::square(unlit([0.5, 1.0, 1.0, 1.0]));
    let ramp = [0, 1, 1, 0];
    for colours in [
        gltf.floats(&ramp.map(|green| [0.2, green as f32, 1.0])),
        gltf.floats(&ramp.map(|green| [0.2, green as f32, 1.0, 0.0])),
        gltf.normalized(&ramp.map(|green| [51, green as u8 * 255, 255, 0]), UNSIGNED_BYTE, "VEC3"),
        gltf.normalized(
            &ramp.map(|green| [13107, green as u16 * 65535, 65535, 65535]),
            UNSIGNED_SHORT,
            "VEC4",
        ),
    ] {
        gltf.set_attribute("COLOR_0", colours);
        assert_light(&gltf.scene(), [-0.5, 0.2], [0.1, 0.25, 1.0]);
        assert_albedo(&gltf.scene(), &[(0.0, 0.2, [89, 188, 255, 255])]);
    }
}

#[test]
fn attributes_may_be_interleaved() {
    let mut gltf = Gltf::quartered();
    let vertices: Vec<f32> =
        (0..4).flat_map(|at| [&UPRIGHT[at][..], &[9.0], &CORNERS[at]].concat()).collect();
    let view = gltf.view(bytemuck::cast_slice(&vertices));
    gltf.json["bufferViews"][view]["byteStride"] = 24.into();
    for (accessor, offset) in [(2, 0), (0, 12)] {
        gltf.json["accessors"][accessor]["bufferView"] = view.into();
        gltf.json["accessors"][accessor]["byteOffset"] = offset.into();
    }
    assert_bounds(&gltf.scene(), [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    assert_quarters(&gltf.scene(), QUARTERS);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros() {
    let mut gltf = Gltf::square(json!({}));
    let indices = gltf.view(&[9, 9, 1, 2]);
    let values = gltf.view(bytemuck::cast_slice(&[9.0_f32, 1.5, -1.0, 0.0, 1.5, 1.5, 0.0]));
    gltf.json["accessors"][0]["max"] = json!([1.5, 1.5, 0]);
    gltf.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": {"bufferView": indices, "byteOffset": 2, "componentType": UNSIGNED_BYTE},
        "values": {"bufferView": values, "byteOffset": 4},
    });
    assert_bounds(&gltf.scene(), [-1.0, -1.0, 0.0], [1.5, 1.5, 0.0]);
    remove(&mut gltf.json["accessors"][0], "bufferView");
    gltf.json["accessors"][0]["min"] = json!([0, -1, 0]);
    assert_bounds(&gltf.scene(), [0.0, -1.0, 0.0], [1.5, 1.5, 0.0]);
    assert_albedo(&gltf.scene(), &[(1.25, 0.0, WHITE), (-0.5, 0.0, BLACK)]);
}

#[test]
fn quantized_attributes_are_scaled_only_if_they_are_normalized() {
    let mut gltf = Gltf::quartered();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let normals = gltf.normalized(&[[-76_i8, 0, 102, 0]; 4], BYTE, "VEC3");
    let texture =
        gltf.normalized(&UPRIGHT.map(|uv| uv.map(|part| part as u16 * 65535)), UNSIGNED_SHORT, "VEC2");
    gltf.set_attribute("NORMAL", normals);
    gltf.set_attribute("TEXCOORD_0", texture);
    let shorts = |by: i16| CORNERS.map(|[x, y, _]| [x as i16 * by, y as i16 * by, 0, 0]);
    // The least value of a signed type means -1, as does the one above it.
    let bytes = [[-128_i8, -127, 0, 0], [127, -127, 0, 0], [127, 127, 0, 0], [-128, 127, 0, 0]];
    for (positions, scale) in [
        (gltf.accessor(&shorts(1000), SHORT, "VEC3"), 0.001),
        (gltf.normalized(&shorts(32767), SHORT, "VEC3"), 1.0),
        (gltf.normalized(&bytes, BYTE, "VEC3"), 1.0),
    ] {
        gltf.set_attribute("POSITION", positions);
        gltf.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
        assert_bounds(&gltf.scene(), [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
        assert_quarters(&gltf.scene(), QUARTERS);
        assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &[-0.6, 0.0, 0.8]);
    }
}
