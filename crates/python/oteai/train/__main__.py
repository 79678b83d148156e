"""`python -m oteai.train`, `python -m oteai.train zero` and `python -m oteai.train study`."""

import io
import signal
import sys
import traceback


def main(words: list[str]) -> int:
    try:
        from . import fit, loop, parts
        from .studies import command
    except ModuleNotFoundError as error:
        print(
            f"error: training needs {error.name}\n  install it with: pip install 'oteai[train]'",
            file=sys.stderr,
        )
        return 2
    named = {"zero": loop.main, "study": command.main}
    run, words = (named[words[0]], words[1:]) if words and words[0] in named else (fit.main, words)
    try:
        run(words)
    except KeyboardInterrupt:
        print("interrupted: the same command continues", file=sys.stderr)
        return 130
    except (ValueError, RuntimeError, OSError) as error:
        if any(frame.filename in parts.FILES for frame in traceback.extract_tb(error.__traceback__)):
            # It is from the user's own code, so its place matters.
            traceback.print_exc()
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # As the command does. Windows would write to a file or a pipe in its region's encoding.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    sys.exit(main(sys.argv[1:]))
