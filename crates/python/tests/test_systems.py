"""What differs between Linux, macOS and Windows, as a user meets it. These tests run on all three.

The variable OTEAI names a built command to test in place of the package's.
"""

import csv
import ctypes
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import oteai
from oteai import system

OTEAI = [os.environ["OTEAI"]] if "OTEAI" in os.environ else [sys.executable, "-m", "oteai"]
ON_WINDOWS = sys.platform == "win32"
ON_WINE = ON_WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
MODEL = Path(__file__).parents[2] / "net/fixtures/random.bin.gz"
AWKWARD = Path("My Go (秀策)")
# It plays one move, in the way that its argument names, and then resigns.
ENGINE = """
import os, sys, time
begun = 0
for line in sys.stdin:
    name, answer = line.split()[0], ""
    if name == "clear_board":
        moves = ["resign", "A1"]
    elif name == "protocol_version":
        answer = "2"
    elif name == "genmove":
        answer = moves.pop()
        if sys.argv[1] == "crash":
            sys.exit("no memory")
        begun += len(moves)
        if sys.argv[1] == "hang" or begun == 4 and "STALL" in os.environ:
            time.sleep(600)
        if sys.argv[1] == "work" and moves:
            time.sleep(0.6)
            end = time.process_time() + 0.3
            while time.process_time() < end:
                pass
    print(f"= {answer}\\n", flush=True)
"""


def run(words, *more, status=0, **options):
    line = [*OTEAI, *words.split(), *map(str, more)]
    ran = subprocess.run(line, capture_output=True, encoding="utf-8", **options)
    assert ran.returncode == status, ran.stderr
    return ran.stdout if status == 0 else ran.stderr


def rows(folder):
    with open(Path(folder, "games.csv"), newline="", encoding="utf-8") as file:
        return sorted(csv.DictReader(file), key=lambda row: int(row["game"]))


def games(folder):
    return [(row["game"], row["fingerprint"], row["margin"]) for row in rows(folder)]


def script(*words):
    """A shell script or a batch file that starts this command, in an awkward folder."""
    AWKWARD.mkdir(exist_ok=True)
    path, line = AWKWARD / ("run.bat" if ON_WINDOWS else "run"), " ".join(f'"{it}"' for it in words)
    path.write_text(f"@{line} %*\n" if ON_WINDOWS else f'#!/bin/sh\n{line} "$@"\n')
    path.chmod(0o755)
    return path.resolve()


def engine():
    Path("engine.py").write_text(ENGINE)
    return script(sys.executable, Path("engine.py").resolve())


def test_an_engine_is_named_by_its_path_in_any_of_the_usual_ways():
    path = script(*OTEAI, "gtp")
    ways = [f"gtp:{path}", f'gtp:"{path}"', f"gtp:'{Path(AWKWARD, 'run')}'"]
    for out, way in zip("012", ways, strict=True):
        run(f"match --size 7 --games 2 --threads 1 --out {out}", f"it={way} mcts:playouts=300", "random")
        first, second = rows(out)
        assert (first["black"], first["winner"], second["winner"]) == ("it", "B", "W")
        assert float(first["black_seconds"]) + float(second["white_seconds"]) > 0
    run("run 2 --games 4")
    assert len(rows("2")) == 4


def test_an_engine_is_charged_its_work_and_not_its_sleep():
    run("match --size 9 --games 1 --out run", f"gtp:{engine()} work", "random")
    seconds = float(rows("run")[0]["black_seconds"])
    assert seconds > 0.85 if ON_WINE else 0.25 < seconds < 0.6


@pytest.mark.parametrize(
    "way, reason, note", [("crash", "crash", "saying `no memory`"), ("hang", "time", "")]
)
def test_an_engine_that_fails_loses(way, reason, note):
    run("match --size 9 --games 1 --time 1s/move --out run", f"gtp:{engine()} {way}", "random")
    [row] = rows("run")
    assert (row["winner"], row["reason"]) == ("W", reason) and note in row["note"]


def test_a_changed_file_behind_a_script_is_noticed():
    match = ["match --size 9 --out run", f"gtp:{engine()} play", "random", "--games"]
    run(*match, 1)
    Path("engine.py").write_text(ENGINE + "# stronger")
    assert "engine.py" in run(*match, 2, status=2)


def interrupt(process):
    process.send_signal(signal.CTRL_BREAK_EVENT if ON_WINDOWS else signal.SIGINT)


