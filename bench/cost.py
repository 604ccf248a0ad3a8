"""What a whole process costs.

A child's peak memory starts from its parent's, so commands are started by this small file, run as a script,
and not by a suite that has loaded NumPy.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

Command = Sequence[str | os.PathLike[str]]


class Cost(NamedTuple):
    seconds: float  # Of CPU time, user and system, on all threads.
    mebibytes: float
    wall_seconds: float


def measure(command: Command) -> Cost:
    run = subprocess.run([sys.executable, "-S", __file__, *command], capture_output=True, text=True)
    if run.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{run.stderr}")
    return Cost(*map(float, run.stdout.split()))


def race(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """Runs the commands in turn, and returns each one's best times and its highest peak of memory."""
    runs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(min(seconds), max(mebibytes), min(wall_seconds))
        for seconds, mebibytes, wall_seconds in (zip(*own, strict=True) for own in zip(*runs, strict=True))
    ]


if __name__ == "__main__":
    started = time.perf_counter()
    child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
    _, status, usage = os.wait4(child, 0)
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, time.perf_counter() - started)
    sys.exit(os.waitstatus_to_exitcode(status))
