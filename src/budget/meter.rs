//! Claiming memory for lists that grow bit by bit.

use super::spending::{Budget, Claim, Refusal, STEP};

/// It claims ahead in steps, and checks the time at each.
pub struct Meter {
    budget: Budget,
    purpose: &'static str,
    used: u64,
    claimed: u64,
    claim: Claim,
}

impl Meter {
    /// The purpose is as for [`Budget::claim`].
    pub fn new(budget: &Budget, purpose: &'static str) -> Self {
        Self { budget: budget.clone(), purpose, used: 0, claimed: STEP, claim: Claim::default() }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Call it before the lists grow by so many bytes.
    #[inline]
    pub fn add(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.used = self.used.saturating_add(bytes as u64);
        if self.used <= self.claimed { Ok(()) } else { self.claim_more(bytes as u64) }
    }

    #[cold]
    fn claim_more(&mut self, bytes: u64) -> Result<(), Refusal> {
        self.claim = Claim::default();
        self.claim = self.budget.claim_bytes(bytes.saturating_add(STEP), self.used, self.purpose)?;
        self.claimed = self.used + STEP;
        Ok(())
    }
}
