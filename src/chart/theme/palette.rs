//! One colour for each strategy, which depends on its name and so is the same in every folder.

use std::collections::BTreeSet;

use plotters::style::RGBColor;

use super::INK;
use super::colours::{COLOURS, OTHERS, blend};
use super::legend::LegendKey;
use super::pattern::Pattern;
use super::roster::{Role, Roster};
use crate::order::{IntoTree, Order};
use crate::text::fold;

/// The strategy that owns each colour. The first few are the original four bots, which always keep theirs.
const OWNERS: [&str; COLOURS.len()] = [
    "angel",
    "lucifer",
    "streetfighter",
    "wash",
    "tit-for-tat",
    "grim",
    "generous-tit-for-tat",
    "tit-for-two-tats",
    "random",
    "win-stay-lose-shift",
    "prober",
    "sneak",
];
const RESERVED: usize = 4;

pub(crate) struct Palette {
    pub roster: Roster,
    colours: Vec<Option<RGBColor>>,
    /// The subjects whose colours the user chose.
    chosen: Vec<usize>,
    /// The folded actions of a `[game]` that own the reserved colours in place of those bots.
    actions: Vec<String>,
    /// Whether the leaders have greys, which are chosen for areas.
    pub is_grey: bool,
}

/// A strategy or a group with a colour of its own, or all those without.
pub(crate) struct ColourGroup {
    pub key: LegendKey,
    pub members: Vec<usize>,
}

impl Palette {
    /// Gives colours to the first `actions` or the original four bots, to groups, and then to the strategies of most
    /// `weight`.
    pub fn new(roster: Roster, actions: &[String], weight: impl Fn(usize) -> f64) -> Palette {
        let (subjects, chosen) = (roster.0.len(), Vec::new());
        let actions = actions.iter().take(RESERVED).map(|action| fold(action)).collect();
        let mut palette = Palette { roster, colours: vec![None; subjects], chosen, actions, is_grey: false };
        let roster = &palette.roster;
        let mut leaders: Vec<usize> =
            (0..subjects).filter(|own| roster.0[*own].role != Role::Measured).collect();
        let rank = |own: usize| {
            (roster.shows_alone(own), roster.0[own].role == Role::Group || palette.has_reserved_colour(own))
        };
        leaders.order_by(|a, b| rank(*b).cmp(&rank(*a)).then(weight(*b).total_cmp(&weight(*a))));
        leaders.truncate(COLOURS.len());
        // Where two want one colour, neither their weights nor hiding decides who gets it.
        leaders.order_by_key(|own| (palette.owned_colour(*own).is_none(), *own));
        let measured: Vec<usize> = roster.having(Role::Measured).collect();
        for choices in [1, usize::MAX] {
            for &leader in &leaders {
                palette.colours[leader] = palette.colours[leader].or(palette.spare(leader, choices));
            }
        }
        for (place, group) in measured.into_iter().enumerate() {
            palette.colours[group] =
                palette.spare(group, usize::MAX).or(Some(COLOURS[place % COLOURS.len()]));
        }
        palette
    }

    /// A palette for lines that stand for something other than strategies.
    pub fn of_keys(keys: &[LegendKey]) -> Palette {
        let roster = Roster::of_strategies(keys.iter().map(|key| &key.name));
        let colours = keys.iter().map(|key| Some(key.colour)).collect();
        Palette { roster, colours, chosen: Vec::new(), actions: Vec::new(), is_grey: false }
    }

    fn owned_colour(&self, subject: usize) -> Option<usize> {
        let mut owners =
            self.actions.iter().map(String::as_str).chain(OWNERS.into_iter().skip(self.actions.len()));
        let name = fold(&self.roster.0[subject].name);
        owners.position(|owner| owner == name)
    }

    /// The colours that a subject would have, best first: its own or one picked by the hash of its name.
    /// The palest colour comes late, and the reserved colours last.
    fn preferences(&self, subject: usize) -> impl Iterator<Item = RGBColor> {
        let (reserved, rest) = COLOURS.split_at(RESERVED);
        let (free, palest) = rest.split_at(rest.len() - 1);
        let start = usize::from(blake3::hash(fold(&self.roster.0[subject].name).as_bytes()).as_bytes()[0]);
        let others = free.iter().cycle().skip(start).take(free.len()).chain(palest).chain(reserved).copied();
        self.owned_colour(subject).map(|place| COLOURS[place]).into_iter().chain(others)
    }

