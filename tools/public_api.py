"""The semver check: lists the public Rust API from the pages of `cargo doc`, or compares it with such a list.

Each line is a promise to dependents: an item, a signature, a field, a variant, a trait that a type has, or
all the members of a type that can be matched exhaustively. A compatible release keeps every line.
"""

import argparse
import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Stable Rust cannot name these traits, so nothing can depend on them.
UNSTABLE_TRAIT = re.compile(r"\b(Freeze|UnsafeUnpin|StructuralPartialEq) for ")


def code(markup: str) -> str:
    """The Rust code in some HTML, on one line."""
    markup = re.sub(r"<summary.*?</summary>|ⓘ", "", markup).replace("<div", " <div")
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
    return re.sub(r",? \)", ")", text.replace("( ", "(")).rstrip(",")


def signature(markup: str) -> str:
    """A function's, without its attributes and the names of its parameters, which callers never write."""
    return re.sub(r"(?<=[( ])[a-z_][a-z_0-9]*: ", "", re.sub(r"#\[.*?\] ?", "", code(markup)))


def promises(page: str) -> Iterator[str]:
    page = page.partition('id="blanket-implementations"')[0]
    declaration = re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)[0]
    heading = re.search(r"pub (struct|enum) [^{(;]*", code(declaration))
    if heading is None:
        yield signature(declaration)
    else:
        yield heading[0].strip()
        if not re.search(r"non_exhaustive\]\s*pub|private fields", code(declaration)):
            yield "exhaustive: " + re.sub(r"#\[.*?\] ?", "", code(declaration))
    for field in re.findall(r'class="structfield[^"]*">.*?<code>(.*?)</code>', page, re.DOTALL):
        yield "field " + code(field)
    for level, header in re.findall(r'<h([34]) class="code-header">(.*?)</h\1>', page, re.DOTALL):
        text = code(header)
        if level == "4" and text.startswith(("pub ", "type ")):
            yield signature(header) if " fn " in text else text
        elif level == "3" and not UNSTABLE_TRAIT.search(text) and not re.match(r"impl(<.*?>)? !", text):
            yield text


def api(folder: Path) -> set[str]:
    names = re.findall(r'<li><a href="([^"#]*\.html)">([^<]*)</a>', (folder / "all.html").read_text("utf-8"))
    return {
        f"{name}: {promise}"
        for file, name in names
        for promise in promises((folder / file).read_text("utf-8"))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the crate's pages, such as target/doc/rushlight")
    parser.add_argument("--keeps", type=Path, metavar="LIST", help="fail if a line of this list is gone")
    arguments = parser.parse_args()
    found = api(arguments.folder)
    if arguments.keeps is None:
        print(*sorted(found), sep="\n")
    elif lost := sorted(set(arguments.keeps.read_text("utf-8").splitlines()) - found):
        sys.exit("\n".join(["The public API has lost or changed:", *lost]))


if __name__ == "__main__":
    main()
