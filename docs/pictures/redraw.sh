#!/bin/sh
# Draws the pictures that the README and the manual show.
set -eu
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: picture SCENARIO CHART FOLDER [COMMAND [FLAG...]]
picture() {
    name=$1 chart=$2 folder=$3
    shift 3
    [ $# -gt 0 ] || set -- run
    cargo run --quiet --release -- "$@" "scenarios/$name.toml" --out "$scratch/$name" --quiet >/dev/null
    cp "$scratch/$name/$chart.png" "$folder/$name-$chart.png"
}

picture default dominance output/gallery
picture honesty phase-map docs/pictures
cargo run --quiet --release -- plot "$scratch/honesty" --measure lie_rate --x points.lie_win.attacker \
    --where space.migration=0 --where space.migration=0.02 --where space.migration=0.04 --where space.migration=0.16 >/dev/null
cp "$scratch/honesty/measure.png" docs/pictures/honesty-measure.png
picture forgiveness sweep-shares docs/pictures
picture coexistence snapshots docs/pictures
picture rise-of-wash snapshots docs/pictures
picture evolving traits docs/pictures
picture nowak-may snapshots docs/pictures
picture ohtsuki sweep-win-rates docs/pictures
picture hawk-dove sweep-stationary "$scratch" theory --set 'sweep.game.parameters.c={from=2,to=8,count=61}'
mv "$scratch/hawk-dove" "$scratch/hawk-dove-theory"
picture hawk-dove sweep-dominance docs/pictures run --set 'sweep.game.parameters.c=[2,3,4,5,6,7,8]'
cargo run --quiet --release -- plot "$scratch/hawk-dove" --chart sweep-dominance --theory "$scratch/hawk-dove-theory" >/dev/null
cp "$scratch/hawk-dove/sweep-dominance.png" docs/pictures/hawk-dove-sweep-dominance.png
picture six-rules dominance docs/pictures
picture price-of-a-lie boundary docs/pictures \
    threshold --key points.lie_win.attacker --from 0 --to 30 --measure dominance.honest
picture what-matters sensitivity docs/pictures sensitivity --measure dominance.honest
cargo run --quiet --release -- threshold scenarios/price-by-rule.toml --out "$scratch/price-by-rule" --quiet \
    --key points.lie_win.attacker --from 0 --to 30 --measure dominance.honest --within 0.5 >/dev/null
sed 's|\.\./\.\./output/\(.*\)-[a-z]*"|\1"|' scenarios/figures/price-of-a-lie.toml >"$scratch/figures.toml"
cargo run --quiet --release -- plot "$scratch/price-of-a-lie" --figure "$scratch/figures.toml" --dpi 200 \
    --out "$scratch/paper" >/dev/null
cp "$scratch"/paper/*.png docs/pictures
picture contest-2010 champion docs/pictures search --goal win

cargo run --quiet --release -- contest examples/class --out "$scratch/class" --quiet >/dev/null
cp "$scratch/class/standings.png" docs/pictures/contest-standings.png
