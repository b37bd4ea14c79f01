//! The crossings of all sweep points: a boundary against a swept key, or else a row for each sweep point.

use plotters::style::RGBColor;

use super::chart_data::{DrawnSearch, MOST_PANELS, Searches};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{
    ACCENTS, COLOURS, Estimate, Forest, ForestPanel, Legend, LegendKey, Note, Panels, Pattern, Plot, Scale,
    cut_rows, rounded,
};
use crate::error::{Error, Result, option};
use crate::order::Order;
use crate::scenario::shape::Axis;
use crate::text::{counted, swept_number};

/// More lines than this for several keys are split into panels, even if no key was chosen for the lines.
const FEW_LINES: usize = 4;

type KeyValues<'a> = Vec<(&'a str, &'a str)>;

/// Which lines go together. Each panel and each entry of the legend has the values of some keys.
struct Arranged<'a> {
    panels: Vec<KeyValues<'a>>,
    entries: Vec<KeyValues<'a>>,
    /// The lines, each with its panel and its entry.
    lines: Vec<([usize; 2], BoundaryLine<'a>)>,
}

impl<'a> Arranged<'a> {
    /// Gives the `chosen` key the legend, or else the first key. Returns None if the panels or the entries are too many.
    fn new(lines: Vec<BoundaryLine<'a>>, chosen: Option<&'a str>) -> Option<Arranged<'a>> {
        let first = lines[0].values.first().map(|(key, _)| *key);
        let chosen = chosen.filter(|key| lines[0].values.iter().any(|(own, _)| own == key));
        let key = chosen.or(first.filter(|_| lines.len() > FEW_LINES));
        let mut arranged = Arranged { panels: Vec::new(), entries: Vec::new(), lines: Vec::new() };
        for line in lines {
            let (entry, panel) = line.values.iter().partition(|(own, _)| key.is_none_or(|key| key == *own));
            let places = [(&mut arranged.panels, panel), (&mut arranged.entries, entry)].map(
                |(all, own): (_, KeyValues)| {
                    all.iter().position(|known| *known == own).unwrap_or_else(|| {
                        all.push(own);
                        all.len() - 1
                    })
                },
            );
            arranged.lines.push((places, line));
        }
        (arranged.panels.len() <= MOST_PANELS && arranged.entries.len() <= COLOURS.len()).then_some(arranged)
    }
}

/// The sweep points that share the values of all keys but one, each with its number for that key.
struct BoundaryLine<'a> {
    /// The values of the other keys that vary.
    values: KeyValues<'a>,
    points: Vec<(f64, &'a DrawnSearch)>,
}

/// The lines along a key, if it has numbers and the other keys leave few enough lines for all panels together.
fn lines_along<'a>(axis: &Axis, searches: &'a Searches) -> Option<Vec<BoundaryLine<'a>>> {
    let mut lines: Vec<BoundaryLine> = Vec::new();
    for search in &searches.points {
        let point = (swept_number(search.value(&axis.key))?, search);
        let values: Vec<_> = searches.varying(search).filter(|(key, _)| *key != axis.key).collect();
        match lines.iter().position(|line| line.values == values) {
            Some(place) => lines[place].points.push(point),
            None if lines.len() < COLOURS.len() * MOST_PANELS => {
                lines.push(BoundaryLine { values, points: vec![point] })
            }
            None => return None,
        }
    }
    lines.iter_mut().for_each(|line| line.points.order_by(|a, b| a.0.total_cmp(&b.0)));
    lines.iter().any(|line| line.points.len() > 1).then_some(lines)
}

impl BoundaryLine<'_> {
    fn path(&self) -> Vec<(f64, Estimate)> {
        self.points.iter().map(|(x, search)| (*x, search.crossing())).collect()
    }
}

/// Whether the mean falls through the level, if it goes the same way at every crossing.
fn falls(searches: &Searches) -> Option<bool> {
    let mut starts =
        searches.points.iter().filter(|search| search.instead().is_none()).map(|search| search.starts_above);
    starts.next().filter(|&first| starts.all(|own| own == first))
}

fn side(is_above: bool) -> &'static str {
    if is_above { "above" } else { "below" }
}

fn intervals(searches: &Searches) -> &'static str {
    match searches.points.iter().any(|search| search.row.low.is_some()) {
        true => "Bars span 95% intervals.",
        false => "The search placed no crossing.",
    }
}

fn sides(searches @ Searches { measure, level, key, .. }: &Searches) -> String {
    let sentence =
        |falls| format!(" At lower values of {key}, the mean of {measure} is {} {level}.", side(falls));
    falls(searches).map(sentence).unwrap_or_default()
}

