"""`python -m oteai.train` and `python -m oteai.train zero`."""

import signal
import sys

from .folder import claimed


def main() -> int:
    try:
        from . import fit, zero
    except ModuleNotFoundError as error:
        print(
            f"error: training needs {error.name}\n  install it with: pip install 'oteai[train]'",
            file=sys.stderr,
        )
        return 2
    command, words = (zero, sys.argv[2:]) if sys.argv[1:2] == ["zero"] else (fit, sys.argv[1:])
    parser = command.parser()
    args = parser.parse_args(words)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with claimed(args.out):
            command.run(parser, args)
    except KeyboardInterrupt:
        print("interrupted: the same command continues", file=sys.stderr)
        return 130
    except (ValueError, RuntimeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
