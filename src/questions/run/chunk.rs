//! The tournaments of `run` as a checkpoint holds them, and playing them.

use postcard::ser_flavors::Flavor;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::results::record::{
    BehaviourCounts, Chunk, OpinionRecord, Payoff, TournamentRecord, Transfers, WindowMeans,
};
use crate::runner::executor::Player;
use crate::runner::plan::{encode, foreign_chunk};
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::recorder::record;
use crate::runner::tournament::worker::Worker;
use crate::scenario::setup::Setup;

/// The data that is stored after a chunk, except in format 1.
#[derive(Default, Serialize, Deserialize)]
struct Appendix {
    /// The payoffs of the first tournament.
    payoffs: Vec<Payoff>,
    /// The window's counts of each tournament.
    windows: Vec<[u64; 3]>,
    /// The dominance and the trend, by tournament and then by strategy.
    standings: Vec<(f64, f32)>,
}

/// The data that is stored after the appendix, if there is any. Earlier formats have none.
#[derive(Default, Serialize, Deserialize)]
struct Supplement {
    /// These three are by tournament, and each is empty if no tournament has any.
    opinions: Vec<OpinionRecord>,
    means: Vec<WindowMeans>,
    transfers: Vec<Transfers>,
    gains: Vec<[i128; 2]>,
}

/// The data that is stored after the supplement, if there is any: each `last_round_alive` that is not the strategy's
/// `extinct_round`, with the places of its tournament and its strategy.
type Oustings = Vec<(usize, usize, u32)>;

/// Appends encoded bytes. Most numbers take one byte, which is pushed without a call to copy.
struct ByteSink<'a>(&'a mut Vec<u8>);

impl Flavor for ByteSink<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    postcard::serialize_with_flavor(value, ByteSink(bytes)).map_err(Error::failed)
}

/// Encodes a [`Chunk`] a tournament at a time, so that the next tournament can reuse the memory.
#[derive(Default)]
struct Encoder {
    tournaments: usize,
    records: Vec<u8>,
    appendix: Appendix,
    supplement: Supplement,
    oustings: Oustings,
}

impl Encoder {
    fn add(&mut self, record: &TournamentRecord) -> Result<()> {
        if self.tournaments == 0 {
            self.appendix.payoffs.clone_from(&record.payoffs);
        }
        self.appendix.windows.extend(record.window);
        self.appendix.standings.extend(record.standings.iter().map(|own| (own.dominance, own.trend)));
        self.supplement
            .opinions
            .extend((!record.opinions.standing.is_empty()).then(|| record.opinions.clone()));
        self.supplement.means.extend(Some(record.means).filter(|means| means.size.is_some()));
        if !record.transfers.is_empty() {
            self.supplement.transfers.push(record.transfers.clone());
            let ousted = record
                .standings
                .iter()
                .enumerate()
                .filter(|(_, own)| own.last_round_alive != own.extinct_round);
            self.oustings.extend(ousted.map(|(kind, own)| (self.tournaments, kind, own.last_round_alive)));
        }
        self.tournaments += 1;
        append(&mut self.records, record)
    }

    /// Completes the chunk in place, since a large lattice's snapshots make a chunk of many megabytes.
    fn finish(&mut self, behaviour: &BehaviourCounts) -> Result<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.records);
        bytes.splice(..0, encode(&std::mem::take(&mut self.tournaments))?);
        append(&mut bytes, behaviour)?;
        if !self.appendix.windows.is_empty() {
            append(&mut bytes, &self.appendix)?;
        }
        self.supplement.gains.clone_from(&behaviour.gains);
        let Supplement { opinions, means, transfers, .. } = &self.supplement;
        if !(opinions.is_empty() && means.is_empty() && transfers.is_empty()) {
            append(&mut bytes, &self.supplement)?;
        }
        if !self.oustings.is_empty() {
            append(&mut bytes, &self.oustings)?;
        }
        self.clear_lists();
        Ok(bytes)
    }

    /// Empties the lists but keeps their memory, since the next chunk is likely to be as long.
    fn clear_lists(&mut self) {
        let Appendix { windows, standings, .. } = &mut self.appendix;
        let Supplement { opinions, means, transfers, .. } = &mut self.supplement;
        windows.clear();
        standings.clear();
        opinions.clear();
        means.clear();
        transfers.clear();
        self.oustings.clear();
    }
}

