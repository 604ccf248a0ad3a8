"""Robot cameras, beside mujoco.Renderer on OSMesa. Run it through bench/run, which takes other MJCF files."""

import sys
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import mujoco
import numpy as np
import rushlight.mujoco
from numpy.typing import NDArray
from table import Row, Table

SIDE, SAMPLES, FRAMES, ROUNDS = 128, 4, 20, 5
MODELS = {
    "humanoid": ("gymnasium", "envs/mujoco/assets/humanoid.xml"),
    "fetch": ("gymnasium_robotics", "envs/assets/fetch/pick_and_place.xml"),
    "hand": ("gymnasium_robotics", "envs/assets/hand/manipulate_block.xml"),
    "kitchen": ("gymnasium_robotics", "envs/assets/kitchen_franka/kitchen_assets/kitchen_env_model.xml"),
}
Pictures = tuple[NDArray[Any], ...]


class Agreement(NamedTuple):
    segmentation: float  # The share of pixels.
    depth: float  # The share of those whose depths are within 1%.
    colour: float  # The mean difference, in 255ths.

    def __str__(self) -> str:
        return f"ids {self.segmentation:.1%}, depths {self.depth:.1%}, colour {self.colour:.1f}/255"

    def is_enough(self) -> bool:
        return self.segmentation >= 0.97 and self.depth >= 0.99 and self.colour <= 8


def path_of(package: str, name: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / name


def motion(model: mujoco.MjModel) -> list[mujoco.MjData]:
    """A state for each frame, in which every hinge and slide has moved."""
    states = []
    kinds = [int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)]
    joints = np.flatnonzero(np.isin(model.jnt_type, kinds))
    reach = np.where(model.jnt_type[joints] == kinds[0], 0.3, 0.02)
    for frame in range(FRAMES):
        data = mujoco.MjData(model)
        data.qpos[model.jnt_qposadr[joints]] += reach * np.sin(frame * 0.3 + joints)
        mujoco.mj_forward(model, data)
        states.append(data)
    return states


def in_three_modes(renderer: Any) -> Pictures:
    colour = renderer.render()
    renderer.enable_depth_rendering()
    depth = renderer.render()
    renderer.enable_segmentation_rendering()
    segmentation = renderer.render()
    renderer.disable_segmentation_rendering()
    return colour, depth, segmentation


def agreement(renderers: list[Any], states: list[mujoco.MjData]) -> Agreement:
    sides = [[(it.update_scene(data), in_three_modes(it))[1] for data in states[::5]] for it in renderers]
    (colour, depth, ids), (their_colour, their_depth, their_ids) = (
        map(np.array, zip(*side, strict=True)) for side in sides
    )
    same = (ids == their_ids).all(axis=-1)
    near = np.isclose(depth, their_depth, rtol=0.01, atol=0)
    return Agreement(same.mean(), near[same].mean(), np.abs(colour.astype(int) - their_colour).mean())


def frame_times(renderer: Any, draw: Callable[[Any], object], states: list[mujoco.MjData]) -> list[float]:
    marks = [time.perf_counter()]
    for data in states:
        renderer.update_scene(data)
        draw(renderer)
        marks.append(time.perf_counter())
    return list(np.diff(marks))


def race(
    name: str,
    renderers: list[Any],
    draws: Sequence[Callable[[Any], object]],
    states: list[mujoco.MjData],
    note: str = "",
) -> Row:
    rounds = [
        [frame_times(*side, states) for side in zip(renderers, draws, strict=True)] for _ in range(ROUNDS)
    ]
    # Each side counts with the best time of each frame, since a whole round is seldom undisturbed.
    ours, theirs = np.min(rounds, axis=0).mean(axis=1).tolist()
    return Row(name, f"MuJoCo {mujoco.__version__}, OSMesa", ours, theirs, note)


def measure(name: str, path: Path, table: Table, is_counted: bool) -> None:
    model = mujoco.MjModel.from_xml_path(str(path))
    model.vis.quality.offsamples = SAMPLES
    states, colour = motion(model), [lambda renderer: renderer.render()] * 2
    with (
        rushlight.mujoco.Renderer(model, SIDE, SIDE, threads=1) as ours,
        mujoco.Renderer(model, SIDE, SIDE) as theirs,
    ):
        both: list[Any] = [ours, theirs]
        as_asked = race(name, both, colour, states[::4], str(agreement(both, states)))
        for renderer in both:
            renderer.scene.flags[
                [int(mujoco.mjtRndFlag.mjRND_SHADOW), int(mujoco.mjtRndFlag.mjRND_REFLECTION)]
            ] = 0
        plain = agreement(both, states)
        if is_counted and not plain.is_enough():
            sys.exit(f"the pictures of {name} differ too much: {plain}")
        add = table.count if is_counted else table.show
        add("Colour, without shadows and reflections", race(name, both, colour, states, str(plain)))
        table.show("Colour, as the model asks", as_asked)
        table.show(
            "Colour, depth and segmentation, mode by mode", race(name, both, [in_three_modes] * 2, states)
        )
        at_once = [lambda renderer: renderer.render_all(), in_three_modes]
        table.show("The same, through render_all", race(name, both, at_once, states[::2]))


def main() -> None:
    table, files = Table(), [Path(argument) for argument in sys.argv[1:] if argument != "--json"]
    for name, path in [(file.stem, file) for file in files] or [
        (name, path_of(*at)) for name, at in MODELS.items()
    ]:
        measure(name, path, table, is_counted=not files)
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