pub(super) fn draw(data: &Data, searches: &Searches, gallery: &mut Gallery) -> Result<()> {
    let title = format!("Where {} crosses {}", searches.measure, searches.level);
    let Searches { x, lines, .. } = searches;
    let is_allowed = |axis: &&Axis| x.as_ref().map_or(lines.as_ref() != Some(&axis.key), |x| *x == axis.key);
    let axes = data.shape().axes.iter().filter(is_allowed);
    let along =
        axes.filter_map(|axis| Some((axis, Arranged::new(lines_along(axis, searches)?, lines.as_deref())?)));
    let Some((axis, Arranged { panels, entries, lines })) = along.min_by_key(|(_, own)| own.lines.len())
    else {
        if x.is_some() || lines.is_some() {
            let has_numbers =
                |axis: &Axis| searches.points.iter().all(|own| swept_number(own.value(&axis.key)).is_some());
            if !data.shape().axes.iter().filter(is_allowed).any(has_numbers) {
                let cause = "a boundary is drawn against a swept key whose values are numbers, and this leaves none for the x axis";
                return Err(Error::in_option(if x.is_some() { "x" } else { "lines" }, cause));
            }
            let cause = format!(
                "a boundary needs a key with several numbers along it, and at most {} lines in {MOST_PANELS} panels; \
                 {} keeps fewer points",
                COLOURS.len(),
                option("slices")
            );
            return Err(Error::in_option(if x.is_some() { "x" } else { "lines" }, cause));
        }
        return if searches.points.len() > 1 { draw_rows(searches, &title, gallery) } else { Ok(()) };
    };
    let numbers = lines.iter().flat_map(|(_, line)| &line.points).map(|(x, _)| *x);
    let in_percent =
        searches.points[0].row.keys.iter().any(|(key, value)| key == axis.key && value.ends_with('%'));
    let name = searches.labels.of(&axis.key) + if in_percent { " (%)" } else { "" };
    let x = match axis.log {
        true => Scale::log(&format!("{name} (log scale)"), numbers),
        false => Scale::of_values(&name, numbers),
    };
    let y = Scale::linear(&searches.key, searches.range).padded(0.04, 0.04);
    let padding = 0.05 + 0.012 * (entries.len() - 1).min(5) as f64;
    let x = x.padded(padding, padding);
    let heading = |values: &KeyValues| {
        let each =
            values.iter().map(|(key, value)| data.values.heading(key, &searches.labels.of(key), value));
        each.collect::<Vec<_>>().join(", ")
    };
    let panels = Panels::alike(panels.iter().map(heading), &x, &y);
    let colour = |entry: usize| {
        let chosen = entries[entry].iter().find_map(|(key, value)| data.values.colour(key, value));
        chosen.unwrap_or(if entries.len() == 1 || data.palette.is_grey { ACCENTS[1] } else { COLOURS[entry] })
    };
    let mut caption = format!("{}{}", intervals(searches), sides(searches));
    let shifted = (entries.len() > 1).then_some("Lines are shifted slightly sideways for legibility.");
    if let Some(shifted) = shifted {
        caption = format!("{caption} {shifted}");
    }
    // A sweep point that never crosses goes to the end where the boundary leaves the range.
    let top_is_above = falls(searches).unwrap_or(true);
    if searches.points.iter().any(|search| search.row.verdict == "none") {
        let ([top, bottom], level) = ([top_is_above, !top_is_above].map(side), &searches.level);
        caption += &format!(
            " A triangle at the top edge marks a point whose mean is {top} {level} at every scanned value, and one at the \
             bottom a point whose mean is {bottom}."
        );
    }
    for sentence in other_marks(searches) {
        caption = format!("{caption} {sentence}");
    }
    let keys = |name: &dyn Fn(&KeyValues) -> String| {
        let key = |(entry, values)| LegendKey::new(name(values), colour(entry)).of_line(Pattern(entry));
        Legend::Keys(entries.iter().enumerate().map(key).collect())
    };
    let legend = match entries[0][..] {
        [] => Legend::NONE,
        [(key, _)] => keys(&|values| data.values.shown(key, values[0].1)).headed(&searches.labels.of(key)),
        _ => keys(&|values| searches.named(values.iter().copied())),
    };
    let notes = notes(searches, top_is_above).into_iter().chain(shifted.map(Note::new));
    let legend = if gallery.options.bare { legend.noting(notes) } else { legend };
    let figure = panels.figure(&title, &caption, legend);
    gallery.add_panels("boundary", figure, &panels, &|panel, plot| {
        let own = lines.iter().filter(|([own, _], _)| *own == panel).map(|([_, entry], line)| (*entry, line));
        let lines: Vec<(usize, &BoundaryLine)> = own.collect();
        if let [(entry, line)] = lines[..] {
            plot.band(&line.path(), colour(entry));
        }
        let gaps = lines.iter().flat_map(|(_, line)| line.points.windows(2));
        let gap = gaps.map(|pair| x.fraction(pair[1].0) - x.fraction(pair[0].0)).fold(1.0, f64::min);
        let step = (11.0 / plot.rect.width).min(gap.min(2.5 * padding) * 0.7 / lines.len() as f64);
        for (place, &(entry, line)) in lines.iter().enumerate() {
            // The lines are set a little apart, or their bars and marks would cover each other.
            let shift = (place as f64 - (lines.len() - 1) as f64 / 2.0) * step;
            let aside = |at: f64| x.value_at(x.fraction(at) + shift);

            draw_line(plot, line, aside, searches.range, top_is_above, (colour(entry), Pattern(entry)));
        }
    })
}

