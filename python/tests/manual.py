"""The examples and commands of the README and the manual, and what runs each.

`test_docs.py` gets every command that no pattern here matches, and either runs it or fails.
"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]

# These have tests of their own in test_doc_commands.py.
PIP_INSTALL = r"pip install ('?\.|git\+URL).*"
GENERATOR = r"python3 tools/(meshes|sprites|dungeon_map)\.py"
FINGERPRINTS = r"diff <\((tools/fingerprints .*)\) +<\((tools/fingerprints .*)\)"
SERVE = r"web/serve"
PACKAGE = r"cargo package"
# tests/window/test_manual.py runs these, since they need a screen.
VIEW = r"rushlight view.*"
# Each must be a step of .ci/run.
STEP = r"cargo (build --release|doc --no-deps|test|test --lib)|(maturin|npm|pytest) .*|web/build"

# Nothing runs these. test_doc_commands.py checks that what they name exists.
ONLY_CHECKED = {
    r"\.ci/run": "runs the tests",
    r"cargo install --path \.": "compiles everything again; the release workflow runs it",
    r"cargo test --no-default-features --features commands": "compiles the library again",
    r"(RUSHLIGHT_\w+=\S+ )+cargo test --test suite checksums": "rewrites the checksums",
    r"CARGO_TARGET_\w+=\S+ +cargo build --release --target \S+": "cross-compiles",
    r"cargo install cargo-fuzz --locked|fuzz/run \w+ \d+": "compiles a fuzzer, and runs it for minutes",
    r"bench/run .+|node web/speed\.js": "takes minutes, and most suites install a peer",
    r"pip install numpy pillow torch|python tools/denoiser/train\.py": "PyTorch takes gigabytes",
    r"dask ssh": "logs in to other machines",
}
NOT_IN_TEST_DOCS = [PIP_INSTALL, GENERATOR, FINGERPRINTS, SERVE, PACKAGE, VIEW, STEP, *ONLY_CHECKED]

FENCED = r"^```(?P<language>\w*)\n(?P<block>.*?)^```$"
# How a command starts. Other programs than these are recognised only in a block marked `sh`.
PROGRAM = (
    r"([A-Z_]+=\S+ )*((cargo|dask|maturin|node|npm|pip|pytest|python3?) \S"
    r"|(\.ci/run|web/build|web/serve)\b|(bench/run|fuzz/run|tools/\S+) \S)"
)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples_of(page):
    """Each example's language and text. A whole command within a sentence counts as one too."""
    for found in re.finditer(FENCED + r"|`(?P<code>[^`\n]+)`", text_of(page), re.DOTALL | re.MULTILINE):
        language, block, code = found.groups()
        if code is None:
            is_scene = not language and re.match(r"# |[A-Z]{3,}\s", block)
            yield "scene" if is_scene else language or "text", block
        elif re.match(r"(source <\()?rushlight (\w+ |devices)", code):
            # Brackets mark a synopsis, and so does a word in capitals that is no colour.
            yield "synopsis" if re.search(r"\[| (?![A-F]{6})[A-Z]+\b", code) else "sh", code
        elif re.match(PROGRAM, code):
            yield "sh", code


def commands_of(block):
    lines = re.sub(r"\\\n|(?<=\|)\n", " ", block).splitlines()
    return [command for line in lines if (command := re.sub(r"\s+#.*", "", line).strip())]


def documented(pattern):
    """The manual's commands that match. There must be one, so that no table keeps a stale row."""
    blocks = [block for page in PAGES for language, block in examples_of(page) if language == "sh"]
    found = {command for block in blocks for command in commands_of(block) if re.fullmatch(pattern, command)}
    assert found, f"the manual has no command like {pattern}"
    return sorted(found)
