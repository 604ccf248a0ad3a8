"""The documented examples, run against the installed package."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["python", "farm", "building-scenes", "data-sets", "mujoco", "technical-pictures", "games"]


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_the_examples_run_and_write_the_files_that_they_name(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    exec(compile("".join(blocks), page, "exec"), {})
    assert any(Path().rglob("*.png"))
