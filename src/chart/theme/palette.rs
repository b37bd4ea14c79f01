//! One colour for each strategy, the same in every chart of a folder.

use plotters::style::{RGBColor, WHITE};

use super::INK;
use super::legend::Key;

/// Six of Okabe and Ito's colours and two of Paul Tol's, which are made for colour-blind readers, and
/// four that keep their distance from those and are dark enough for a line.
pub(in crate::chart) const COLOURS: [RGBColor; 12] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x1a, 0x11, 0x11),
    RGBColor(0x66, 0x55, 0x00),
    RGBColor(0x99, 0x77, 0xff),
    RGBColor(0xd9, 0xd0, 0x2b),
];

/// The colour of every strategy that has none of its own.
pub(in crate::chart) const OTHERS: RGBColor = RGBColor(0xb8, 0xbb, 0xc0);

/// For what is not a strategy, such as a move or a cause of death.
pub(in crate::chart) const ACCENTS: [RGBColor; 3] =
    [RGBColor(0x35, 0x97, 0x8f), RGBColor(0x62, 0x1a, 0x70), RGBColor(0xd4, 0xa7, 0x4f)];

/// The colour that lies `share` of the way from one to another.
pub(in crate::chart) fn blend(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel =
        |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// Black or white, whichever is easier to read on this colour.
pub(in crate::chart) fn ink_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let brightness = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if brightness < 135.0 { WHITE } else { INK }
}

/// Strategies are numbered by their place in the manifest.
pub(in crate::chart) struct Palette {
    names: Vec<String>,
    colours: Vec<Option<RGBColor>>,
    /// The strategies whose colours the user chose.
    chosen: Vec<usize>,
}

/// A strategy with a colour of its own, or all those without.
pub(in crate::chart) struct Group {
    pub key: Key,
    pub members: Vec<usize>,
}

impl Palette {
    /// Gives colours to the strategies of most `weight`. They go out in order of name, so that two
    /// runs of one scenario look alike.
    pub fn new(names: &[String], weight: impl Fn(usize) -> f64) -> Palette {
        let mut leaders: Vec<usize> = (0..names.len()).collect();
        leaders.sort_by(|a, b| weight(*b).total_cmp(&weight(*a)));
        leaders.truncate(COLOURS.len());
        leaders.sort();
        let mut colours = vec![None; names.len()];
        for (leader, colour) in leaders.into_iter().zip(COLOURS) {
            colours[leader] = Some(colour);
        }
        Palette { names: names.to_vec(), colours, chosen: Vec::new() }
    }

    /// Gives strategies the user's colours. Any other that had one of these moves to a spare colour.
    pub fn choose(&mut self, choices: &[(usize, RGBColor)]) {
        for (strategy, colour) in choices {
            self.colours[*strategy] = Some(*colour);
            self.chosen.push(*strategy);
        }
        for strategy in 0..self.colours.len() {
            let is_taken = self.chosen.iter().any(|other| self.colours[*other] == self.colours[strategy]);
            if is_taken && !self.is_chosen(strategy) {
                self.colours[strategy] =
                    COLOURS.into_iter().find(|spare| !self.colours.contains(&Some(*spare)));
            }
        }
    }

    pub fn is_chosen(&self, strategy: usize) -> bool {
        self.chosen.contains(&strategy)
    }

    /// The leaders' colours.
    pub fn colours(&self) -> impl Iterator<Item = RGBColor> {
        self.colours.iter().flatten().copied()
    }

    pub fn name(&self, strategy: usize) -> &str {
        &self.names[strategy]
    }

    pub fn is_leader(&self, strategy: usize) -> bool {
        self.colours[strategy].is_some()
    }

    pub fn colour(&self, strategy: usize) -> RGBColor {
        self.colours[strategy].unwrap_or(OTHERS)
    }

    pub fn key(&self, strategy: usize) -> Key {
        Key::new(self.name(strategy), self.colour(strategy))
    }

    /// The leaders among `strategies` in order of name, and then the rest as one.
    pub fn groups(&self, strategies: impl IntoIterator<Item = usize>) -> Vec<Group> {
        let strategies: std::collections::BTreeSet<usize> = strategies.into_iter().collect();
        let (leaders, rest): (Vec<usize>, _) = strategies.into_iter().partition(|one| self.is_leader(*one));
        let group = |members: Vec<usize>| {
            let name = match members[..] {
                [only] => self.name(only).into(),
                _ => format!("{} others", members.len()),
            };
            Group { key: Key::new(name, self.colour(members[0])), members }
        };
        let members = leaders.into_iter().map(|leader| vec![leader]).chain([rest]);
        members.filter(|members| !members.is_empty()).map(group).collect()
    }

    pub fn keys(&self, strategies: impl IntoIterator<Item = usize>) -> Vec<Key> {
        self.groups(strategies).into_iter().map(|group| group.key).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weightiest_twelve_get_colours_and_the_rest_are_grouped() {
        let names: Vec<String> = (0..25).map(|number| format!("s{number:02}")).collect();
        let groups = Palette::new(&names, |strategy| strategy as f64).groups(0..25);
        assert_eq!((groups[0].key.name.as_str(), groups[0].key.colour), ("s13", COLOURS[0]));
        assert_eq!((groups[12].key.name.as_str(), groups[12].key.colour), ("13 others", OTHERS));
        assert_eq!(groups[12].members, (0..13).collect::<Vec<_>>());
    }
}
