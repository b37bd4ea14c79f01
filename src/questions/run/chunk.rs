//! The tournaments of `run` as a checkpoint holds them, and playing them.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::results::record::{
    BehaviourCounts, Chunk, OpinionRecord, Payoff, TournamentRecord, Transfers, WindowMeans,
};
use crate::runner::executor::Player;
use crate::runner::plan::{decode, encode, foreign_chunk};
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
}

impl Encoder {
    fn add(&mut self, record: &TournamentRecord) -> Result<()> {
        if self.tournaments == 0 {
            self.appendix.payoffs.clone_from(&record.payoffs);
        }
        self.tournaments += 1;
        self.appendix.windows.extend(record.window);
        self.appendix.standings.extend(record.standings.iter().map(|own| (own.dominance, own.trend)));
        self.supplement
            .opinions
            .extend((!record.opinions.standing.is_empty()).then(|| record.opinions.clone()));
        self.supplement.means.extend(Some(record.means).filter(|means| means.size.is_some()));
        self.supplement.transfers.extend((!record.transfers.is_empty()).then(|| record.transfers.clone()));
        append(&mut self.records, record)
    }

    /// Completes the chunk in place, since a large lattice's snapshots make a chunk of many megabytes.
    fn finish(mut self, behaviour: &BehaviourCounts) -> Result<Vec<u8>> {
        let mut bytes = self.records;
        bytes.splice(..0, encode(&self.tournaments)?);
        append(&mut bytes, behaviour)?;
        if !self.appendix.windows.is_empty() {
            append(&mut bytes, &self.appendix)?;
        }
        self.supplement.gains.clone_from(&behaviour.gains);
        let Supplement { opinions, means, transfers, .. } = &self.supplement;
        if !(opinions.is_empty() && means.is_empty() && transfers.is_empty()) {
            append(&mut bytes, &self.supplement)?;
        }
        Ok(bytes)
    }
}

pub(crate) fn encode_chunk(chunk: &Chunk) -> Result<Vec<u8>> {
    let mut encoder = Encoder::default();
    chunk.tournaments.iter().try_for_each(|record| encoder.add(record))?;
    encoder.finish(&chunk.behaviour)
}

pub(crate) fn read_chunk(bytes: &[u8], setup: &Setup) -> Result<Chunk> {
    let (mut chunk, rest): (Chunk, _) = postcard::take_from_bytes(bytes).map_err(|_| foreign_chunk())?;
    let (records, strategies) = (&mut chunk.tournaments, setup.population.len());
    if records.iter().any(|record| record.standings.len() != strategies) {
        return Err(foreign_chunk());
    }
    if !rest.is_empty() {
        let (Appendix { mut payoffs, windows, standings }, rest) =
            postcard::take_from_bytes(rest).map_err(|_| foreign_chunk())?;
        let Supplement { opinions, means, transfers, gains } =
            if rest.is_empty() { Supplement::default() } else { decode(rest)? };
        records.iter_mut().zip(opinions).for_each(|(record, opinions)| record.opinions = opinions);
        records.iter_mut().zip(means).for_each(|(record, means)| record.means = means);
        records.iter_mut().zip(transfers).for_each(|(record, transfers)| record.transfers = transfers);
        chunk.behaviour.gains = gains;
        for ((record, window), standings) in
            records.iter_mut().zip(windows).zip(standings.chunks_exact(strategies))
        {
            (record.payoffs, record.window) = (std::mem::take(&mut payoffs), Some(window));
            for (own, found) in record.standings.iter_mut().zip(standings) {
                (own.dominance, own.trend) = *found;
            }
        }
    }
    records.iter_mut().for_each(|record| record.fit_rates_to_window(setup));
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
        std::mem::take(&mut self.encoder).finish(&std::mem::take(&mut self.chunk.behaviour))
    }
}
