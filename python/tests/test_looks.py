"""Variants, tone maps and the rarer parameters of a material."""

import base64
import json
import pickle

import numpy as np
import pytest
import rushlight


def two_coloured_triangle():
    corners = np.array([[-1, -1, 0], [1, -1, 0], [0, 2, 0]], np.float32).tobytes()
    mappings = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    gltf = {
        "asset": {"version": "2.0"},
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Navy"}]}},
        "buffers": [{"uri": "data:;base64," + base64.b64encode(corners).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": colour}, "extensions": {"KHR_materials_unlit": {}}}
            for colour in ([1, 0, 0, 1], [0, 0, 1, 1])
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions": mappings}]}],
        "nodes": [{"mesh": 0}],
    }
    return rushlight.Scene.from_files("a.gltf", {"a.gltf": json.dumps(gltf).encode()})


def test_a_variant_outlives_an_edit_and_a_pickle():
    scene = two_coloured_triangle()
    scene.add(rushlight.Sphere(0.01), material=rushlight.Material(model="unlit"))
    scene = pickle.loads(pickle.dumps(scene))

    def seen(**options):
        view = {"size": (9, 9), "eye": (0, 0.5, 5), "target": (0, 0.5, 0), "fov": 1}
        return rushlight.render(scene, **view, **options).array[4, 4].tolist()

    assert (scene.variants, seen(), seen(variant="navy")) == (["Navy"], [255, 0, 0], [0, 0, 255])
    assert seen(tone="neutral", environment_rotation=90) == [241, 33, 33]
    with pytest.raises(rushlight.SettingsError, match="no variant"):
        seen(variant="Pink")


def test_the_rarer_parameters_reach_the_scene_and_come_back():
    fields = {
        "anisotropy": 0.5,
        "anisotropy_rotation": 30,
        "dispersion": 2,
        "diffuse_transmission": 0.25,
        "iridescence": 1,
        "iridescence_ior": 1.75,
        "iridescence_thickness": 250,
    }
    ball = rushlight.Scene().add(rushlight.Sphere(1), material=rushlight.Material(**fields))
    assert {name: getattr(ball.material, name) for name in fields} == pytest.approx(fields)
    with pytest.raises(rushlight.SettingsError, match="anisotropy must be from 0 to 1"):
        ball.material.anisotropy = 2


def test_a_product_gets_its_quality_its_sky_and_a_shadow_catcher():
    scene = rushlight.Scene()
    scene.add(rushlight.Sphere(1), material=rushlight.Material(transmission=1, roughness=0))
    below = np.eye(4)
    below[1, 3] = -1.1
    scene.add(rushlight.Box((9, 0.2, 9)), pose=below, material=rushlight.Material(model="shadow-catcher"))
    view = {
        "size": (40, 40),
        "eye": (0, 3, 9),
        "target": (0, 0, 0),
        "background": "transparent",
        "samples": 8,
    }
    picture = rushlight.render(scene, quality="best", environment="sky:50,90", glass_alpha=True, **view).array
    alpha = picture[..., 3]
    assert alpha[0].max() == 0 and 0 < alpha[20, 20] < 128

    scene.set_environment("sky:50,90")
    flags = {"engine": "path", "denoise": True, "regularise": True, "clamp": 10, "glass_alpha": True}
    np.testing.assert_array_equal(
        rushlight.render(pickle.loads(pickle.dumps(scene)), **flags, **view).array, picture
    )
    with pytest.raises(rushlight.SettingsError, match="elevation"):
        rushlight.render(scene, environment="sky:100,0")