@pytest.mark.parametrize("end", [interrupt, subprocess.Popen.kill])
def test_a_stopped_run_continues_with_the_same_games(end):
    if ON_WINE and end is interrupt:
        pytest.skip("there is no console, so scripts/other-systems.sh sends Ctrl-C from outside")
    # While the variable is set, the engine holds up its fourth game.
    match = ["match --size 7 --games 6 --threads 1 mcts:playouts=50 heuristic", f"it=gtp:{engine()} play"]
    table, flags = Path("run/games.csv"), subprocess.CREATE_NEW_PROCESS_GROUP if ON_WINDOWS else 0
    line = [*OTEAI, *match[0].split(), match[1], "--out", "run"]
    with subprocess.Popen(line, creationflags=flags, env=os.environ | {"STALL": "yes"}) as process:
        try:
            while not table.exists() or table.read_bytes().count(b"\n") < 4:
                assert process.poll() is None
                time.sleep(0.01)
            assert "is in use" in run(*match, "--out", "run", status=1)
            end(process)
            assert process.wait(60) == 130 or end is not interrupt
        finally:
            process.kill()
    table.write_bytes(table.read_bytes()[:-9])
    for out in "run", "whole":
        run(*match, "--out", out)
    assert games("run") == games("whole") and len(games("run")) == 18


def test_an_adaptive_run_and_self_play_go_on():
    for count in 40, 80:
        run(f"tune mcts:playouts=20 --param exploration=0..1 --size 5 --games {count} --out tuned")
        run(f"selfplay mcts:playouts=20 --size 5 --games {count} --out played")
    assert len(rows("tuned")) > 40 and len(rows("played")) == 80 and list(Path("played/data").glob("*.npz"))


def test_files_are_read_by_path_wildcard_or_pipe_and_pages_are_replaced():
    AWKWARD.mkdir()
    model, out = Path(shutil.copy(MODEL, AWKWARD)).resolve(), AWKWARD / "run"
    run("match --size 5 --games 4 random", f"道策=net:model={model},visits=2", "--out", out)
    assert "?" not in (out / "experiment.toml").read_text("utf-8")
    records = [out / "sgf/*.sgf"] if ON_WINDOWS else out.glob("sgf/*.sgf")
    players = json.loads(run("rate --json", *records))["players"]
    assert sorted((it["name"], it["games"]) for it in players) == [("random", 4), ("道策", 4)]
    assert run("show -", input=(out / "sgf/0.sgf").read_text("utf-8")) == run("show", out / "sgf/0.sgf")
    page = (out / "report.html").read_text("utf-8")
    run("run --games 6", out)
    run("report", out)
    assert "道策" in page and page != (out / "report.html").read_text("utf-8")


@pytest.mark.skipif(not ON_WINDOWS, reason="other systems may have Slurm")
def test_slurm_is_refused_on_windows():
    Path("it.toml").write_text('[players]\na = "random"\nb = "heuristic"')
    assert "from Windows" in run("run it.toml --slurm 2", status=2)


def test_a_python_player_plays_and_is_cut_off():
    def spinner(game):
        while True:
            pass

    players = {"passer": lambda game: "pass", "spinner": spinner}
    oteai.match(players, size=5, games=2, timeout="0.3s", out="run")
    assert [(row["winner"], row["reason"]) for row in rows("run")] == [("B", "time"), ("W", "time")]


def test_a_command_runs_in_a_process_of_its_own():
    oteai.match(["heuristic", "random"], size=5, games=2, out=AWKWARD)
    assert oteai.convert(AWKWARD / "sgf", out="data").games == 2


def test_the_trainers_lock_renaming_and_clock():
    with open("lock", "a") as first, open("lock", "a") as second:
        system.lock(first, waits=False)
        with pytest.raises(BlockingIOError):
            system.lock(second, waits=False)
        first.close()
        system.lock(second, waits=True)
    Path("new").write_text("new")
    system.rename(Path("new"), Path("lock"))
    assert Path("lock").read_text() == "new"
    before = system.cpu_seconds()
    subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 0.3: pass"], check=True)
    assert ON_WINE or system.cpu_seconds() - before > 0.25


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is about glibc's allocator")
def test_an_evaluators_batches_use_the_same_memory_again():
    program = """
import resource, sys, oteai
if sys.argv[1] == "search":
    oteai.Search(print)
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
for _ in range(50):
    layers = [b"x" * 500_000 for _ in range(20)]
    del layers
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""
    kept, usual = (int(subprocess.check_output([sys.executable, "-c", program, it])) for it in ("search", ""))
    assert kept < usual / 10
