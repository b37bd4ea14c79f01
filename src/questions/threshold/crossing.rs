//! Finding where a mean crosses a level, with few values and an interval that the search does not spoil.
//!
//! A scan first finds the side of the level at evenly spaced places. If it changes once, the search goes on in the
//! manner of probabilistic bisection. Each stretch between two places is a hypothesis: that the crossing lies in it.
//! Every stage bets on the sides of two places around the best guess, and a stretch is ruled out once the bets that
//! contradict it have won enough. Those that contradict the true stretch cannot be expected to win.
//!
//! A checkpoint stores games in the order in which the search asked for them, so that order must not change.

use std::collections::BTreeMap;

use super::betting::{Bet, Side, SideTest};
use crate::order::IntoTree;
use crate::results::stats::moments::Moments;

const SCANNED_PLACES: u32 = 17;
const FIRST_VALUES: u32 = 16;

/// The most values for an undecided place outside the interval: if its mean is on the expected side, and if not.
const LOOK: [u32; 2] = [48, 1024];

/// The chances of a wrong side anywhere in the scan, and of ruling the true stretch out.
const RISKS: [f64; 2] = [0.01, 0.04];

/// A scan with neighbours adds a crossing's interval once that is no wider than this, or the search is over.
const NARROW: u32 = 8;

/// The most places of a scan with neighbours: three for each of the evenly spaced ones, and those of the interval.
const PLACES_WITH_NEIGHBOURS: u32 = 3 * SCANNED_PLACES + NARROW + 4;

/// How thoroughly a search looks for crossings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scan {
    /// The search stops as soon as it has seen two crossings, as in checkpoints of format 2.
    Brief,
    /// After two crossings, the search plays on at the places whose side is open, to bracket each crossing closely.
    Full,
    /// The search also tries the scanned places' neighbours, since odd and even numbers may lie on different sides.
    WithNeighbours,
}

/// Two places with a crossing between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bracket {
    pub ends: [u32; 2],
    /// The side before the crossing.
    pub from: Side,
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Crossing {
    /// Every scanned place is on this side.
    None(Side),
    Several(Vec<Bracket>),
    /// The scan has not shown both sides, and some places may be on either.
    Unclear,
    One {
        estimate: f64,
        interval: Bracket,
    },
}

/// A request for `count` more values at a place.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProbeRequest {
    pub place: u32,
    pub count: u32,
    bet: Option<Bet>,
}

/// What is known of one place.
#[derive(Default)]
pub(super) struct Probe {
    pub values: Moments,
    /// The tournaments that were played, including those that gave no value.
    pub tournaments: u32,
    /// The test of the place's side, if the place is part of the scan.
    test: Option<SideTest>,
}

impl Probe {
    pub fn is_scanned(&self) -> bool {
        self.test.is_some()
    }

    /// Counts a tournament, and passes its value on.
    fn add(&mut self, value: Option<f64>, level: f64) -> Option<f64> {
        self.tournaments += 1;
        value.inspect(|&value| {
            self.values.add(value);
            self.test.iter_mut().for_each(|test| test.add(value, level));
        })
    }
}

/// The stretch from one place to the next in the map.
#[derive(Clone, Copy, Default)]
struct Stretch {
    log_wealth: f64,
    is_ruled_out: bool,
}

/// The weighted least-squares line through the probes near the crossing.
struct Fit {
    crossing: f64,
    steepness: f64,
    variance: f64,
}

/// A search over the whole-numbered places from 0 to `last`.
pub(super) struct CrossingSearch {
    last: u32,
    /// The widest interval that will do.
    width: u32,
    level: f64,
    pub probes: BTreeMap<u32, Probe>,
    stretches: BTreeMap<u32, Stretch>,
    /// The span of the stretches that are not ruled out, as of the last time that there were any.
    interval: [u32; 2],
    /// Every stretch was ruled out.
    has_lost_all: bool,
    scan: Scan,
    has_scanned_the_interval: bool,
    /// The stage under way. It is empty when the search is over.
    pub requests: Vec<ProbeRequest>,
}

impl CrossingSearch {
    pub fn new(last: u32, width: u32, level: f64, scan: Scan) -> CrossingSearch {
        let steps = u64::from(last.min(SCANNED_PLACES - 1));
        let places = (0..=steps).map(|step| ((2 * step * u64::from(last) + steps) / (2 * steps)) as u32);
        let starts = places.clone().filter(|&place| place < last);
        let mut search = CrossingSearch {
            last,
            width: width.max(1),
            level,
            probes: BTreeMap::new(),
            stretches: starts.map(|place| (place, Stretch::default())).into_tree(),
            interval: [0, last],
            has_lost_all: false,
            scan,
            has_scanned_the_interval: false,
            requests: Vec::new(),
        };
        let beside = places.clone().flat_map(|place| [place.saturating_sub(1), place + 1]);
        search.requests = search.add_to_scan(places.chain(beside.filter(|_| scan == Scan::WithNeighbours)));
        search
    }

