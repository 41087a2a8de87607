//! A rate limit: a steady income, and savings up to a bound.

use std::time::Duration;

pub(crate) struct Allowance {
    cost: Duration,
    savings: Duration,
    /// When everything spent so far will have been earned.
    earned_at: Duration,
}

impl Allowance {
    pub(crate) fn new(per_second: u32, burst: u32) -> Self {
        let cost = Duration::from_secs(1) / per_second;
        Self { cost, savings: cost * burst, earned_at: Duration::ZERO }
    }

    /// Whether one more is allowed at `now`. If so, it is counted.
    pub(crate) fn spend(&mut self, now: Duration) -> bool {
        let earned_at = self.earned_at.max(now) + self.cost;
        let allowed = earned_at <= now + self.savings;
        if allowed {
            self.earned_at = earned_at;
        }
        allowed
    }
}
