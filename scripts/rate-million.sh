#!/bin/sh
# Benchmark: the time and memory that `rate` takes for a million games. It needs GNU time.
#
#   scripts/rate-million.sh [OTEAI [GAMES [PLAYERS [REACH]]]]
set -eu
oteai=${1:-target/release/oteai}
games=${2:-1000000}
players=${3:-200}
reach=${4:-$players}
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

# Writes games between players who span 800 Elo, in one of three layouts, and rates them. Each
# player meets anyone, or only those who are at most REACH places away.
measure() {
    awk -v layout="$1" -v games="$games" -v players="$players" -v reach="$reach" 'BEGIN {
        srand(1)
        if (layout == "bare") print "black,white,winner"
        if (layout == "mixed") print "id,date,black,white,size,komi,handicap,result"
        if (layout == "run") print "game,black,white,size,komi,handicap,rules,seed,winner,margin,reason," \
            "moves,black_seconds,white_seconds,black_playouts,white_playouts,opening,note,fingerprint"
        for (game = 0; game < games; game++) {
            if (game % 2) { other = black; black = white; white = other } else {
                do {
                    black = int(rand() * players); white = black + int(rand() * (2 * reach + 1)) - reach
                } while (white == black || white < 0 || white >= players)
            }
            stones = layout == "mixed" ? int(rand() * 4) : 0
            edge = 4.6 * (black - white) / players + 0.5 * stones
            winner = rand() < 1 / (1 + exp(-edge)) ? "B" : "W"
            names = "player-" black ",player-" white
            if (layout == "bare") print names "," winner
            if (layout == "mixed") printf "%d,2024-05-01,%s,%d,%s,%d,%s+R\n", game, names,
                rand() < 0.5 ? 9 : 19, rand() < 0.5 ? 0.5 : 6.5, stones ? stones + 1 : 0, winner
            if (layout == "run") printf "%d,%s,9,7.5,0,chinese,%d,%s,,resign,61,0.25,0.25,9000,9000,%d,,%016x\n",
                game, names, rand() * 2e9, winner, game / 2, game + 1
        }
    }' >"$dir/games.csv"
    env time -o "$dir/time" -f '%e %U %S %M' "$oteai" rate "$dir/games.csv" --json >"$dir/out"
    grep -q "^  \"games\": $games," "$dir/out" || { echo "not every game was rated" >&2; exit 1; }
    awk -v label="$2" '{ printf "%-52s %8.2f %8.2f %8.1f\n", label, $1, $2 + $3, $4 / 1024 }' "$dir/time"
}

printf '%-52s %8s %8s %8s\n' "$games games, $players players" seconds 'CPU s' 'peak MB'
measure bare "black, white and winner only"
measure run "games.csv of a run, with an opening for each pair"
measure mixed "ids and dates; 16 mixes of size, komi and handicap"
