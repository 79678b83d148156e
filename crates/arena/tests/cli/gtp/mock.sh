#!/bin/sh
# A tiny GTP engine for tests. It plays the moves in $MOVES and then passes.
# Usage: mock.sh [FAULT [always]]. The fault strikes at one genmove in all, or at every one.
echo $$ >> pids
fault=${1:-none}
answer() { printf '= %s\n\n' "$*"; }
strikes() { [ "$fault" != none ] && { [ "$1" = always ] || mkdir struck 2>/dev/null; }; }

[ -n "$BANNER" ] && echo "$BANNER"
echo "mock is ready in $PWD" >&2
while read -r command first second rest; do
    echo "$command $first $second $rest" >> heard
    case $command in
    list_commands) answer "$COMMANDS" ;;
    name) answer "$NAME" ;;
    version) answer "$(cat version 2>/dev/null)" ;;
    clear_board) [ -d refused ] || moves=$MOVES; answer ;;
    final_status_list) [ "$DEAD" = crash ] && exit 1; answer "$DEAD" ;;
    place_free_handicap) answer "$STONES" ;;
    refuse) printf '? not today\n\n' ;;
    quit) answer; echo farewell >> heard; exit ;;
    "${GENMOVE:-genmove}" | kgs-genmove_cleanup)
        if strikes "$2"; then
            case $fault in
            crash) echo "out of liberties" >&2; exit 3 ;;
            deserter) sleep 600 & echo $! >> pids; exit 4 ;;
            toil) i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; exit 3 ;;
            orphan) (sh -c 'i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done' &) | cat; answer resign ;;
            banner) printf '=====\n\n'; answer pass ;;
            signal) kill -KILL $$ ;;
            hang) sleep 600 & echo $! >> pids; touch hanging; wait ;;
            flood) yes '= D4' ;;
            long-line) yes | tr -d '\n' ;;
            chatter) echo "thinking hard"; answer pass ;;
            nonsense) answer banana ;;
            illegal) answer T19 ;;
            refusal) printf '? cannot think\n\n' ;;
            noise) head -c 300000 /dev/zero >&2; answer pass ;;
            leave) answer resign; exit ;;
            work) sh -c 'i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done'; answer resign ;;
            rest) sleep 1; answer resign ;;
            esac
        else
            answer "$(next=${moves%% *}; echo "${next:-pass}")"
            case $moves in *' '*) moves=${moves#* } ;; *) moves= ;; esac
        fi ;;
    play)
        if [ "$second" = "$REFUSED" ] && mkdir refused 2>/dev/null; then
            printf '? illegal move\n\n'
        else
            answer
        fi ;;
    *) answer ;;
    esac
done