    /// The first of a subject's best `choices` that nobody has.
    fn spare(&self, subject: usize, choices: usize) -> Option<RGBColor> {
        let mut best = self.preferences(subject).take(choices);
        best.find(|colour| !self.colours.contains(&Some(*colour)))
    }

    /// Gives subjects the user's colours. Any other that had one of these moves to a spare colour.
    pub fn choose(&mut self, choices: &[(usize, RGBColor)]) {
        for (subject, colour) in choices {
            self.colours[*subject] = Some(*colour);
            self.chosen.push(*subject);
        }
        for subject in 0..self.colours.len() {
            let is_taken = self.chosen.iter().any(|other| self.colours[*other] == self.colours[subject]);
            if is_taken && !self.chosen.contains(&subject) {
                self.colours[subject] = self.spare(subject, usize::MAX);
            }
        }
    }

    /// Gives the leaders evenly spaced greys, except those whose colours the user chose. Neighbours differ by two steps or more
    /// where that can be.
    pub fn turn_grey(&mut self) {
        let subjects = (0..self.colours.len()).filter(|own| self.roster.0[*own].role != Role::Measured);
        let (leaders, rest): (Vec<usize>, Vec<usize>) =
            subjects.filter(|own| self.roster.drawn_as(*own) == *own).partition(|own| self.is_leader(*own));
        // The grey of the rest must stay paler than any leader's.
        let (darkest, palest) = (50.0, if rest.is_empty() { 195.0 } else { 150.0 });
        for (place, &leader) in leaders.iter().enumerate().filter(|(_, own)| !self.chosen.contains(own)) {
            let step = if place % 2 == 0 { leaders.len() / 2 + place / 2 } else { place / 2 };
            let grey = (darkest + (palest - darkest) * step as f64 / (leaders.len() - 1).max(1) as f64) as u8;
            self.colours[leader] = Some(RGBColor(grey, grey, grey));
        }
        self.is_grey = true;
    }

    /// The colour of a subject's line. A grey that suits an area can be too pale for one.
    pub fn line_colour(&self, subject: usize) -> RGBColor {
        let is_darkened = self.is_grey && self.is_leader(subject) && !self.chosen.contains(&subject);
        if is_darkened { blend(self.colour(subject), INK, 0.45) } else { self.colour(subject) }
    }

    /// The pattern of a subject's line, by its place among the leaders.
    pub fn pattern(&self, subject: usize) -> Pattern {
        let own = self.roster.drawn_as(subject);
        let before =
            (0..own).filter(|other| self.roster.drawn_as(*other) == *other && self.is_leader(*other));
        Pattern(if self.is_leader(subject) { before.count() } else { 0 })
    }

    fn has_reserved_colour(&self, subject: usize) -> bool {
        self.owned_colour(subject).is_some_and(|place| place < RESERVED)
    }

    /// Whether a subject keeps its colour however many others there are.
    pub fn is_fixed(&self, subject: usize) -> bool {
        self.chosen.contains(&subject) || self.has_reserved_colour(subject)
    }

    /// The leaders' colours.
    pub fn colours(&self) -> impl Iterator<Item = RGBColor> {
        let shown = (0..self.colours.len()).filter(|subject| self.roster.shows_alone(*subject));
        shown.filter_map(|subject| self.colours[subject])
    }

    pub fn name(&self, subject: usize) -> &str {
        &self.roster.0[subject].label
    }

    pub fn is_leader(&self, subject: usize) -> bool {
        self.roster.shows(subject) && self.colours[self.roster.drawn_as(subject)].is_some()
    }

    /// A member has its group's colour, and the hidden have none.
    pub fn colour(&self, subject: usize) -> RGBColor {
        self.colours[self.roster.drawn_as(subject)].filter(|_| self.roster.shows(subject)).unwrap_or(OTHERS)
    }

    pub fn key(&self, subject: usize) -> LegendKey {
        LegendKey::new(self.name(subject), self.colour(subject))
    }

