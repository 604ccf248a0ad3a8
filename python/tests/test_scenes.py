"""Building and changing scenes."""

import pickle
import shutil

import numpy as np
import pytest
import rushlight as rl

CAMERA = rl.Camera.look_at((0, 0, 6), (0, 0, 0), size=(64, 48))


def moved(x=0, y=0, z=0):
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def seen(scene, name="colour"):
    return rl.capture(scene, CAMERA, name)[name][0]


def test_wrong_edits_name_their_cause_and_change_nothing():
    scene, other = rl.Scene(), rl.Scene()
    parent = scene.add(rl.Sphere(), id=1)
    child, gone = scene.add(rl.Box(), pose=moved(2), parent=parent), scene.add(rl.Box())
    stranger = other.add(rl.Box())
    gone.remove()
    before, nodes = seen(scene), scene.nodes
    for cause, edit in [
        ("NaN", lambda: setattr(child, "pose", moved(np.nan))),
        ("NaN", lambda: scene.set_poses([parent, child], [moved(1), moved(np.nan)])),
        ("NaN", lambda: scene.add(rl.Box(), pose=moved(np.nan))),
        ("shape", lambda: setattr(child, "pose", np.eye(3))),
        ("shape", lambda: scene.set_poses([parent, child], [moved(1)])),
        ("transposed", lambda: setattr(child, "pose", moved(1).T)),
        ("removed", lambda: setattr(gone, "pose", moved(1))),
        ("removed", lambda: scene.set_poses([parent, gone], [moved(1)] * 2)),
        ("removed", lambda: scene.add(rl.Box(), parent=gone)),
        ("another scene", lambda: scene.set_poses([parent, stranger], [moved(1)] * 2)),
        ("another scene", lambda: setattr(child, "parent", stranger)),
        ("another scene", lambda: scene.remove(stranger)),
        ("cycle", lambda: setattr(parent, "parent", child)),
        ("cycle", lambda: setattr(parent, "parent", parent)),
        ("roughness", lambda: scene.add(rl.Box(), material=rl.Material(roughness=np.nan))),
    ]:
        with pytest.raises(rl.SettingsError, match=cause):
            edit()
        assert scene.nodes == nodes and np.array_equal(seen(scene), before), cause


def test_children_follow_their_parent_and_take_its_id():
    scene = rl.Scene()
    parent = scene.add(id=7, name="arm", pose=moved(-1))
    child = scene.add(rl.Sphere(0.5), parent=parent, pose=moved(1))
    assert scene.find("arm") == parent == child.parent and parent.children == [child]
    assert seen(scene, "id")[24, 32] == 7 and np.array_equal(child.pose_in_scene, np.eye(4))
    parent.pose = moved(-1, 0, 1)
    assert seen(scene, "depth")[24, 32] == pytest.approx(4.5, abs=0.01)
    child.id = 2**32 - 1
    assert seen(scene, "id")[24, 32] == 2**32 - 1
    parent.visible = False
    with pytest.warns(rl.RushlightWarning):
        assert not seen(scene, "mask").any()
    with pytest.raises(rl.SettingsError, match="did you mean 'arm'"):
        scene.find("arms")


def test_a_scene_and_the_one_that_it_was_added_to_change_apart(textured):
    card, scene = rl.Scene.open(textured), rl.Scene()
    node = scene.add(card)
    before, alone = seen(scene), seen(card)
    card.nodes[0].pose = moved(1)
    assert np.array_equal(seen(scene), before) and not np.array_equal(seen(card), alone)
    card.nodes[0].pose = moved()
    node.material.colour = "00FF00"
    assert np.array_equal(seen(card), alone)
    albedo = rl.capture(scene, CAMERA, "albedo", samples=1)["albedo"][0][seen(scene, "mask")]
    assert albedo[:, 0].max() == 0 and np.ptp(albedo[:, 1]) > 0.5, "the texture stays"


