"""Cameras, beside OpenCV."""

import pickle

import cv2
import numpy as np
import pytest
import rushlight as rl

K = np.array([[150, 0, 81.2], [0, 140, 57.6], [0, 0, 1]])
TURN, SHIFT = np.array([0.3, -0.2, 0.1]), np.array([0.1, -0.2, 4.0])
POSE = np.column_stack([cv2.Rodrigues(TURN)[0], SHIFT])
LENSES = [
    ("pinhole", None),
    ("pinhole", (-0.25, 0.08, 0.002, -0.003, -0.01)),
    ("pinhole", (0.2, -0.05, 0.001, 0.001, 0.01, 0.1, 0.02, 0.003)),
    ("fisheye", (0.05, -0.01, 0.003, -0.001)),
]


def opencv(points, lens, distortion):
    project = cv2.fisheye.projectPoints if lens == "fisheye" else cv2.projectPoints
    coefficients = np.array(distortion or [0.0] * 4)
    return project(points.reshape(-1, 1, 3).astype(float), TURN, SHIFT, K, coefficients)[0].reshape(-1, 2)


def room():
    scene = rl.Scene()
    scene.add(rl.Sphere(9), id=1)
    scene.add(rl.Mesh([[-2, -1, 0], [2, -1, 1], [0, 2, 0]], [[0, 1, 2]]), id=2)
    return scene


@pytest.mark.parametrize(("lens", "distortion"), LENSES)
def test_points_land_where_opencv_puts_them(lens, distortion):
    camera = rl.Camera((160, 120), K, POSE, distortion, lens=lens)
    points = np.random.default_rng(0).uniform(-1.2, 1.2, (500, 3))
    assert np.abs(camera.project(points) - opencv(points, lens, distortion)).max() < 1e-6


@pytest.mark.parametrize("engine", ["raster", "whitted", "path"])
@pytest.mark.parametrize(("lens", "distortion"), LENSES)
def test_each_pixel_shows_the_point_that_opencv_puts_there(lens, distortion, engine):
    camera = rl.Camera((160, 120), K, POSE, distortion, lens=lens)
    frames = rl.capture(room(), camera, ["position", "depth", "id"], engine=engine)
    points, pixels = frames["position"].reshape(-1, 3), np.indices((120, 160))[::-1].reshape(2, -1).T
    assert set(np.unique(frames["id"])) == {1, 2}
    assert np.abs(opencv(points, lens, distortion) - pixels).max() < 0.01
    assert np.allclose(frames["depth"].ravel(), points @ POSE[2, :3] + SHIFT[2], rtol=1e-4)


def test_a_panorama_sees_all_the_way_round():
    camera = rl.Camera((64, 32), lens="panorama")
    scene = rl.Scene()
    scene.add(rl.Sphere(2))
    frames = rl.capture(scene, camera, ["position", "depth"])
    x, y, z = np.moveaxis(frames["position"][0] / 2, -1, 0)
    assert np.allclose(np.arctan2(x, z), (np.arange(64) - 31.5) * np.pi / 32, atol=1e-4)
    assert np.allclose(np.arcsin(y).T, (np.arange(32) - 15.5) * np.pi / 32, atol=1e-4)
    assert np.allclose(frames["depth"], 2)


@pytest.mark.parametrize("engine", ["raster", "whitted"])
def test_only_what_is_between_the_planes_is_seen(engine):
    def seen(**planes):
        frames = rl.capture(room(), rl.Camera((160, 120), K, POSE, **planes), ["depth", "id"], engine=engine)
        return frames["depth"][frames["id"] == 2], set(np.unique(frames["id"]))

    whole, _ = seen()
    for planes, kept in [({"near": 4.2}, whole >= 4.2), ({"far": 4.2}, whole <= 4.2)]:
        depths, ids = seen(**planes)
        assert 0 < kept.mean() < 1 and abs(len(depths) - kept.sum()) < 5
        assert ids == ({1, 2} if "near" in planes else {0, 2})


@pytest.mark.parametrize(
    ("pose", "cause"),
    [
        (np.diag([1, 1, -1, 1]), "mirror"),
        (np.diag([2, 2, 2, 1]), "scale"),
        (np.eye(4) + np.eye(4, k=1) * [0, 0.3, 0, 0], "shear"),
        (np.vstack([POSE, [0, 0, 0, 1]]).T, "transposed"),
        (np.full((4, 4), np.nan), "NaN"),
        (np.eye(3), "shape"),
    ],
)
def test_a_wrong_pose_names_its_fault(pose, cause):
    with pytest.raises(rl.SettingsError, match=cause):
        rl.Camera((8, 8), K, pose)
    with pytest.raises(rl.SettingsError, match=cause):
        rl.render(room(), size=(8, 8), intrinsics=K, pose=pose)


def test_opengl_axes_and_pickles_keep_the_camera():
    camera = rl.Camera((160, 120), K, POSE, LENSES[1][1], near=0.1, far=9)
    assert np.allclose(camera.opengl_pose, np.linalg.inv(camera.pose) @ np.diag([1, -1, -1, 1]))
    assert np.allclose(rl.Camera.from_opengl(camera.size, K, camera.opengl_pose).pose, camera.pose)
    again = pickle.loads(pickle.dumps(camera))
    assert (again.near, again.far) == (0.1, 9) and np.allclose(
        again.project([1, 1, 1]), camera.project([1, 1, 1])
    )


def test_a_picture_gives_the_camera_that_framed_it():
    model = rl.Scene.from_mesh([[-2, -1, 0], [2, -1, 1], [0, 2, 0]], [[0, 1, 2]])
    picture = rl.render(model, size=(80, 60), pass_="position")
    hit = picture.array.any(axis=-1)
    assert np.abs(picture.camera.project(picture.array[hit]) - np.argwhere(hit)[:, ::-1]).max() < 0.01
    assert np.array_equal(rl.render(model, camera=picture.camera, pass_="mask").array > 0, hit)
