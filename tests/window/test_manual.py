"""The manual's `rushlight view` commands. `python/tests/test_docs.py` runs its other examples."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from desktop import BINARY

ROOT = Path(__file__).resolve().parents[2]
TEXT = "".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
CALLS = {found.strip() for found in re.findall(r"(?:^|`)rushlight view([^`#\n]*)", TEXT, re.MULTILINE)}


@pytest.mark.parametrize("arguments", sorted(CALLS - {"[INPUT]"}))
def test_each_documented_call_opens_a_window(view, arguments):
    subprocess.run([BINARY, "demos", "--save", "scenes"], check=True)
    # The guides have the reader write these two.
    shutil.copy("scenes/courtyard.rt", "courtyard.rt")
    shutil.copy("scenes/rays.rt", "level.rt")
    assert view(*arguments.split()).process.poll() is None
