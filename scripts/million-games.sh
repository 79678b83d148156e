#!/bin/sh
# Benchmark: the memory, resuming time and files of a very long run. It needs GNU time.
#
#   scripts/million-games.sh [OTEAI [GAMES]]
set -eu
oteai=${1:-target/release/oteai}
most=${2:-1000000}
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

# Runs `oteai match` with more options, and prints a line of the table.
measure() {
    label=$1
    shift
    env time -o "$dir/time" -f '%e %U %S %M' "$oteai" match a=random b=random --size 5 "$@" \
        >/dev/null 2>"$dir/log" || { cat "$dir/log" >&2; exit 1; }
    awk -v label="$label" '{ printf "%-44s %8.2f %8.2f %8.1f\n", label, $1, $2 + $3, $4 / 1024 }' "$dir/time"
}

printf '%-44s %8s %8s %8s\n' '' seconds 'CPU s' 'peak MB'
for games in $((most / 1000)) $((most / 10)) "$most"; do
    rm -rf "$dir/run"
    measure "play $games games, and report" --games "$games" --out "$dir/run"
done
measure "resume, up to the first new game" --games $((most + 2)) --out "$dir/run" --dry-run
measure "resume, play 2 games, and report" --games $((most + 2)) --out "$dir/run"
echo "files: $(find "$dir/run" -type f | wc -l), on disk: $(du -sh "$dir/run" | cut -f1)"
