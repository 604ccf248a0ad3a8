"""The SIMD levels of a release build, which has two more than `cargo test` compiles."""

import numpy as np
import pytest
import rushlight


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("engine", ["raster", "whitted", "path"])
@pytest.mark.parametrize("demo", [f"demo:{name}" for name in rushlight.demos()])
@pytest.mark.parametrize("level", ["sse4.2", "avx512"])
def test_a_level_gives_the_pixels_of_the_baseline(level, demo, engine):
    options = {"size": (75, 43), "samples": 3, "engine": engine}
    try:
        picture = rushlight.render(demo, simd=level, **options)
    except rushlight.SettingsError as error:
        if "does not have the SIMD level" not in str(error):
            raise
        pytest.skip(str(error))
    np.testing.assert_array_equal(picture.linear, rushlight.render(demo, simd="baseline", **options).linear)
