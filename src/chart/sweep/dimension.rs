//! A swept key as the axis of a chart: a slot for each value, or for each range of values.

use std::borrow::Cow;
use std::collections::HashMap;

use plotters::style::RGBColor;

use super::survey::{MOST_DISTINCT, MOST_NAMES, Values};
use super::view::Sweep;
use crate::chart::labels::remark_if;
use crate::chart::theme::{LegendKey, Marks, Scale, line_colours, rounded};
use crate::text::{excerpt, swept_number};

/// Up to this many numbers can each be written along an axis.
const FEW_NUMBERS: usize = 12;

/// Among more cells than this, nobody can see which of them a tick is on.
const MOST_TICKED_CELLS: usize = 80;

pub(crate) struct Dimension {
    /// The key, or several keys if each slot is a row of a table.
    pub keys: Vec<usize>,
    pub name: String,
    /// One label for each slot.
    pub labels: Vec<String>,
    /// The colours that the user gave to slots.
    colours: Vec<(usize, RGBColor)>,
    /// The number that stands for each slot, and a scale that covers them. Words have neither.
    numbers: Option<(Vec<f64>, Scale)>,
    /// The slot of each value. Without it, the slots are equal parts of the scale.
    slots: Option<HashMap<String, usize>>,
    /// Whether neighbouring slots differ in other keys too, so that no line may join them.
    is_scattered: bool,
    /// Whether the axis must be to scale, however few or uneven its numbers are.
    is_to_scale: bool,
    /// What a caption must say about values that were pooled or left out.
    pub note: String,
}

impl Dimension {
    /// Gives a key at most `most` slots. More numbers than that are pooled in equal ranges.
    pub fn new(sweep: &Sweep, key: usize, most: usize) -> Dimension {
        let (mut dimension, styles, name) =
            (Dimension::unstyled(sweep, key, most), &sweep.data.values, &sweep.selection.keys[key].name);
        for (value, &slot) in dimension.slots.iter().flatten() {
            styles.label(name, value).inspect(|label| dimension.labels[slot] = (*label).into());
            dimension.colours.extend(styles.colour(name, value).map(|colour| (slot, colour)));
        }
        dimension
    }

    fn unstyled(sweep: &Sweep, key: usize, most: usize) -> Dimension {
        let (swept, values) = (&sweep.selection.keys[key], &sweep.survey.values[key]);
        let name = excerpt(swept.shown());
        let Some(ends) = values.range.filter(|_| !swept.is_case()) else {
            return Dimension::of_words(vec![key], name, &values.distinct, most);
        };
        let name = if values.in_percent() { format!("{name} (%)") } else { name };
        let is_log = swept.is_log && ends[0] > 0.0;
        let scale = match is_log {
            true => Scale::log(&format!("{name} (log scale)"), ends),
            false => Scale::linear(&name, ends),
        };

        let (numbers, slots, note): (Vec<f64>, _, _) = if values.distinct.len() > most {
            (centres(values, &scale, most), None, format!(" Pooled in {most} equal ranges of {name}."))
        } else {
            let cells = values.sorted();
            let numbers = cells.iter().flat_map(|cell| swept_number(cell)).collect();
            (numbers, Some(cells.into_iter().zip(0..).collect()), String::new())
        };
        let digits = if is_log || slots.is_none() { 3 } else { 6 };
        let written = |digits| numbers.iter().map(|number| rounded(*number, digits)).collect::<Vec<_>>();
        let mut ever_longer = (digits..=17).map(written);
        let labels =
            ever_longer.find(|own| own.windows(2).all(|pair| pair[0] != pair[1])).unwrap_or(written(digits));
        let is_scattered = slots.is_some() && sweep.is_scattered(key);
        let numbers = Some((numbers, scale));
        Dimension {
            keys: vec![key],
            name,
            labels,
            colours: Vec::new(),
            numbers,
            slots,
            is_scattered,
            is_to_scale: false,
            note,
        }
    }

    /// A slot for each value, named as the heading of its panel.
    pub fn of_panels(sweep: &Sweep, key: usize) -> Dimension {
        let (swept, values) = (&sweep.selection.keys[key], &sweep.survey.values[key]);
        let values = if swept.is_case() { values.distinct.clone() } else { values.sorted() };
        let title = |value: &String| sweep.panel_title(&[key], &vec![value.clone(); key + 1]);
        let words = Dimension::of_words(vec![key], String::new(), &values, MOST_DISTINCT);
        Dimension { labels: values.iter().map(title).collect(), ..words }
    }

    /// A slot for each row of a small table or sample, named by its values for `keys`.
    pub fn of_rows(sweep: &Sweep, keys: Vec<usize>) -> Dimension {
        let name = joined(&keys, |key| sweep.selection.keys[key].shown());
        let rows: Vec<String> =
            sweep.survey.rows.iter().map(|row| joined(&keys, |key| &row[key]).into()).collect();
        let label = |row: &Vec<String>| {
            let shown = keys.iter().map(|key| {
                sweep.data.values.label(&sweep.selection.keys[*key].name, &row[*key]).unwrap_or(&row[*key])
            });
            excerpt(&shown.collect::<Vec<_>>().join(" / "))
        };
        let labels = sweep.survey.rows.iter().take(MOST_NAMES).map(label).collect();
        Dimension { labels, ..Dimension::of_words(keys, excerpt(&name), &rows, MOST_NAMES) }
    }