    /// Starts to test the sides of those `places` that are in the range and not yet scanned.
    fn add_to_scan(&mut self, places: impl Iterator<Item = u32>) -> Vec<ProbeRequest> {
        let most = if self.scan == Scan::WithNeighbours { PLACES_WITH_NEIGHBOURS } else { SCANNED_PLACES };
        let mut requests = Vec::new();
        for place in places.filter(|&place| place <= self.last) {
            let probe = self.probes.entry(place).or_default();
            if !probe.is_scanned() {
                probe.test = Some(SideTest::new(RISKS[0] / f64::from(most)));
                requests.push(ProbeRequest { place, count: FIRST_VALUES, bet: None });
            }
        }
        requests
    }

    pub fn tournaments(&self) -> u32 {
        self.probes.values().map(|probe| probe.tournaments).sum()
    }

    pub fn is_precise(&self) -> bool {
        self.interval[1] - self.interval[0] <= self.width
    }

    fn scanned(&self) -> impl Iterator<Item = (u32, &Probe, Option<Side>)> {
        self.probes.iter().filter_map(|(&place, probe)| Some((place, probe, probe.test.as_ref()?.side)))
    }

    /// The first side that the scan has found.
    fn first_side(&self) -> Option<Side> {
        self.scanned().find_map(|(.., side)| side)
    }

    /// Each change of side between the scanned places whose side is known.
    fn brackets(&self) -> Vec<Bracket> {
        let known: Vec<_> = self.scanned().filter_map(|(place, _, side)| Some((place, side?))).collect();
        let changes = known.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        changes.map(|pair| Bracket { ends: [pair[0].0, pair[1].0], from: pair[0].1 }).collect()
    }

    pub fn crossing(&self) -> Crossing {
        let brackets = self.brackets();
        match (&brackets[..], self.first_side()) {
            ([], Some(side)) if self.scanned().all(|(.., side)| side.is_some()) => Crossing::None(side),
            ([], _) => Crossing::Unclear,
            (&[Bracket { from, .. }], _) => Crossing::One {
                estimate: self.fit(from, 0).crossing,
                interval: Bracket { ends: self.interval, from },
            },
            _ => Crossing::Several(brackets),
        }
    }

    /// Takes the `values` of the stage under way, in the order of its requests, and plans the next. There may be fewer
    /// than were asked for, and a tournament may have none.
    pub fn advance(&mut self, mut values: impl Iterator<Item = Option<f64>>) {
        let (before, level) = (self.first_side(), self.level);
        for ProbeRequest { place, count, bet } in std::mem::take(&mut self.requests) {
            let probe = self.probes.entry(place).or_default();
            let own = values.by_ref().take(count as usize).filter_map(|value| probe.add(value, level));
            match bet {
                None => own.for_each(drop),
                Some(bet) => {
                    let gain = bet.settle(own, level);
                    self.contradicted(place, Some(bet.side) == before)
                        .for_each(|stretch| stretch.log_wealth += gain);
                }
            }
        }
        self.requests = match self.crossing() {
            Crossing::Several(_) if self.scan != Scan::Brief => self.more_of_the_scan(|_, _| LOOK[1]),
            Crossing::None(_) | Crossing::Several(_) => Vec::new(),
            Crossing::Unclear => self.more_of_the_scan(|_, _| u32::MAX),
            Crossing::One { interval: Bracket { from, .. }, .. } => {
                self.rule_out(from);
                let requests = [self.look_for_others(from), self.bets(from)].concat();
                [self.scan_the_interval(requests.is_empty()), requests].concat()
            }
        };
    }

    /// Adds the places in and beside the interval's ends to a scan with neighbours. The sides may alternate only
    /// there, and bets would then never settle, or settle on one crossing of several.
    fn scan_the_interval(&mut self, is_over: bool) -> Vec<ProbeRequest> {
        let [low, high] = self.interval;
        let is_due = is_over || high - low <= NARROW;
        if self.scan != Scan::WithNeighbours || self.has_scanned_the_interval || !is_due {
            return Vec::new();
        }
        self.has_scanned_the_interval = true;
        let inside = (high - low).min(NARROW / 2);
        self.add_to_scan((low.saturating_sub(1)..=low + inside).chain(high - inside..=high + 1))
    }

    /// The stretches that the crossing cannot lie in if `place` is before it, or else after it.
    fn contradicted(&mut self, place: u32, is_before: bool) -> impl Iterator<Item = &mut Stretch> {
        if let Some((_, &around)) = self.stretches.range(..=place).next_back().filter(|_| place < self.last) {
            self.stretches.insert(place, around);
        }
        let stretches = self.stretches.iter_mut();
        stretches.filter(move |(start, _)| (**start < place) == is_before).map(|(_, stretch)| stretch)
    }

