//! Who may connect, by address and by id. It does no I/O, and what it holds is bounded.
//!
//! An address counts only once it is proven, so nobody can spend another's allowance by forging it.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use holdover_shared::protocol::{Cause, Goodbye};
use ipnet::IpNet;

use crate::allowance::Allowance;
use crate::backoff::{Backoff, MAX_ADDRESSES, party};
use crate::config::AddressLimits;
use crate::game::Origin;
use crate::store::{Sanction, Sanctions};

/// From everyone together. Each costs the tick's thread a signature.
const HANDSHAKES_PER_S: u32 = 100;
/// How many are in hand.
const HANDSHAKE_BURST: u32 = 128;
/// The same for those whose address is taken on trust. Beyond it the server is under load, and asks
/// each to prove its address first, which costs them a round trip.
const UNPROVEN_PER_S: u32 = 2;
const UNPROVEN_BURST: u32 = 8;

#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    Accept,
    Prove,
    /// With the reason, for the count.
    Refuse(&'static str),
}

pub(crate) struct Gate {
    pub(crate) sanctions: Sanctions,
    handshakes: Allowance,
    unproven: Allowance,
    /// With when each last knocked.
    parties: BTreeMap<IpNet, (Allowance, Duration)>,
    passwords: Backoff,
}

impl Default for Gate {
    fn default() -> Self {
        Self {
            sanctions: Sanctions::default(),
            handshakes: Allowance::new(HANDSHAKES_PER_S, HANDSHAKE_BURST),
            unproven: Allowance::new(UNPROVEN_PER_S, UNPROVEN_BURST),
            parties: BTreeMap::new(),
            passwords: Backoff::default(),
        }
    }
}

fn is_exempt(limits: AddressLimits, address: IpAddr) -> bool {
    limits.exempt_loopback && address.to_canonical().is_loopback()
}

impl Gate {
    /// For a connection's first packet.
    pub(super) fn knock(
        &mut self,
        now: Duration,
        limits: AddressLimits,
        address: IpAddr,
        proven: bool,
    ) -> Answer {
        if !proven {
            return if self.unproven.spend(now) { Answer::Accept } else { Answer::Prove };
        }
        if !is_exempt(limits, address) {
            if self.parties.len() >= MAX_ADDRESSES {
                let mut times = Vec::from_iter(self.parties.values().map(|(_, then)| *then));
                let (_, &mut middle, _) = times.select_nth_unstable(MAX_ADDRESSES / 2);
                self.parties.retain(|_, (_, then)| *then > middle);
            }
            let fresh = Allowance::new(
                limits.handshakes_per_address_per_s.into(),
                limits.connections_per_address.into(),
            );
            let (allowance, then) = self.parties.entry(party(address)).or_insert((fresh, now));
            *then = now;
            if !allowance.spend(now) {
                return Answer::Refuse("address_rate");
            }
        }
        if self.handshakes.spend(now) { Answer::Accept } else { Answer::Refuse("handshakes") }
    }

    /// For a connection that is open, and so can be told why not. `others` are those already in.
    pub(super) fn vet(
        &self,
        now: Duration,
        limits: AddressLimits,
        address: IpAddr,
        others: impl Iterator<Item = IpAddr>,
    ) -> Result<(), Goodbye> {
        self.check_bans(Origin { id: None, address: Some(address) })?;
        if is_exempt(limits, address) {
            return Ok(());
        }
        self.check_wait(now, limits, address)?;
        let most = limits.connections_per_address;
        if others.filter(|&other| party(other) == party(address)).count() >= most.into() {
            return Err(Goodbye::new(
                Cause::Busy,
                format!("the server takes at most {most} connections from one address"),
            ));
        }
        Ok(())
    }

    /// Whether the address may try a password now.
    pub(super) fn check_wait(
        &self,
        now: Duration,
        limits: AddressLimits,
        address: IpAddr,
    ) -> Result<(), Goodbye> {
        let wait = self.passwords.wait(now, address).filter(|_| !is_exempt(limits, address));
        wait.map_or(Ok(()), |seconds| {
            let text = format!("too many wrong passwords: try again in {seconds} s");
            Err(Goodbye::new(Cause::Busy, text))
        })
    }

    /// How much longer someone is muted.
    pub(super) fn mute_of(&self, Origin { id, address }: Origin) -> Duration {
        let mute = self.sanctions.on(Sanction::Mute, id, address);
        mute.map_or(Duration::ZERO, |mute| mute.left(SystemTime::now()))
    }

    pub(super) fn check_bans(&self, Origin { id, address }: Origin) -> Result<(), Goodbye> {
        let ban = self.sanctions.on(Sanction::Ban, id, address);
        ban.map_or(Ok(()), |ban| {
            Err(Goodbye::new(Cause::Banned, format!("banned from this server{}", ban.terms())))
        })
    }

    pub(super) fn wrong_password(&mut self, now: Duration, address: IpAddr) {
        self.passwords.fail(now, address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepted(gate: &mut Gate, address: impl Fn(u32) -> IpAddr, proven: bool) -> usize {
        let knock = |n| {
            gate.knock(
                Duration::from_millis(n as u64),
                AddressLimits::default(),
                address(n),
                proven,
            )
        };
        (0..10_000).map(knock).filter(|answer| *answer == Answer::Accept).count()
    }

    #[test]
    fn ten_seconds_of_a_flood_get_a_bounded_number_of_handshakes() {
        let one = |_| IpAddr::from([192, 0, 2, 1]);
        assert_eq!(accepted(&mut Gate::default(), one, true), 35);
        let mut gate = Gate::default();
        assert_eq!(accepted(&mut gate, |n| IpAddr::V4(n.into()), true), 1127);
        assert!(gate.parties.len() <= MAX_ADDRESSES);
    }

    #[test]
    fn a_flood_in_someones_name_makes_them_prove_their_address_and_no_more() {
        let (mut gate, victim) = (Gate::default(), IpAddr::from([192, 0, 2, 1]));
        assert_eq!(accepted(&mut gate, |_| victim, false), 27);
        let answers = [false, true].map(|proven| {
            gate.knock(Duration::from_millis(9999), AddressLimits::default(), victim, proven)
        });
        assert_eq!(answers, [Answer::Prove, Answer::Accept]);
    }
}
