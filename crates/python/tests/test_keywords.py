"""A setting is a flag, a key and a keyword. Run this file to write oteai/keywords.py afresh."""

import re
import shutil
from pathlib import Path

import pytest

import oteai

FILE = Path(__file__).parents[1] / "oteai/keywords.py"
PLAYING = ["match", "league", "rank", "handicap", "tune", "selfplay"]
HEAD = '''"""The commands' keywords, for type checkers. tests/test_keywords.py writes this file."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TypedDict
'''


def generated():
    def declare(name, keywords):
        return f"\n\nclass {name}:\n" + "".join(f"    {key}: {kind} | None\n" for key, kind in keywords)

    shared, own = oteai._native.keywords("run"), [("out", "str | PathLike[str]"), ("progress", "bool")]
    text = HEAD + declare("Rate(TypedDict, total=False)", oteai._native.keywords("rate"))
    text += declare("Play(TypedDict, total=False)", shared + own)
    for command in PLAYING:
        keywords = [it for it in oteai._native.keywords(command) if it not in shared]
        text += declare(f"{command.title()}(Play, total=False)", keywords)
    return text


def test_the_types_are_those_of_the_settings():
    assert FILE.read_text() == generated(), f"a setting has changed: run {__file__}"


@pytest.mark.parametrize("command", [*PLAYING, "rate"])
def test_each_flag_of_a_command_is_a_keyword(command, python):
    flags = set(re.findall(r"^ +--([a-z-]+)", python(f"oteai {command} --help").stdout, re.MULTILINE))
    only_typed = {"json", "dry-run", "watch", "as", "check"}
    in_the_signature = {"out", "reference", "opponent"}
    if command == "rank":
        only_typed |= {"records", "player", "programs", "encoding"}  # Those of `rank_records`.
    hidden = {"handicap"} if command in ("rank", "handicap") else set()
    keywords = {key.replace("_", "-") for key, _ in oteai._native.keywords(command)}
    assert (flags | hidden) - only_typed - (in_the_signature - keywords) == keywords


def test_a_flag_a_key_and_a_keyword_make_the_same_experiment(python):
    players = {"a": "random", "b": "random", "c": "heuristic"}
    oteai.match(players, chain=True, size=5, games=2, clock={"a": "1m"}, out="keyword")
    python("oteai match a=random b=random c=heuristic --chain --size 5 --games 2 --clock a=1m --out flag")
    entries = "".join(f'{name} = "{spec}"\n' for name, spec in players.items())
    keys = 'size = 5\ngames = 2\nclocks.a = "1m"\ntournament.chain = true\n'
    Path("key.toml").write_text(f"{keys}[players]\n{entries}")
    python("oteai run key.toml --out key")
    (stored,) = {Path(out, "experiment.toml").read_text() for out in ["keyword", "flag", "key"]}
    assert "chain = true" in stored and oteai.rate("keyword").games == 4


def test_a_path_may_hold_commas(trained):
    path = Path("lr=0.1, visits=3,b/model.safetensors")
    path.parent.mkdir()
    shutil.copy(trained / "model.safetensors", path)
    players = {"spec": f"net:model={path},visits=2", "table": {"kind": "net", "model": path, "visits": 2}}
    oteai.match(players, size=5, games=2, out="run")
    stored = Path("run/experiment.toml").read_text()
    assert stored.count(f'model = "{path.resolve()}"') == stored.count("\nvisits = 2\n") == 2


if __name__ == "__main__":
    FILE.write_text(generated())