    /// Rules out the contradicted stretches, and narrows the interval. `first` is the side before the crossing.
    fn rule_out(&mut self, first: Side) {
        let known: Vec<_> =
            self.scanned().filter_map(|(place, _, side)| Some((place, side? == first))).collect();
        for (place, is_before) in known {
            self.contradicted(place, is_before).for_each(|stretch| stretch.is_ruled_out = true);
        }
        let enough = -libm::log(RISKS[1]);
        self.stretches.values_mut().for_each(|stretch| stretch.is_ruled_out |= stretch.log_wealth >= enough);
        let mut left =
            self.stretches.iter().filter(|(_, stretch)| !stretch.is_ruled_out).map(|(&start, _)| start);
        let Some(low) = left.next() else {
            self.has_lost_all = true;
            return;
        };
        let after = self.stretches.range(left.next_back().unwrap_or(low) + 1..).next();
        self.interval = [low, after.map_or(self.last, |(&start, _)| start)];
    }

    /// Requests half as many values again at each scanned place whose side is open, up to its `most`.
    fn more_of_the_scan(&self, most: impl Fn(u32, &Probe) -> u32) -> Vec<ProbeRequest> {
        let gives_values = |probe: &Probe| probe.values.count > 0 || probe.tournaments < LOOK[0];
        let open = self.scanned().filter(|(_, probe, side)| side.is_none() && gives_values(probe));
        let request = |(place, probe, _): (u32, &Probe, _)| {
            let room = most(place, probe).saturating_sub(probe.tournaments);
            let count = (probe.tournaments / 2).max(FIRST_VALUES).min(room);
            (count > 0).then_some(ProbeRequest { place, count, bet: None })
        };
        open.filter_map(request).collect()
    }

    fn look_for_others(&self, first: Side) -> Vec<ProbeRequest> {
        self.more_of_the_scan(|place, probe| {
            let expected = if place < self.interval[0] { first } else { first.other() };
            let looks_right = expected.lead(probe.values.mean(), self.level) > 0.0;
            let is_inside = (self.interval[0]..=self.interval[1]).contains(&place);
            if is_inside { 0 } else { LOOK[usize::from(!looks_right)] }
        })
    }

    /// Bets on the ends of a window around the best guess that is half as wide as the interval, or just narrow enough.
    fn bets(&self, first: Side) -> Vec<ProbeRequest> {
        let [low, high] = self.interval;
        if self.is_precise() || self.has_lost_all {
            return Vec::new();
        }
        let Fit { crossing, steepness, variance } = self.fit(first, (high - low) / 2);
        // The guess moves between stages, so the interval ends up wider than the last windows.
        let width = (self.width - self.width / 5).max((high - low).div_ceil(2));
        let start = ((crossing - f64::from(width) / 2.0).round() as u32).clamp(low, high - width);
        let most = (self.tournaments() / 8).max(FIRST_VALUES);
        let request = |(place, side): (u32, Side)| {
            let distance = (f64::from(place) - crossing).abs().max(f64::from(width) / 8.0);
            let (bet, gain) = Bet::on(side, steepness * distance, variance, self.level);
            ProbeRequest { place, count: ((1.0 / gain) as u32).clamp(4, most), bet: Some(bet) }
        };
        let ends = [(start, first), (start + width, first.other())];
        ends.into_iter().filter(|(place, _)| low < *place && *place < high).map(request).collect()
    }

    /// Fits the probes that are no further than `margin` from the interval.
    fn fit(&self, first: Side, margin: u32) -> Fit {
        let [low, high] = self.interval;
        let near = self.probes.range(low.saturating_sub(margin)..=high.saturating_add(margin));
        let near = near.map(|(&place, probe)| (f64::from(place), probe.values));
        let near = near.filter(|(_, values)| values.count > 0);
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            let lead = |values: Moments| first.lead(values.mean(), self.level);
            near.clone().map(|(place, values)| values.count as f64 * term(place, lead(values))).sum()
        };
        let count = sum(&|_, _| 1.0);
        let (centre, lead) = (sum(&|place, _| place) / count, sum(&|_, lead| lead) / count);
        let fall = sum(&|place, own| (centre - place) * (own - lead))
            / sum(&|place, _| (place - centre) * (place - centre));
        // One more value of the widest law keeps a few that happen to agree from passing for certainty.
        let variance = (near.clone().map(|(_, values)| values.squares()).sum::<f64>()
            + self.level * (1.0 - self.level))
            / count;
        let [low, high] = [low, high].map(f64::from);
        if fall > 0.0 {
            return Fit { crossing: (centre + lead / fall).clamp(low, high), steepness: fall, variance };
        }
        Fit { crossing: (low + high) / 2.0, steepness: (variance / count).sqrt() / (high - low), variance }
    }
}
