//! What charts say about sweeps, measures and groups, read back from SVG that is drawn in memory.

#[path = "../common/mod.rs"]
mod common;
mod events;
mod for_print;
mod honest_marks;
mod measures;
mod names;

use rockbluff::{Experiment, Loader, Options, PlotOptions, Results, Scenario};

/// With one bout `lucifer` takes over, and with more the other two share the room.
const DUEL: &str = "replicates = 6\nrounds = 30\nrules = { capacity = 24, noise = 0.02 }\n\
                    population = { grim = 6, lucifer = 12, tit-for-tat = 6 }\n";
const TWO_KEYS: &str = "[sweep]\n'points.lie_win.attacker' = [4, 8, 12]\n'rules.bouts' = [1, 3, 8]\n";
const LIE: &str = "points.lie_win.attacker";

const BLUE: &str = "#0072b2";
const VERMILION: &str = "#d55e00";
const WHITE: &str = "#ffffff";

fn scenario(parts: &[&str]) -> Scenario {
    Loader::new().parse("s", &parts.concat()).unwrap()
}

fn play(experiment: Result<Experiment, rockbluff::Error>) -> Results {
    experiment.unwrap().play(&Options::new()).unwrap()
}

fn run(parts: &[&str]) -> Results {
    play(Experiment::run(&scenario(parts)))
}

/// Small pictures have the same layout, and keep the tests fast.
fn options(flags: &str) -> PlotOptions {
    common::plot_options(&format!("--svg --size 300x300 {flags}"))
}

#[track_caller]
fn chart(results: &Results, name: &str, flags: &str) -> Svg {
    first_svg(results, &options(&format!("--chart {name} {flags}")))
}

#[track_caller]
fn first_svg(results: &Results, options: &PlotOptions) -> Svg {
    let pictures = options.draw(results).unwrap().pictures;
    Svg(String::from_utf8(pictures.into_iter().find(|own| own.name.ends_with(".svg")).unwrap().bytes)
        .unwrap())
}

#[track_caller]
fn assert_refused(results: &Results, flags: &str, cause: &str) {
    let error = options(flags).draw(results).map(|_| ()).unwrap_err().to_string();
    assert!(error.contains(cause), "{flags}: {error}");
}

#[derive(PartialEq)]
struct Svg(String);

#[derive(Clone, Copy)]
struct Element<'a>(&'a str);

impl<'a> Element<'a> {
    fn get(self, attribute: &str) -> &'a str {
        self.0
            .split_once(&format!(" {attribute}=\""))
            .and_then(|(_, rest)| rest.split('"').next())
            .unwrap_or("")
    }

    fn number(self, attribute: &str) -> f64 {
        self.get(attribute).parse().unwrap()
    }

    fn text(self) -> &'a str {
        self.0.split("</text>").next().unwrap().rsplit('>').next().unwrap()
    }

    /// The centre of a circle or a regular polygon.
    fn centre(self) -> Option<(f64, f64)> {
        if self.0.starts_with("<circle") {
            return Some((self.number("cx"), self.number("cy")));
        }
        let corners = self.0.starts_with("<polygon").then(|| self.points())?;
        let mean = |of: fn(&(f64, f64)) -> f64| corners.iter().map(of).sum::<f64>() / corners.len() as f64;
        Some((mean(|own| own.0), mean(|own| own.1)))
    }

    fn points(self) -> Vec<(f64, f64)> {
        let pairs = self.get("points").split(' ').map(|pair| pair.split_once(',').unwrap());
        pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
    }
}

impl Svg {
    fn all(&self, tag: &str) -> Vec<Element<'_>> {
        self.0.lines().filter(|line| line.starts_with(&format!("<{tag} "))).map(Element).collect()
    }

    fn filled(&self, tag: &str, colour: &str) -> Vec<Element<'_>> {
        self.all(tag).into_iter().filter(|own| own.get("fill") == colour).collect()
    }

    fn bands(&self) -> Vec<Element<'_>> {
        self.all("polygon").into_iter().filter(|own| !own.get("opacity").is_empty()).collect()
    }

    fn texts(&self) -> Vec<&str> {
        self.all("text").into_iter().map(Element::text).collect()
    }

    fn says(&self, words: &str) -> bool {
        self.texts().join(" ").contains(words)
    }

    #[track_caller]
    fn label(&self, text: &str) -> Element<'_> {
        self.all("text")
            .into_iter()
            .find(|own| own.text() == text)
            .unwrap_or_else(|| panic!("no {text}: {:?}", self.texts()))
    }

    /// The swatch or the marker that the legend gives a name.
    #[track_caller]
    fn sample(&self, name: &str) -> Element<'_> {
        let label = self.label(name).0;
        Element(self.0.lines().take_while(|line| *line != label).last().unwrap())
    }

    #[track_caller]
    fn swatch(&self, name: &str) -> &str {
        self.sample(name).get("fill")
    }

    /// The centres of the markers of a colour, whatever their shape, except the legend's.
    fn markers(&self, colour: &str) -> Vec<(f64, f64)> {
        let lines: Vec<Element> = self.0.lines().chain([""]).map(Element).collect();
        let marker = |pair: &[Element]| {
            let is_solid = pair[0].get("fill") == colour && pair[0].get("opacity").is_empty();
            let (x, y) = pair[0].centre().filter(|_| is_solid)?;
            let is_key = pair[1].0.starts_with("<text")
                && pair[1].number("x") > x
                && (pair[1].number("y") - y).abs() < pair[1].number("font-size");
            (!is_key).then_some((x, y))
        };
        lines.windows(2).filter_map(marker).collect()
    }

    /// A little above the highest tick of an axis of percentages.
    fn top(&self) -> f64 {
        let ticks = self
            .all("text")
            .into_iter()
            .filter(|own| own.text().ends_with('%') && own.get("text-anchor") == "end");
        ticks.map(|tick| tick.number("y") - 2.0 * tick.number("font-size")).fold(f64::MAX, f64::min)
    }

    /// The share that a height stands for, on an axis of percentages.
    fn share_at(&self, y: f64) -> f64 {
        let is_tick = |own: &&Element| own.text().ends_with('%') && own.get("text-anchor") == "end";
        let texts = self.all("text");
        let [low, high] = [0, 1].map(|place| *texts.iter().filter(is_tick).nth(place).unwrap());
        // A text's baseline lies under its tick.
        let height = |tick: Element| tick.number("y") - 0.35 * tick.number("font-size");
        let step = high.text().trim_end_matches('%').parse::<f64>().unwrap() / 100.0;
        assert_eq!(low.text(), "0%");
        step * (height(low) - y) / (height(low) - height(high))
    }

    fn dots(&self, colour: &str) -> Vec<f64> {
        self.markers(colour).into_iter().map(|(_, y)| self.share_at(y)).collect()
    }

    /// The shares at the corners of each line of a colour.
    fn curves(&self, colour: &str) -> Vec<Vec<f64>> {
        // The legend's lines lie above the axis.
        let lines = self
            .all("polyline")
            .into_iter()
            .filter(|own| own.get("stroke") == colour && own.points()[0].1 >= self.top());
        lines.map(|line| line.points().into_iter().map(|(_, y)| self.share_at(y)).collect()).collect()
    }
}

/// To within what a picture can show.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.003);
    assert!(is_close, "{found:?} against {expected:?}");
}

fn has(keys: &rockbluff::Keys, key: &str, value: &str) -> bool {
    keys.iter().any(|pair| pair == (key, value))
}