    /// The leaders among `subjects` in order, and then the rest as one. The hidden are left out.
    pub fn groups(&self, subjects: impl IntoIterator<Item = usize>) -> Vec<ColourGroup> {
        self.parts(subjects.into_iter().filter(|subject| self.roster.shows(*subject)))
    }

    /// Like `groups`, but for the parts of a whole, where hidden subjects take up room. They are among the rest.
    pub fn parts(&self, subjects: impl IntoIterator<Item = usize>) -> Vec<ColourGroup> {
        self.parts_of(&mut subjects.into_iter())
    }

    fn parts_of(&self, subjects: &mut dyn Iterator<Item = usize>) -> Vec<ColourGroup> {
        let subjects: BTreeSet<_> = subjects.map(|own| (self.roster.drawn_as(own), own)).into_tree();
        let (leaders, rest): (Vec<_>, Vec<_>) =
            subjects.into_iter().partition(|(own, _)| self.is_leader(*own));
        let group = |pairs: &[(usize, usize)]| {
            let first = pairs[0].0;
            let name = match pairs.chunk_by(|a, b| a.0 == b.0).count() {
                1 if self.roster.shows(first) => self.name(first).into(),
                1 => "other".into(),
                many => format!("{many} others"),
            };
            let members = pairs.iter().map(|(_, member)| *member).collect();
            ColourGroup { key: LegendKey::new(name, self.colour(first)), members }
        };
        let each = leaders.chunk_by(|a, b| a.0 == b.0).chain([&rest[..]]);
        each.filter(|pairs| !pairs.is_empty()).map(group).collect()
    }

    pub fn keys_of_parts(&self, subjects: impl IntoIterator<Item = usize>) -> Vec<LegendKey> {
        self.parts(subjects).into_iter().map(|group| group.key).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn palette(names: &[String]) -> Palette {
        Palette::new(Roster::of_strategies(names), &[], |strategy| strategy as f64)
    }

    #[test]
    fn the_first_actions_of_a_game_have_the_first_colours() {
        let roster = Roster::of_strategies(["angel", "Dove", "hawk"]);
        let palette = Palette::new(roster, &["hawk".into(), "dove".into()], |_| 0.0);
        assert_eq!([palette.colour(2), palette.colour(1)], COLOURS[..2]);
        assert!(COLOURS[RESERVED..].contains(&palette.colour(0)));
    }

    #[test]
    fn the_weightiest_twelve_get_colours_and_the_rest_are_grouped() {
        let names: Vec<String> = (0..25).map(|number| format!("s{number:02}")).collect();
        let groups = palette(&names).groups(0..25);
        assert_eq!(groups[0].key.name, "s13");
        assert!(COLOURS.iter().all(|colour| groups.iter().any(|group| group.key.colour == *colour)));
        assert_eq!((groups[12].key.name.as_str(), groups[12].key.colour), ("13 others", OTHERS));
        assert_eq!(groups[12].members, (0..13).collect::<Vec<_>>());
    }

    #[test]
    fn an_original_bot_keeps_its_colour_among_any_number_of_weightier_others() {
        for (place, name) in OWNERS.iter().enumerate().take(RESERVED) {
            for others in 0..30 {
                let others = (0..others).map(|number| format!("s{number}"));
                let names: Vec<String> = [name.to_uppercase()].into_iter().chain(others).collect();
                let palette = palette(&names);
                assert_eq!(palette.colour(0), COLOURS[place]);
                assert_eq!(palette.colours().filter(|colour| *colour == COLOURS[place]).count(), 1);
            }
        }
    }

    #[test]
    fn any_other_name_keeps_its_colour_unless_that_is_taken() {
        let colour =
            |names: &[&str]| Palette::new(Roster::of_strategies(names), &[], |_| 0.0).colour(names.len() - 1);
        for name in ["grim", "mine", "yours", "élan"] {
            assert_eq!(colour(&[name]), colour(&["angel", "wash", name]));
            assert!(!COLOURS[..RESERVED].contains(&colour(&[name])));
        }
        for rival in (0..40).map(|number| format!("s{number}")) {
            assert_eq!(colour(&[&rival, "grim"]), colour(&["grim"]));
            assert_ne!(colour(&["grim", &rival]), colour(&["grim"]));
        }
    }
}
