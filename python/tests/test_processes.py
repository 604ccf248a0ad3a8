"""Threads, signals, forks and pickles."""

import multiprocessing
import os
import pickle
import shutil
import signal
import threading

import numpy as np
import pytest
from rushlight import RayCaster, Scene, render

INHERITED = {}


def use_inherited(_):
    distance = INHERITED["caster"].first_hits([0, 0, 50], np.tile([0, 0, -1], (9000, 1))).distance[0]
    return render(INHERITED["scene"], size=(300, 200), threads=3), distance


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_can_use_what_its_parent_has_used():
    scene = Scene.open("demo:cube")
    INHERITED.update(scene=scene, caster=RayCaster(scene, threads=3))
    expected, distance = use_inherited(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for picture, found in pool.map_async(use_inherited, range(4)).get(timeout=60):
            np.testing.assert_array_equal(picture.linear, expected.linear)
            assert found == distance


def test_a_scene_goes_to_a_spawned_process_with_its_files(textured):
    scene = Scene.open(textured)
    expected, pickled = render(scene), pickle.dumps(scene)
    shutil.rmtree("models")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        found = pool.apply_async(render, [pickle.loads(pickled)]).get(timeout=60)
    np.testing.assert_array_equal(found, expected)


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_a_render():
    # A process that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread could not run if the render held the GIL.
    scene, pictures = Scene.open("demo:cornell"), []
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        pictures.append(render(scene, size=(1000, 1000), time=60))
    assert not pictures
    assert render(scene, size=(8, 8), samples=1).shape == (8, 8, 3)
