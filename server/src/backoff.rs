//! Makes an address wait after wrong passwords, twice as long each time.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;

/// Mistakes that cost no wait.
const FREE: u32 = 2;
const LONGEST: Duration = Duration::from_secs(300);
/// An address that has made no mistake for this long after its wait starts afresh.
const MEMORY: Duration = Duration::from_secs(900);
/// The most addresses that a table keyed by address holds. Past it, the one that matters least goes.
pub(crate) const MAX_ADDRESSES: usize = 4096;

/// Who is behind an address. One IPv6 subscriber has a whole /64.
pub(crate) fn party(address: IpAddr) -> IpNet {
    let address = address.to_canonical();
    IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc()
}

/// For each party: its mistakes, and when its wait ends.
#[derive(Default)]
pub(crate) struct Backoff(BTreeMap<IpNet, (u32, Duration)>);

impl Backoff {
    /// The seconds that are left, if there are any.
    pub(crate) fn wait(&self, now: Duration, address: IpAddr) -> Option<u64> {
        let left = self.0.get(&party(address))?.1.saturating_sub(now);
        (!left.is_zero()).then(|| left.as_secs() + 1)
    }

    pub(crate) fn fail(&mut self, now: Duration, address: IpAddr) {
        if self.0.len() >= MAX_ADDRESSES
            && let Some((&oldest, _)) = self.0.iter().min_by_key(|(_, (_, until))| *until)
        {
            self.0.remove(&oldest);
        }
        let (count, until) = self.0.entry(party(address)).or_default();
        *count = if now > *until + MEMORY { 1 } else { *count + 1 };
        let doubled = |beyond: u32| Duration::from_secs(1 << beyond.min(16)).min(LONGEST);
        *until = now
            + Some(count.saturating_sub(FREE))
                .filter(|&beyond| beyond > 0)
                .map_or(Duration::ZERO, doubled);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_to_a_limit_for_a_whole_ipv6_network_and_is_forgotten() {
        let (mut backoff, now) = (Backoff::default(), Duration::from_millis(1));
        let [one, sibling, other] =
            ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"].map(|a| a.parse().unwrap());
        let waits = [0; 12].map(|_| {
            backoff.fail(Duration::ZERO, one);
            backoff.wait(now, sibling).unwrap_or(0)
        });
        assert_eq!(waits, [0, 0, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
        assert_eq!(backoff.wait(now, other), None);
        let later = LONGEST + MEMORY + now;
        backoff.fail(later, one);
        assert_eq!(backoff.wait(later, one), None);
    }

    #[test]
    fn the_table_is_bounded() {
        let mut backoff = Backoff::default();
        (0..5000_u32).for_each(|n| backoff.fail(Duration::ZERO, IpAddr::V4(n.into())));
        assert_eq!(backoff.0.len(), MAX_ADDRESSES);
    }
}