    fn of_words(keys: Vec<usize>, name: String, words: &[String], most: usize) -> Dimension {
        let note = remark_if(words.len() > most, format!(" The first {most} values of {name} are shown."));
        let words = || words.iter().take(most);
        let labels =
            words().map(|word| if word.is_empty() { "not set".into() } else { excerpt(word) }).collect();
        let slots = Some(words().cloned().zip(0..).collect());
        Dimension {
            keys,
            name,
            labels,
            colours: Vec::new(),
            numbers: None,
            slots,
            is_scattered: false,
            is_to_scale: false,
            note,
        }
    }

    /// Orders the slots for the side of a map, where numbers rise and words are read from the top.
    pub fn upward(mut self) -> Dimension {
        if self.numbers.is_none() {
            let last = self.len() - 1;
            self.labels.reverse();
            self.slots.iter_mut().flat_map(HashMap::values_mut).for_each(|slot| *slot = last - *slot);
        }
        self
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Keeps the axis to scale, so that other numbers than its own have a place on it. Returns its ends, unless it has words.
    pub fn put_to_scale(&mut self) -> Option<[f64; 2]> {
        self.is_to_scale = true;
        self.numbers.as_ref().map(|(_, scale)| [0.0, 1.0].map(|end| scale.value_at(end)))
    }

    pub fn is_binned(&self) -> bool {
        self.slots.is_none()
    }

    pub fn slot<'a>(&self, value_of: impl Fn(usize) -> &'a str) -> Option<usize> {
        let cell = joined(&self.keys, value_of);
        if let Some(slots) = &self.slots {
            return slots.get(&*cell).copied();
        }
        let (_, scale) = self.numbers.as_ref()?;
        Some(bin_at(scale.fraction(swept_number(&cell)?), self.len()))
    }

    /// The gaps between neighbouring numbers, as shares of the axis.
    fn gaps(&self) -> impl Iterator<Item = f64> {
        self.numbers.iter().flat_map(|(numbers, scale)| {
            numbers.windows(2).map(|pair| scale.fraction(pair[1]) - scale.fraction(pair[0]))
        })
    }

    fn named(&self) -> Scale {
        Scale::names(&self.name, &self.labels)
    }

    /// The axis of a line chart, each slot's place on it, and the marks that suit it.
    /// Two numbers stand side by side, unless lines were asked for.
    pub fn for_lines(&self, has_lines: bool) -> (Scale, Vec<f64>, Marks) {
        let is_joined = self.is_to_scale || self.len() > 2 - usize::from(has_lines);
        // A list such as 0, 0.001, 0.01, 0.1 would be squeezed against one end.
        let is_squeezed = !self.is_binned() && self.len() <= FEW_NUMBERS && self.gaps().any(|gap| gap < 0.02);
        let in_slots = |marks| (self.named(), (0..self.len()).map(|slot| slot as f64).collect(), marks);
        let marks = if self.is_scattered { Marks::Scatter } else { Marks::DottedLine };
        match &self.numbers {
            Some(_) if is_joined && is_squeezed && !self.is_to_scale => in_slots(marks),
            Some((numbers, scale)) if is_joined => (scale.clone().with_headroom(), numbers.clone(), marks),
            _ => in_slots(Marks::Dots),
        }
    }

    /// The legend of a line for each slot.
    pub fn keys_of_lines(&self) -> Vec<LegendKey> {
        let name = |slot: usize| match &self.numbers {
            Some((_, scale)) if self.is_binned() => {
                let end = |slot: usize| rounded(scale.value_at(slot as f64 / self.len() as f64), 3);
                format!("{} to {}", end(slot), end(slot + 1))
            }
            _ => self.labels[slot].clone(),
        };
        let mut colours = line_colours(self.len(), self.numbers.is_some());
        self.colours.iter().for_each(|&(slot, colour)| colours[slot] = colour);
        colours.into_iter().enumerate().map(|(slot, colour)| LegendKey::new(name(slot), colour)).collect()
    }

    /// An axis on which all slots are equally wide. Its ticks are in the middle of cells, at even steps.
    pub fn for_cells(&self) -> Scale {
        let step = 1.0 / (self.len() as f64 - 1.0);
        let is_even = self.gaps().all(|gap| (gap - step).abs() < 0.1 * step);
        match &self.numbers {
            Some((_, scale)) if self.is_binned() => scale.clone(),
            Some((_, scale)) if is_even && self.len() > MOST_TICKED_CELLS => {
                scale.clone().padded(step / 2.0, step / 2.0)
            }
            _ => self.named(),
        }
    }
}

fn joined<'a>(keys: &[usize], text_of: impl Fn(usize) -> &'a str) -> Cow<'a, str> {
    match keys {
        [key] => text_of(*key).into(),
        _ => keys.iter().map(|key| text_of(*key)).collect::<Vec<_>>().join(" / ").into(),
    }
}

fn bin_at(fraction: f64, bins: usize) -> usize {
    ((fraction * bins as f64) as usize).min(bins - 1)
}

/// The mean place of each bin's sweep points. Whole numbers can lie far from the middle of their bin.
fn centres(values: &Values, scale: &Scale, bins: usize) -> Vec<f64> {
    let mut totals = vec![(0.0, 0.0); bins];
    for (number, count) in values.counted_numbers() {
        let fraction = scale.fraction(number);
        let (sum, points) = &mut totals[bin_at(fraction, bins)];
        *sum += fraction * count as f64;
        *points += count as f64;
    }
    let centre = |(bin, (sum, points)): (usize, (f64, f64))| {
        scale.value_at(if points > 0.0 { sum / points } else { (bin as f64 + 0.5) / bins as f64 })
    };
    totals.into_iter().enumerate().map(centre).collect()
}
