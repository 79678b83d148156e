#!/usr/bin/env bash
# scripts/sample-games.sh FOLDER COMMAND...
# Plays a few games of each kind of built-in player with that `oteai` command, and lists their moves'
# fingerprints in FOLDER.txt. Every system must give the same list.
set -euo pipefail
folder=$1
shift

"$@" match random heuristic mcts:playouts=200 mcts:playouts=200,policy=light net:visits=8 rank:10k \
    --size 9 --games 4 --seed 1 --out "$folder" >/dev/null
# A name may hold a comma, so the fingerprint is found from the row's end.
tail -n +2 "$folder/games.csv" | awk -F, '{ print $1, $NF }' | sort -n >"$folder.txt"
