"""The renderer itself."""

import warnings
from types import TracebackType
from typing import Any, NamedTuple, Self

import mujoco
import numpy as np
from numpy.typing import NDArray

import rushlight

from . import _sky
from ._geoms import Geoms
from ._lights import Lights
from ._records import records

Flag = mujoco.mjtRndFlag
_SHADOW, _REFLECTION, _SKYBOX, _HAZE, _CULL = map(
    int, [Flag.mjRND_SHADOW, Flag.mjRND_REFLECTION, Flag.mjRND_SKYBOX, Flag.mjRND_HAZE, Flag.mjRND_CULL_FACE]
)
_NOT_DRAWN = {
    int(Flag.mjRND_WIREFRAME): "wireframes",
    int(Flag.mjRND_ADDITIVE): "additive transparency",
    int(Flag.mjRND_FOG): "fog",
    int(Flag.mjRND_DEPTH): "depths as grey; use enable_depth_rendering",
    int(Flag.mjRND_SEGMENT): "segments in colours; use enable_segmentation_rendering",
}


class Views(NamedTuple):
    """What `render` gives in each of its three modes."""

    colour: NDArray[np.uint8]
    depth: NDArray[np.float32]
    segmentation: NDArray[np.int32]


class Renderer:
    """Takes the place of `mujoco.Renderer`. `threads` is how many to draw with; 0 means one for each core."""

    def __init__(
        self,
        model: mujoco.MjModel,
        height: int = 240,
        width: int = 320,
        max_geom: int = 10000,
        font_scale: mujoco.mjtFontScale = mujoco.mjtFontScale.mjFONTSCALE_150,
        *,
        threads: int = 0,
    ) -> None:
        self._model, self._height, self._width, self._threads = model, height, width, threads
        self._scene, self._scene_option = mujoco.MjvScene(model=model, maxgeom=max_geom), mujoco.MjvOption()
        self._mode: rushlight.Pass = "colour"
        self._warned: set[str] = set()
        self._renderer: rushlight.Renderer | None = rushlight.Renderer(warns=False)
        self._world = rushlight.Scene(up="z")
        self._world.set_environment("none")
        self._world.set_background("000000")
        self._geoms = Geoms(model, self._scene, self._world, self._warn)
        self._lights = Lights(self._scene, self._world, self._warn)
        self._sky = _sky.Sky(model, self._world, self._geoms.materials)
        self._eyes = records(self._scene.camera, "mjvGLCamera")
        self._camera: tuple[bytes, rushlight.Camera, NDArray[np.float64]] | None = None

    @property
    def model(self) -> mujoco.MjModel:
        return self._model

    @property
    def scene(self) -> mujoco.MjvScene:
        return self._scene

    @property
    def height(self) -> int:
        return self._height

    @property
    def width(self) -> int:
        return self._width

    def enable_depth_rendering(self) -> None:
        self._mode = "depth"

    def disable_depth_rendering(self) -> None:
        self._mode = "colour" if self._mode == "depth" else self._mode

    def enable_segmentation_rendering(self) -> None:
        self._mode = "id"

    def disable_segmentation_rendering(self) -> None:
        self._mode = "colour" if self._mode == "id" else self._mode

    def update_scene(
        self,
        data: mujoco.MjData,
        camera: int | str | mujoco.MjvCamera = -1,
        scene_option: mujoco.MjvOption | None = None,
    ) -> None:
        """Fills `scene`. The camera is a name, a number, -1 for the free one, or an MjvCamera."""
        chosen = camera if isinstance(camera, mujoco.MjvCamera) else self._camera_called(camera)
        everything = int(mujoco.mjtCatBit.mjCAT_ALL)
        mujoco.mjv_updateScene(
            self._model, data, scene_option or self._scene_option, None, chosen, everything, self._scene
        )

    def render(self, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Colours, depths in metres, or each pixel's object id and type, according to the mode."""
        shape = (self._height, self._width, *{"colour": (3,), "id": (2,)}.get(self._mode, ()))
        if out is not None and out.shape != shape:
            raise ValueError(f"Expected `out.shape == {shape}`. Got `out.shape={out.shape}` instead.")
        picture = self._draw([self._mode])[self._mode]
        if out is None:
            return picture
        np.copyto(out, picture, casting="unsafe")
        return out

    def render_all(self) -> Views:
        """All three modes at once, which is quicker. MuJoCo's renderer has no such method."""
        pictures = self._draw(["colour", "depth", "id"])
        return Views(pictures["colour"], pictures["depth"], pictures["id"])

    def close(self) -> None:
        """Frees its threads and all that it has prepared."""
        self._renderer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _camera_called(self, name: int | str) -> mujoco.MjvCamera:
        index = (
            mujoco.mj_name2id(self._model, int(mujoco.mjtObj.mjOBJ_CAMERA), name)
            if isinstance(name, str)
            else name
        )
        if isinstance(name, str) and index < 0:
            raise ValueError(f'The camera "{name}" does not exist.')
        if not -1 <= index < self._model.ncam:
            raise ValueError(f"The camera id {index} is out of range [-1, {self._model.ncam}).")
        camera = mujoco.MjvCamera()
        if index < 0:
            mujoco.mjv_defaultFreeCamera(self._model, camera)
        else:
            camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, index
        return camera

    def _draw(self, passes: list[rushlight.Pass]) -> dict[str, NDArray[Any]]:
        if self._renderer is None:
            raise RuntimeError("render cannot be called after close.")
        flags, geoms, (camera, eye) = self._scene.flags.tolist(), self._geoms.shown, self._viewpoint()
        self._check(flags)
        self._geoms.follow(eye)
        self._lights.follow()
        self._sky.show(bool(flags[_SKYBOX]))
        options = rushlight.RenderOptions(
            samples=max(self._model.vis.quality.offsamples, 1),
            shadows=bool(flags[_SHADOW] and self._model.vis.quality.shadowsize),
            reflections=bool(flags[_REFLECTION]),
            cull=None if flags[_CULL] else False,
            # Depth and segmentation show every geom, however clear.
            alpha_cutoff=0,
            threads=self._threads,
        )
        pictures: dict[str, NDArray[Any]] = {}
        for own in [passes[:1], passes[1:]] if self._sky.cuts_floor and len(passes) > 1 else [passes]:
            is_cut = self._sky.cuts_floor and own == ["colour"]
            self._sky.place_haze(is_cut and bool(flags[_HAZE]), geoms, eye, camera.far)
            seen_by = camera.replace(far=camera.far * _sky.RADIUS) if is_cut else camera
            frames = self._renderer.capture(self._world, seen_by, own, **options)
            pictures |= {name: array[0] for name, array in frames.items()}
        if "depth" in pictures:
            pictures["depth"][pictures["depth"] == 0] = camera.far
        if "id" in pictures:
            objects = np.full((len(geoms) + 1, 2), -1, np.int32)
            objects[1:, 0], objects[1:, 1] = geoms["objid"], geoms["objtype"]
            objects[1:][geoms["segid"] < 0] = -1
            pictures["id"] = objects.take(pictures["id"], axis=0)
        return pictures

    def _viewpoint(self) -> tuple[rushlight.Camera, NDArray[np.float64]]:
        """The camera, which is made again only when it changes, and its eye."""
        state = self._eyes.tobytes()
        if self._camera is None or self._camera[0] != state:
            camera = _converted(mujoco.mjv_averageCamera(*self._scene.camera), self._width, self._height)
            self._camera = (state, camera, camera.eye)
            if self._eyes["distortion"].any() or self._eyes["projection"][0] == int(
                mujoco.mjtProjection.mjPROJ_FISHEYE
            ):
                self._warn("a lens's distortion, and neither does MuJoCo's own")
        return self._camera[1:]

    def _check(self, flags: list[int]) -> None:
        scene = self._scene
        others = {
            "stereo": scene.stereo,
            "a frame around the picture": scene.framewidth,
            "the scene's own transform": scene.enabletransform,
            "labels": np.count_nonzero(self._geoms.shown["label"][:, 0]),
        }
        for what, is_asked in [*others.items(), *((what, flags[flag]) for flag, what in _NOT_DRAWN.items())]:
            if is_asked:
                self._warn(what)

    def _warn(self, what: str) -> None:
        if what not in self._warned:
            self._warned.add(what)
            warnings.warn(f"rushlight.mujoco does not draw {what}", rushlight.RushlightWarning, stacklevel=5)


def _converted(own: mujoco.MjvGLCamera, width: int, height: int) -> rushlight.Camera:
    (fx, fy, fz), (ux, uy, uz) = own.forward.tolist(), own.up.tolist()
    right = np.array([fy * uz - fz * uy, fz * ux - fx * uz, fx * uy - fy * ux])
    if not (own.frustum_near > 0 and right.any() and np.isfinite(right + own.pos).all()):
        # The scene has not been updated yet, or the camera has no place in it. This one sees nothing.
        return rushlight.Camera((width, height), [1, 1, 0, 0], near=1e-12, far=2e-12)
    (rx, ry, rz) = right = right / np.linalg.norm(right)
    turn = np.array([right, [fy * rz - fz * ry, fz * rx - fx * rz, fx * ry - fy * rx], [fx, fy, fz]])
    turn[1:] /= np.linalg.norm(turn[2])

    tall = own.frustum_top - own.frustum_bottom
    wide, plane = 2 * own.frustum_width or tall * width / height, 1 if own.orthographic else own.frustum_near
    centre = ((0.5 - own.frustum_center / wide) * width - 0.5, own.frustum_top / tall * height - 0.5)
    return rushlight.Camera(
        (width, height),
        [plane * width / wide, plane * height / tall, *centre],
        np.column_stack([turn, turn @ -own.pos.astype(float)]),
        near=own.frustum_near,
        far=own.frustum_far,
        lens="orthographic" if own.orthographic else "pinhole",
    )
