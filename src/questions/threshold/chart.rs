//! The measure along the searched key, and where it crosses the level.

use plotters::style::WHITE;

use super::boundary_chart;
use super::chart_data::{MOST_PANELS, Searches};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::remark_if;
use crate::chart::theme::{
    ACCENTS, Legend, LegendKey, Note, Panels, Pattern, SOFT_INK, Scale, Symbol, blend,
};
use crate::error::Result;
use crate::text::counted;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let searches = Searches::read(data, gallery.options)?;
    let Searches { points, key, range, measure, level, labels, fixed, .. } = &searches;
    let fixed = searches.named(fixed.iter().map(|(key, value)| (key.as_str(), value.as_str())));
    let slice = if fixed.is_empty() { String::new() } else { format!(" where {fixed}") };
    let each = if points.len() > 1 { "each " } else { "" };
    gallery.source = format!("{}{slice}, {each}of {}", counted(points.len() as u64, "point"), gallery.source);
    boundary_chart::draw(data, &searches, gallery)?;
    let shown: Vec<_> = points.iter().step_by(points.len().div_ceil(MOST_PANELS).max(1)).collect();
    let titles = shown.iter().map(|search| {
        let values = searches.varying(search).map(|(key, value)| {
            data.values.heading(key, labels.given(key).or(key.rsplit('.').next()).unwrap_or(key), value)
        });
        let values = values.collect::<Vec<_>>().join(", ");
        match search.remark() {
            Some(remark) if values.is_empty() => remark.into(),
            Some(remark) => format!("{values}: {remark}"),
            None => values,
        }
    });
    let means = shown.iter().flat_map(|search| {
        search.scan.iter().flat_map(|(_, mean)| [mean.low, mean.high]).chain([search.row.level])
    });
    let y = if searches.is_in_points {
        Scale::linear(measure, means)
    } else {
        Scale::percent_covering(measure, means)
    }
    .with_headroom();
    let panels = Panels::alike(titles, &Scale::linear(key, *range).with_headroom(), &y);
    let some = remark_if(shown.len() < points.len(), format!(" {} of the points are shown.", shown.len()));
    let has_one = shown.iter().any(|search| search.instead().is_none());
    let has_several = shown.iter().any(|search| !search.brackets.is_empty());
    let has_none = !has_one && !has_several && shown.iter().all(|search| search.row.verdict != "several");

    let sentences = [
        (true, "Dots are the means at the scanned values, in a band of 95% intervals."),
        (has_one, " An upright line marks a single crossing, and its 95% interval is shaded."),
        (has_several, " Where there are several crossings, each is in a shaded interval."),
        (has_none, " No crossing was confirmed."),
    ];
    let caption: String = sentences.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    let shade = blend(ACCENTS[1], WHITE, 0.75);
    let keys = [
        Some(LegendKey::new("mean", ACCENTS[0]).of_line(Pattern(0))),
        (has_one || has_several).then(|| LegendKey::new("crossing", shade)),
    ];
    let note =
        shown.iter().any(|search| !search.mixtures.is_empty()).then(|| Note::on_mixtures(Symbol::Ring));
    let notes = [Note::on(Symbol::Line, &format!("the level, {level}"))].into_iter().chain(note);
    let legend = Legend::Keys(keys.into_iter().flatten().collect()).noting(notes);
    let figure = panels.figure(&format!("Where {measure} crosses {level}"), &(caption + &some), legend);
    gallery.add_panels("threshold", figure, &panels, &|panel, plot| {
        let (search, [bottom, top]) = (shown[panel], [0.0, 1.0].map(|fraction| y.value_at(fraction)));
        let crossing = search.crossing();

        for &[low, high] in &search.brackets {
            plot.block([(low, top), (high, bottom)], shade);
            // Two intervals may share an end.
            for end in [low, high] {
                plot.line(&[(end, bottom), (end, top)], WHITE, 1.5);
            }
        }
        if crossing.value.is_finite() {
            plot.block([(crossing.low, top), (crossing.high, bottom)], shade);
            plot.line(&[(crossing.value, bottom), (crossing.value, top)], ACCENTS[1], 1.2);
        }
        plot.line(&range.map(|end| (end, search.row.level)), SOFT_INK, 1.0);
        plot.band(&search.scan, ACCENTS[0]);
        let path: Vec<_> = search.scan.iter().map(|(x, mean)| (*x, mean.value)).collect();
        plot.curve(&path, ACCENTS[0]);
        let radius = 1.7 * plot.curve_width();
        path.iter().filter(|(_, mean)| mean.is_finite()).for_each(|at| plot.dot(*at, radius, ACCENTS[0]));
        search.mixtures.iter().for_each(|at| plot.mark(*at, radius, ACCENTS[0], Pattern(0), true));
    })
}
