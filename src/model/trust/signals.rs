//! What the two sides of a fight are told before they choose.

/// What an agent knows of the fight that it is about to have, beyond its foe's name and the promise.
///
/// Without `[reputation]` everyone is good, and without `[detection]` nobody is warned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Cues {
    /// Whether the foe has a good standing. With private opinions, this is the agent's own opinion.
    pub foe_is_good: bool,
    /// Whether the agent has a good standing. With private opinions, this is its opinion of itself.
    pub is_good: bool,
    /// Whether the agent is warned that the attacker has chosen to lie. An attacker is never warned.
    pub warned: bool,
}

impl Default for Cues {
    fn default() -> Cues {
        Cues::from_bits(0)
    }
}

impl Cues {
    /// The cues with this number: 1 if the foe is bad, plus 2 if the agent is, plus 4 if it is warned.
    pub(crate) fn from_bits(bits: u8) -> Cues {
        Cues { foe_is_good: bits & 1 == 0, is_good: bits & 2 == 0, warned: bits & 4 != 0 }
    }

    pub(crate) fn bits(self) -> u8 {
        u8::from(!self.foe_is_good) | u8::from(!self.is_good) << 1 | u8::from(self.warned) << 2
    }
}

/// The cues of both sides. The warning is drawn for either choice of the attacker, so that a bot's defence can be
/// fetched together with the attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signals {
    /// By side, the bits of [`Cues::from_bits`] for the two standings as that side sees them.
    pub standings: [u8; 2],
    /// Whether the defender is warned if the attacker is honest, and if it cheats.
    pub warned_if: [bool; 2],
}

impl Signals {
    /// The bits of the cues of the side in `role`, given whether the attacker `cheats`.
    #[inline(always)]
    pub fn bits(self, role: usize, cheats: bool) -> u8 {
        self.standings[role] | u8::from((role == 1) & self.warned_if[usize::from(cheats)]) << 2
    }

    #[inline]
    pub fn cues(self, role: usize, cheats: bool) -> Cues {
        Cues::from_bits(self.bits(role, cheats))
    }
}