pub(crate) fn encode_chunk(chunk: &Chunk) -> Result<Vec<u8>> {
    let mut encoder = Encoder::default();
    chunk.tournaments.iter().try_for_each(|record| encoder.add(record))?;
    encoder.finish(&chunk.behaviour)
}

/// Decodes the next part of a chunk. If the chunk has ended, the part is empty.
fn take_part<T: DeserializeOwned + Default>(rest: &mut &[u8]) -> Result<T> {
    if rest.is_empty() {
        return Ok(T::default());
    }
    let part;
    (part, *rest) = postcard::take_from_bytes(rest).map_err(|_| foreign_chunk())?;
    Ok(part)
}

pub(crate) fn read_chunk(bytes: &[u8], setup: &Setup) -> Result<Chunk> {
    let (mut chunk, mut rest): (Chunk, _) = postcard::take_from_bytes(bytes).map_err(|_| foreign_chunk())?;
    let (records, strategies) = (&mut chunk.tournaments, setup.population.len());
    if records.iter().any(|record| record.standings.len() != strategies) {
        return Err(foreign_chunk());
    }
    let Appendix { mut payoffs, windows, standings } = take_part(&mut rest)?;
    for ((record, window), standings) in
        records.iter_mut().zip(windows).zip(standings.chunks_exact(strategies))
    {
        (record.payoffs, record.window) = (std::mem::take(&mut payoffs), Some(window));
        for (own, found) in record.standings.iter_mut().zip(standings) {
            (own.dominance, own.trend) = *found;
        }
    }
    let Supplement { opinions, means, transfers, gains } = take_part(&mut rest)?;
    records.iter_mut().zip(opinions).for_each(|(record, opinions)| record.opinions = opinions);
    records.iter_mut().zip(means).for_each(|(record, means)| record.means = means);
    records.iter_mut().zip(transfers).for_each(|(record, transfers)| record.transfers = transfers);
    chunk.behaviour.gains = gains;
    for record in records.iter_mut() {
        record.standings.iter_mut().for_each(|own| own.last_round_alive = own.extinct_round);
        record.fit_rates_to_window(setup);
    }
    for (tournament, kind, round) in take_part::<Oustings>(&mut rest)? {
        let standing = records.get_mut(tournament).and_then(|record| record.standings.get_mut(kind));
        standing.ok_or_else(foreign_chunk)?.last_round_alive = round;
    }
    Ok(chunk)
}

pub(super) struct Tournaments {
    point: PreparedPoint,
    /// The chunk under way. Each of its tournaments moves to the encoder as soon as it is played.
    chunk: Chunk,
    encoder: Encoder,
}

impl Tournaments {
    pub fn new(point: PreparedPoint) -> Tournaments {
        Tournaments { point, chunk: Chunk::default(), encoder: Encoder::default() }
    }
}

impl Player for Tournaments {
    fn warm_up(&mut self, worker: &mut Worker) -> Result<()> {
        self.point.warm_up(worker)
    }

    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<usize> {
        let size = record(&self.point, replicate, worker, &mut self.chunk)?;
        self.chunk.tournaments.iter().try_for_each(|record| self.encoder.add(record))?;
        self.chunk.tournaments.clear();
        Ok(size)
    }

    fn take_chunk(&mut self) -> Result<Vec<u8>> {
        self.encoder.finish(&std::mem::take(&mut self.chunk.behaviour))
    }
}