/// A sentence for each kind of sweep point that has neither a plain dot nor a triangle.
fn other_marks(searches: &Searches) -> Vec<String> {
    let count =
        |holds: fn(&DrawnSearch) -> bool| searches.points.iter().filter(|search| holds(search)).count();
    let mut sentences = Vec::new();
    if count(|search| search.is_at_an_end) > 0 {
        sentences.push("A hollow marker's interval reaches an end of the range.".into());
    }
    if count(|search| !search.brackets.is_empty()) > 0 {
        sentences.push("Bars without a marker each hold one of several crossings.".into());
    }
    let unplaced = count(|search| search.row.low.is_none() && search.row.verdict != "none") as u64;
    if unplaced > 0 {
        let points = counted(unplaced, "point");
        sentences.push(format!("Nothing is drawn for {points} where the search placed no crossing."));
    }
    sentences
}

/// What the marks mean, for a chart without its caption.
fn notes(searches @ Searches { measure, level, points, .. }: &Searches, top_is_above: bool) -> Vec<Note> {
    let triangles = [(true, '▲'), (false, '▼')].into_iter().filter_map(|(is_up, triangle)| {
        let is_above = top_is_above == is_up;
        let is_drawn = points.iter().any(|own| own.row.verdict == "none" && own.starts_above == is_above);
        let text = format!("{triangle} where {measure} is always {} {level} in the scan", side(is_above));
        is_drawn.then(|| Note::new(text))
    });
    triangles.chain(other_marks(searches).into_iter().map(Note::new)).collect()
}

/// Draws a line with its bars and marks. `aside` gives the shifted x position of each.
fn draw_line(
    plot: &mut Plot,
    line: &BoundaryLine,
    aside: impl Fn(f64) -> f64,
    range: [f64; 2],
    top_is_above: bool,
    (colour, pattern): (RGBColor, Pattern),
) {
    let path: Vec<_> = line.path().into_iter().map(|(x, y)| (aside(x), y)).collect();
    let width = plot.curve_width();
    plot.dashed_line(&path.iter().map(|(x, y)| (*x, y.value)).collect::<Vec<_>>(), colour, width, pattern);
    for ((x, y), (_, search)) in path.into_iter().zip(&line.points) {
        match search.instead() {
            None => {
                plot.line(&[(x, y.low), (x, y.high)], colour, 1.75);
                plot.mark((x, y.value), 3.5, colour, pattern, search.is_at_an_end);
            }
            Some(_) if search.row.verdict == "none" => {
                let is_up = search.starts_above == top_is_above;
                plot.triangle((x, range[usize::from(is_up)]), is_up, colour);
            }
            Some(_) => {
                for ends in &search.brackets {
                    plot.line(&ends.map(|end| (x, end)), colour, 1.75);
                    for end in ends {
                        let (x, y) = plot.spot((x, *end));
                        plot.canvas.line([(x - 4.0, y), (x + 4.0, y)], colour, 1.0);
                    }
                }
            }
        }
    }
}

/// Draws a row for each sweep point, or for each of its crossings if it has several.
fn draw_rows(searches: &Searches, title: &str, gallery: &mut Gallery) -> Result<()> {
    let mut rows: Vec<(LegendKey, Estimate)> = Vec::new();
    for search in &searches.points {
        let point = searches.named(searches.varying(search));
        let key = |remark: Option<&str>| {
            LegendKey::new(remark.map_or(point.clone(), |remark| format!("{point} ({remark})")), ACCENTS[1])
        };
        for (number, &[low, high]) in (1..).zip(&search.brackets) {
            let remark = format!("crossing {number} of {}", search.brackets.len());
            rows.push((key(Some(&remark)), [f64::NAN, low, high].into()));
        }
        if search.brackets.is_empty() {
            rows.push((key(search.remark()), search.crossing()));
        }
    }
    let caption = format!("{}{}{}", intervals(searches), sides(searches), cut_rows(&mut rows));
    let (keys, estimates) = rows.into_iter().unzip();
    let scale = Scale::linear(&searches.key, searches.range);
    let crossings = ForestPanel::new(scale, estimates, |value| rounded(value, 4));
    gallery.add_forest("boundary", title, &caption, Forest::new(keys, vec![crossings]))
}
