"""Amateurs' games with their ranks, and which of them a fit may use."""

import bz2
import enum
import hashlib
import re
from pathlib import Path
from typing import NamedTuple


class Part(enum.IntEnum):
    """Players are split by their accounts. A game goes with the later part of its two players'."""

    NETWORK = 0
    """Trains the network."""
    FIT = 1
    """Fits what is built on the network."""
    TEST = 2
    """Only measures."""


# The per cent of the players in each of the last two parts.
HELD_OUT = 7


class Record(NamedTuple):
    text: str
    players: tuple[str, str]
    """Black's account and White's."""
    ranks: tuple[int, int]
    """Above 20 kyu."""
    server: str

    @property
    def part(self) -> Part:
        return max(map(part_of, self.players))


def part_of(player: str) -> Part:
    lot = int.from_bytes(hashlib.sha256(player.encode()).digest()[:8], "big") % 100
    return Part.TEST if lot < HELD_OUT else Part.FIT if lot < 2 * HELD_OUT else Part.NETWORK


def lines(path: Path) -> list[str]:
    """The games of a compressed collection that has one a line."""
    return bz2.decompress(path.read_bytes()).decode().splitlines()


def read(path: Path) -> list[Record]:
    def record(text: str) -> Record:
        said = dict(re.findall(r"([A-Z]+)\[([^]]*)\]", text.split(";", 2)[1]))
        black, white = (
            20 - int(it[:-1]) if "k" in it else 19 + int(it[:-1]) for it in (said["BR"], said["WR"])
        )
        return Record(text, (said["PB"], said["PW"]), (black, white), said["PC"])

    return [record(it) for it in lines(path)]
