"""Whether `oteai suite` grades GNU Go's regression files as GNU Go's own script does.

python benches/regression.py gnugo-3.8/regression/*.tst

The files are in GNU Go's source. OTEAI and GNUGO name the programs, if they are not on the PATH.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

GNUGO, OTEAI = os.environ.get("GNUGO", "gnugo"), os.environ.get("OTEAI", "oteai")

# For each test: whether it passed, and whether that is news.
Grades = dict[int, tuple[bool, bool]]


def by_its_script(file: Path) -> Grades:
    words, env = ["sh", "eval.sh", file.name], os.environ | {"GNUGO": GNUGO}
    printed = subprocess.run(words, cwd=file.parent, env=env, capture_output=True, check=True).stdout
    lines = re.findall(rb"^(\d+) (passed|PASSED|failed|FAILED)", printed, re.MULTILINE)
    return {int(number): (word.lower() == b"passed", word.isupper()) for number, word in lines}


def by_oteai(file: Path) -> Grades:
    with tempfile.TemporaryDirectory() as out:
        words = [OTEAI, "suite", f"gtp:{shlex.quote(GNUGO)} --quiet --mode gtp", str(file), "--json"]
        printed = subprocess.run([*words, "--out", out], stdout=subprocess.PIPE, check=True).stdout
    problems = json.loads(printed)["problems"]
    return {it["id"]: (it["passed"], it["passed"] == it["expected_failure"]) for it in problems}


def main() -> None:
    tests, failures, differences = 0, 0, 0
    for file in map(Path, sys.argv[1:]):
        theirs, ours = by_its_script(file), by_oteai(file)
        differ = sorted(it for it in theirs | ours if theirs.get(it) != ours.get(it))
        failed = sum(not passed for passed, _ in theirs.values())
        print(f"{file.name}: {len(theirs)} tests, {failed} fail, graded otherwise: {differ}", flush=True)
        tests, failures, differences = tests + len(theirs), failures + failed, differences + len(differ)
    print(f"{tests} tests, {failures} fail, {differences} graded otherwise")
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