def test_vertices_are_read_back_and_replaced():
    scene = rl.Scene()
    corners = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]])
    node = scene.add(rl.Mesh(corners, [[0, 1, 2]]))
    assert np.array_equal(node.vertices[node.faces[0]], corners)
    node.vertices = node.vertices + np.array([0, 0, 2])
    assert seen(scene, "depth")[24, 32] == pytest.approx(4)
    with pytest.raises(rl.SettingsError, match="3 vertices"):
        node.vertices = corners[:2]


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        (rl.Sphere(0.5), (1, 1, 1)),
        (rl.Hemisphere(0.5), (1, 0.5, 1)),
        (rl.Box((1, 2, 0.5)), (1, 2, 0.5)),
        (rl.Rectangle(1, 2), (1, 0, 2)),
        (rl.Disk(0.5), (1, 0, 1)),
        (rl.Cylinder(0.5, 2), (1, 2, 1)),
        (rl.Cone(0.5, 2), (1, 2, 1)),
        (rl.Capsule(0.5, 1), (1, 2, 1)),
    ],
)
def test_shapes_have_their_stated_sizes(shape, size):
    scene = rl.Scene()
    scene.add(shape)
    eyes = [(4, 3, 0), (-4, 3, 0), (0, -3, 4), (0, 3, -4), (0, 0.5, 4)]
    frames = rl.capture(
        scene,
        [rl.Camera.look_at(eye, (0, 0, 0), size=(200, 200), fov=35) for eye in eyes],
        ["position", "mask"],
    )
    assert np.ptp(frames["position"][frames["mask"]], axis=0) == pytest.approx(size, abs=0.05)


@pytest.mark.parametrize("engine", ["raster", "whitted", "path"])
@pytest.mark.parametrize(
    "light",
    [rl.SunLight(2), rl.PointLight(18), rl.SpotLight(18), rl.AreaLight(18, width=0.1, height=0.2)],
    ids=repr,
)
def test_each_light_gives_its_stated_illuminance(light, engine):
    scene = rl.Scene(up="z")
    scene.set_environment("none")
    scene.add(rl.Plane(), material=rl.Material(specular=0))
    scene.add(light, pose=moved(z=3))
    camera = rl.Camera.look_at((0, -2, 2), (0, 0, 0), "z", size=(8, 8), fov=1)
    linear = rl.capture(scene, camera, "linear", engine=engine, samples=64, denoise=False)["linear"]
    assert linear.mean() == pytest.approx(2 / np.pi, rel=0.03)


def test_a_changed_scene_pickles_as_it_is_without_its_files(textured):
    scene = rl.Scene.open(textured)
    scene.nodes[0].pose = moved(0.5)
    node = scene.add(rl.Capsule(0.3), id=3, name="pill", material=rl.Material(color="C03020"))
    scene.add(rl.PointLight(40), pose=moved(1, 2, 3))
    shutil.rmtree("models")
    again, own = pickle.loads(pickle.dumps((scene, node)))
    assert np.array_equal(seen(again), seen(scene)) and own == again.find("pill")
    own.pose = node.pose = moved(-1)
    assert np.array_equal(seen(again, "id"), seen(scene, "id"))


def test_rays_follow_edits_and_describe_the_surface():
    scene = rl.Scene()
    half_clear = rl.Material(alpha_cutoff=0.5)
    half_clear.texture = rl.Texture(np.array([[[255, 255, 255, 0], [255] * 4]], np.uint8), repeats=False)
    corners, uvs = [[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 0], [1, 0], [0, 1]]
    node = scene.add(rl.Mesh(corners, [[0, 1, 2]], uvs=uvs), id=5, material=half_clear)
    caster, origins = rl.RayCaster(scene), [[0.2, 0.1, 2], [0.7, 0.1, 2]]
    hits = caster.first_hits(origins, [0, 0, -1])
    assert hits.id.tolist() == [5, 5] and np.allclose(hits.normal, [0, 0, 1])
    assert np.allclose(hits.barycentrics[0], [0.7, 0.2, 0.1]) and np.allclose(hits.uv[1], [0.7, 0.1])
    node.pose, caster.alpha_cutoff = moved(z=1), 0.5
    assert caster.first_hits(origins, [0, 0, -1]).distance.tolist() == [np.inf, 1]
    assert caster.any_hits(origins, [0, 0, -1]).tolist() == [False, True]


def test_slips_of_the_pen_are_understood_or_named(textured):
    assert rl.Material(texture="models/maps/Glow.png").texture.pixels.shape == (256, 256, 4)
    assert rl.Material("010101").colour == (1 / 255,) * 3
    with pytest.raises(rl.SettingsError, match="nearly black"):
        rl.PointLight(colour=(1, 1, 1))
    with pytest.raises(TypeError, match="a shape"):
        rl.Scene().add(rl.Sphere)
    twice = dict.fromkeys(["normal", "position"], np.zeros((1, 48, 64, 3), np.float32))
    with pytest.raises(rl.SettingsError, match="of its own"):
        rl.capture(textured, CAMERA, list(twice), out=twice)
