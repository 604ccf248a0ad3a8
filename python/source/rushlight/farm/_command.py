"""`rushlight farm`."""

import argparse
import logging
import sys
import time
import warnings
from collections.abc import Sequence

from .. import _native
from .._errors import Error, SettingsError
from .._options import Options, plain_values
from ._dispatch import run_job
from ._job import Job


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.lower().split("x"))
    return width, height


def frames(text: str) -> range:
    first, last = map(int, text.split(".."))
    if not 0 <= first <= last:
        raise ValueError
    return range(first, last + 1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rushlight farm",
        usage="%(prog)s INPUT... [-o OUT] [FLAG...]",
        description="Spreads files, frames or regions over a Dask cluster.",
        epilog="After the inputs come these flags, and those of `rushlight render` that choose how to draw.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="scene files, models, folders of them, or demo:NAME")
    add("-o", "--output", metavar="OUT", help="a picture's name; {name} and {frame} are filled in")
    add("--scheduler", metavar="ADDRESS", help="such as tcp://head:8786 [default: this machine's cores]")
    add("--frames", type=frames, metavar="A..B", help="draw these frames, B included")
    add("--split", type=size, metavar="WxH", help="cut each picture into regions of this size")
    add("--skip-existing", action="store_true", help="leave out what has been written before")
    add("--root", metavar="DIR", help="let the inputs use only files under this folder")
    add("-q", "--quiet", action="store_true", help="show only errors")
    # These four may come before the inputs. The flags that are not listed here go to the library's parser.
    add("--size", type=size, help=argparse.SUPPRESS)
    add("--frame", type=int, help=argparse.SUPPRESS)
    add("--turntable", type=int, help=argparse.SUPPRESS)
    add("--environment", help=argparse.SUPPRESS)
    return parser


def _job(call: argparse.Namespace, flags: list[str]) -> Job:
    known = Options(size=call.size, frame=call.frame, turntable=call.turntable, environment=call.environment)
    return Job(
        call.inputs,
        call.output or "./",
        plain_values(known) | _native.parse_flags(flags),
        frames=call.frames,
        size=call.size,
        split=call.split,
        skip_existing=call.skip_existing,
        root=call.root,
    )


def run(arguments: Sequence[str]) -> int:
    (call, flags), started = _parser().parse_known_args(arguments), time.monotonic()
    warnings.formatwarning = lambda message, *_, **__: "" if call.quiet else f"warning: {message}\n"
    # Dask logs tracebacks of the failures that the summary reports.
    logging.disable(logging.CRITICAL)
    try:
        summary = run_job(_job(call, flags), call.scheduler, not call.quiet)
    except KeyboardInterrupt:
        print("interrupted; --skip-existing resumes", file=sys.stderr)
        return 130
    except (Error, OSError, ValueError) as cause:
        print(f"error: {cause}", file=sys.stderr)
        return 2 if isinstance(cause, SettingsError) else 1
    for name, reason in summary.failed.items():
        print(f"error: {name} failed: {reason.removeprefix(f'{name}: ')}", file=sys.stderr)
    if not call.quiet:
        seconds = time.monotonic() - started
        print(
            f"pictures: {summary.written} written in {seconds:.1f} s, {summary.skipped} there before",
            file=sys.stderr,
        )
    return 1 if summary.failed else 0
