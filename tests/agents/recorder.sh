#!/bin/sh
# Always plays $2 and promises $3. Keeps each byte that it is sent in a file named after $1 and its seed.
log=$1.$ROCKBLUFF_SEED.log
: > "$log"
while IFS= read -r line; do
    printf '%s\n' "$line" >> "$log"
    case $line in
        ATTACK*) printf ' attacking  %s %s \r\n' "$2" "$3" ;;
        DEFEND*) echo "DEFENDING $2" ;;
        RESULTS*) echo "${4:-OK}" ;;
    esac
done
