"""The `rushlight` command: the compiled one, and `rushlight farm`."""

import sys

from . import _native


def main() -> int:
    if sys.argv[1:2] != ["farm"]:
        return _native.run_command_line(["rushlight", *sys.argv[1:]])
    try:
        from .farm import _command
    except ModuleNotFoundError as missing:
        print(f"error: the farm needs {missing.name}; install the extra: rushlight[farm]", file=sys.stderr)
        return 1
    return _command.run(sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
