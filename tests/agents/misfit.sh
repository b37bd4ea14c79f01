#!/bin/sh
# Plays honestly until its second question, and then misbehaves in the way that $1 names.
# Every process that it starts is listed in the file `pids`.
echo $$ >> pids
case $1 in
    slow_start) sleep "$2" ;;
    grandchild | grandchild_exit | grandchild_hang)
        (trap '' HUP INT TERM; exec sleep 1000) &
        echo $! >> pids ;;
esac

questions=0
while read -r request _ promise _; do
    case $request in ATTACK | DEFEND) questions=$((questions + 1)) ;; esac
    if [ $questions -eq 2 ]; then
        case $1/$request in
            hang/*) echo "thinking hard" >&2; exec sleep 1000 ;;
            grandchild_hang/*) : > hanging; exec sleep 1000 ;;
            grandchild_exit/*) exit 4 ;;
            trickle/*) while :; do printf ' '; sleep 0.1; done ;;
            exit_mid_line/*) printf 'ATTACKING Ro'; echo "out of cheese" >&2; exit 3 ;;
            segfault/*) kill -s SEGV $$ ;;
            nonsense/ATTACK | nonsense/DEFEND)
                printf '=1+1,"\033[2J\377\n'
                printf '\033[31mafterthought\n' >&2
                continue ;;
            bad_results/RESULTS) echo "NOT OK"; continue ;;
            flood_line/*) exec tr '\0' x < /dev/zero ;;
            flood_lines/*) exec yes ;;
            flood_stderr/*) yes chatter | head -n 300000 >&2 ;;
            last_words/*) yes chatter | head -n 300000 >&2; echo "the last words" >&2; exit 1 ;;
        esac
    fi
    case $request in
        ATTACK) echo "ATTACKING Paper Paper" ;;
        DEFEND) echo "DEFENDING $promise" ;;
        RESULTS) echo "OK" ;;
        BYE) break ;;
    esac
done
# Only a bot that has played lingers, so that the probe stays quick.
if [ "$1" = ignore_bye ] && [ $questions -gt 1 ]; then
    trap '' HUP INT TERM
    exec sleep 1000
fi
