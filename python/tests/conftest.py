import sys

import pytest
from PIL import Image

COMMAND = [sys.executable, "-m", "rushlight"]
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def textured(tmp_path):
    """A model with a material file, and a texture in another folder."""
    (tmp_path / "models" / "maps").mkdir(parents=True)
    Image.radial_gradient("L").save(tmp_path / "models" / "maps" / "Glow.png")
    (tmp_path / "models" / "card.mtl").write_text("newmtl glow\nKd 1 0.5 0.2\nmap_Kd maps\\glow.png\n")
    (tmp_path / "models" / "card.obj").write_text("mtllib card.mtl\nusemtl glow\n" + SQUARE)
    return "models/card.obj"
