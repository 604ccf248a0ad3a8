"""rushlight.mujoco, beside MuJoCo's own renderer on OSMesa."""

import os
from pathlib import Path

import numpy as np
import pytest
import rushlight

os.environ["MUJOCO_GL"] = "osmesa"

import mujoco
import rushlight.mujoco

SIZE = (120, 160)


def loaded(name):
    model = mujoco.MjModel.from_xml_path(str(Path(__file__).parent / "mjcf" / f"{name}.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return model, data


def three_modes(renderer):
    colour = renderer.render()
    renderer.enable_depth_rendering()
    depth = renderer.render()
    renderer.enable_segmentation_rendering()
    segmentation = renderer.render()
    renderer.disable_segmentation_rendering()
    return colour, depth, segmentation


def assert_alike(ours, theirs):
    assert [(it.shape, it.dtype) for it in ours] == [(it.shape, it.dtype) for it in theirs]
    same = (ours[2] == theirs[2]).all(axis=-1)
    assert same.mean() > 0.99
    assert np.isclose(ours[1], theirs[1], rtol=0.01)[same].mean() > 0.99
    assert np.abs(ours[0].astype(int) - theirs[0]).mean() < 6
    # A wrong colour on one small geom would hide in the mean of the picture.
    for segment in np.unique(theirs[2][same], axis=0):
        own = same & (theirs[2] == segment).all(axis=-1)
        if own.sum() > 60:
            assert np.abs(ours[0][own].astype(int) - theirs[0][own]).mean() < 20, segment


def looking_at_the_horizon():
    camera = mujoco.MjvCamera()
    camera.lookat, camera.distance, camera.azimuth, camera.elevation = [0, 0, 0.4], 3, 80, -6
    return camera


@pytest.mark.parametrize(
    ("name", "camera"), [("geoms", -1), ("geoms", "above"), ("geoms", looking_at_the_horizon()), ("soft", -1)]
)
def test_pictures_are_mujocos_as_the_model_moves(name, camera):
    model, data = loaded(name)
    with rushlight.mujoco.Renderer(model, *SIZE) as ours, mujoco.Renderer(model, *SIZE) as theirs:
        for _ in range(2):
            for renderer in (ours, theirs):
                renderer.update_scene(data, camera)
            assert_alike(three_modes(ours), three_modes(theirs))
            mujoco.mj_step(model, data, 80)


def test_decorations_and_changed_colours_show():
    model, data = loaded("geoms")
    option = mujoco.MjvOption()
    option.flags[mujoco.mjtVisFlag.mjVIS_JOINT] = option.flags[mujoco.mjtVisFlag.mjVIS_INERTIA] = 1
    option.frame = mujoco.mjtFrame.mjFRAME_BODY
    with rushlight.mujoco.Renderer(model, *SIZE) as ours, mujoco.Renderer(model, *SIZE) as theirs:
        ours.update_scene(data)
        plain = ours.render()
        model.geom_rgba[2] = [0, 1, 0, 1]
        for renderer in (ours, theirs):
            renderer.update_scene(data, scene_option=option)
            renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = 0
        assert_alike(three_modes(ours), three_modes(theirs))
        assert (ours.render() != plain).any()


def test_all_modes_at_once_and_out_give_the_same_pictures():
    model, data = loaded("soft")
    with rushlight.mujoco.Renderer(model, *SIZE) as renderer:
        renderer.update_scene(data)
        for together, apart in zip(renderer.render_all(), three_modes(renderer), strict=True):
            assert np.array_equal(together, apart)
        out = np.zeros((*SIZE, 3), np.uint8)
        assert renderer.render(out=out) is out and np.array_equal(out, renderer.render())
        with pytest.raises(ValueError, match="shape"):
            renderer.render(out=out[1:])
        with pytest.raises(ValueError, match="nobody"):
            renderer.update_scene(data, "nobody")
    with pytest.raises(RuntimeError, match="close"):
        renderer.render()


def test_what_is_not_drawn_warns_once():
    model, data = loaded("geoms")
    renderer = rushlight.mujoco.Renderer(model, 16, 16)
    renderer.update_scene(data)
    renderer.scene.flags[mujoco.mjtRndFlag.mjRND_FOG] = 1
    with pytest.warns(rushlight.RushlightWarning, match="fog") as caught:
        renderer.render()
        renderer.render()
    assert [warning.filename for warning in caught] == [__file__]


def test_a_simulation_that_has_not_begun_or_has_diverged_is_only_a_warning():
    model, data = loaded("geoms")
    data.geom_xpos[2] = np.nan
    unbegun = mujoco.MjData(model)
    for state, camera, count in [
        (unbegun, -1, 1),
        (unbegun, "above", 1),
        (data, -1, 9),
    ]:
        renderer = rushlight.mujoco.Renderer(model, *SIZE)
        renderer.update_scene(state, camera)
        with pytest.warns(rushlight.RushlightWarning, match="mj_forward"):
            segments = np.unique(renderer.render_all().segmentation[..., 0])
        assert 2 not in segments and len(segments) >= count
