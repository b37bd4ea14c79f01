#!/bin/sh
# Draws the pictures that the README and the manual show.
set -eu
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rockbluff() {
    cargo run --quiet --release -- "$@" >/dev/null
}

# Usage: play SCENARIO [COMMAND [FLAG...]]
play() {
    name=$1
    shift
    [ $# -gt 0 ] || set -- run
    rockbluff "$@" "scenarios/$name.toml" --out "$scratch/$name" --quiet
}

# Usage: picture SCENARIO CHART [COMMAND [FLAG...]]
picture() {
    name=$1 chart=$2
    shift 2
    play "$name" "$@"
    cp "$scratch/$name/$chart.png" "docs/pictures/$name-$chart.png"
}

# Draws a scenario that has been played. Usage: replot SCENARIO CHART [FLAG...]
replot() {
    name=$1 chart=$2
    shift 2
    rockbluff plot "$scratch/$name" "$@"
    cp "$scratch/$name/$chart.png" "docs/pictures/$name-$chart.png"
}

picture default dominance
picture cycle tournaments
picture catalogue dominance
picture populations dominance
picture noisy-dilemma dominance
picture lizard-spock snapshots
picture price-by-noise boundary \
    threshold --key points.lie_win.attacker --from 0 --to 30 --measure dominance.honest --within 0.5

picture honesty phase-map
replot honesty measure --measure lie_rate --x points.lie_win.attacker \
    --where space.migration=0 --where space.migration=0.02 --where space.migration=0.04 --where space.migration=0.16
picture forgiveness sweep-shares
picture coexistence snapshots
picture rise-of-wash snapshots
picture evolving traits
picture nowak-may snapshots
picture kaleidoscope snapshots
picture invasion-of-liars boundary \
    threshold --key events.liars.add.lucifer --from 1 --to 200 --measure survival.tit-for-tat
picture mobility threshold threshold --key space.migration --from 0.5 --to 8.5 --measure coexistence --within 0.2
picture szabo-toke threshold threshold --key game.parameters.b --from 1.5 --to 2 --measure survival.cooperate
play gossip
replot gossip measure --measure lie_rate --x reputation.observed --lines reputation.opinions
picture lie-detection boundary threshold --key detection.hit --from 0 --to 1 --measure lie_rate
picture leading-eight sweep-stationary theory
play ohtsuki
replot ohtsuki measure --measure win.cooperate --x space.neighbours --lines game.parameters.b
play hawk-dove theory --set 'sweep.game.parameters.c={from=2,to=8,count=61}'
mv "$scratch/hawk-dove" "$scratch/theory"
play hawk-dove run --set 'sweep.game.parameters.c=[2,3,4,5,6,7,8]'
replot hawk-dove sweep-dominance --chart sweep-dominance --theory "$scratch/theory"
picture six-rules dominance
picture price-of-a-lie boundary \
    threshold --key points.lie_win.attacker --from 0 --to 30 --measure dominance.honest
picture what-matters sensitivity sensitivity --measure dominance.honest
play price-by-rule threshold --key points.lie_win.attacker --from 0 --to 30 --measure dominance.honest --within 0.5
sed 's|\.\./\.\./output/\(.*\)-[a-z]*"|\1"|' scenarios/figures/price-of-a-lie.toml >"$scratch/figures.toml"
rockbluff plot "$scratch/price-of-a-lie" --figure "$scratch/figures.toml" --dpi 200 \
    --out "$scratch/paper"
cp "$scratch"/paper/*.png docs/pictures
picture contest-2010 champion search --goal win

rockbluff contest examples/class --out "$scratch/class" --quiet
cp "$scratch/class/standings.png" docs/pictures/contest-standings.png
