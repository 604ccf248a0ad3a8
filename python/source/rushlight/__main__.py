"""The `rushlight` command: the compiled one, and `rushlight farm`."""

import signal
import sys

from . import _native


def main() -> int:
    if sys.argv[1:2] != ["farm"]:
        # The command handles Ctrl-C only if nothing else does.
        if signal.getsignal(signal.SIGINT) in (signal.default_int_handler, signal.SIG_IGN):
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        return _native.run_command_line(["rushlight", *sys.argv[1:]])
    try:
        from .farm import _command

        return _command.run(sys.argv[2:])
    except ModuleNotFoundError as missing:
        print(f"error: the farm needs {missing.name}; install the extra: rushlight[farm]", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
