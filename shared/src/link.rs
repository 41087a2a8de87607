//! A seeded model of a bad network. The harness, the loopback relay and solo play all use it.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// The longest queue at a bandwidth limit. Packets past it are dropped, as by a bloated router.
const MAX_QUEUE: Duration = Duration::from_secs(1);
/// How much longer a reordered packet takes.
const REORDER_DELAY: Duration = Duration::from_millis(20);

/// What one direction of a link does to packets. Shares run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    pub delay: Duration,
    /// Each packet's delay differs by up to this much either way, so packets overtake each other.
    pub jitter: Duration,
    pub loss: f64,
    /// The chance that a lost packet takes the next one with it. The share lost stays `loss`.
    pub burst: f64,
    pub reorder: f64,
    pub duplicate: f64,
    pub bytes_per_s: Option<f64>,
    /// How often, on average, nothing gets through for a while and then arrives all at once; and
    /// for how long.
    pub spikes: Option<(Duration, Duration)>,
}

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

impl Faults {
    pub const NONE: Self = Self::new(0, 0, 0.0);

    /// The link that the headline figures are measured on.
    pub const LOSSY: Self = Self::new(150, 20, 5.0);

    pub const PROFILES: [(&str, Self); 6] = [
        ("lan", Self::new(1, 0, 0.0)),
        ("broadband", Self::new(30, 2, 0.1)),
        ("wifi", Self { burst: 0.3, spikes: Some((ms(5000), ms(150))), ..Self::new(30, 5, 1.0) }),
        (
            "mobile",
            Self {
                burst: 0.5,
                reorder: 0.01,
                duplicate: 0.005,
                bytes_per_s: Some(250_000.0),
                ..Self::new(90, 15, 2.0)
            },
        ),
        ("intercontinental", Self { reorder: 0.002, ..Self::new(250, 5, 0.5) }),
        ("lossy", Self::LOSSY),
    ];

    /// One direction of a link with this round trip.
    pub const fn new(round_trip_ms: u64, jitter_ms: u64, loss_percent: f64) -> Self {
        Self {
            delay: Duration::from_micros(round_trip_ms * 500),
            jitter: ms(jitter_ms),
            loss: loss_percent / 100.0,
            burst: 0.0,
            reorder: 0.0,
            duplicate: 0.0,
            bytes_per_s: None,
            spikes: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the profiles are {}", Faults::PROFILES.map(|(name, _)| name).join(", "))]
pub struct UnknownProfile;

impl FromStr for Faults {
    type Err = UnknownProfile;
    fn from_str(name: &str) -> Result<Self, UnknownProfile> {
        let name = name.trim().to_lowercase().replace('-', "");
        let profile = Self::PROFILES.into_iter().find(|&(known, _)| known == name);
        profile.map(|(_, faults)| faults).ok_or(UnknownProfile)
    }
}

/// The flags that describe a link, for any program that offers one.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct LinkFlags {
    /// A kind of link: lan, broadband, wifi, mobile, intercontinental or lossy
    #[arg(long, value_name = "PROFILE")]
    link: Option<Faults>,
    /// The round trip, up to 2000
    #[arg(long, value_name = "MS", value_parser = up_to::<2000>)]
    rtt: Option<f64>,
    /// How much each packet's delay varies either way, up to 500
    #[arg(long, value_name = "MS", value_parser = up_to::<500>)]
    jitter: Option<f64>,
    /// The packets lost in each direction, up to 100
    #[arg(long, value_name = "PERCENT", value_parser = up_to::<100>)]
    loss: Option<f64>,
}

impl LinkFlags {
    /// The profile, or else a perfect link, with the numbers applied. `None` if no flag was given.
    pub fn faults(&self) -> Option<Faults> {
        let base = self.link.or(self.rtt.or(self.jitter).or(self.loss).map(|_| Faults::NONE))?;
        let span = |millis: f64| Duration::from_secs_f64(millis / 1000.0);
        Some(Faults {
            delay: self.rtt.map_or(base.delay, |rtt| span(rtt / 2.0)),
            jitter: self.jitter.map_or(base.jitter, span),
            loss: self.loss.map_or(base.loss, |percent| percent / 100.0),
            ..base
        })
    }
}

fn up_to<const MAX: u16>(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (0.0..=MAX.into()).contains(number));
    number.ok_or(format!("give a plain number from 0 to {MAX}"))
}

/// Alters a link: the direction towards the server, and the one towards the client.
pub type Change = Box<dyn FnOnce(&mut Weather, &mut Weather) + Send>;

/// The state of one direction: decides the fate of each packet.
#[derive(Debug)]
pub struct Weather {
    pub faults: Faults,
    /// Everything sent before this time is lost.
    pub dark_until: Duration,
    /// Everything sent before this time sets out at it.
    pub held_until: Duration,
    dice: Pcg32,
    lost_last: bool,
    busy_until: Duration,
    next_spike: Option<Duration>,
}

impl Weather {
    /// When a packet arrives, if it does.
    fn fate(&mut self, now: Duration, bytes: usize) -> Option<Duration> {
        if now < self.dark_until || self.busy_until > now + MAX_QUEUE {
            return None;
        }
        let departure = self.departure(now, bytes);
        (!self.loses()).then(|| departure + self.flight())
    }

    fn departure(&mut self, now: Duration, bytes: usize) -> Duration {
        if let Some((every, length)) = self.faults.spikes
            && self.next_spike.is_none_or(|next| next <= now)
        {
            let next = now + every.mul_f64(self.dice.random_range(0.5..1.5));
            if self.next_spike.replace(next).is_some() {
                self.held_until = self.held_until.max(now + length);
            }
        }
        let sending = self.faults.bytes_per_s.map_or(0.0, |limit| bytes as f64 / limit);
        self.busy_until = self.busy_until.max(now) + Duration::from_secs_f64(sending);
        self.busy_until.max(self.held_until)
    }

    fn loses(&mut self) -> bool {
        let Faults { loss, burst, .. } = self.faults;
        let chance = loss * (1.0 - burst) + if self.lost_last { burst } else { 0.0 };
        self.lost_last = self.dice.random::<f64>() < chance;
        self.lost_last
    }

    fn flight(&mut self) -> Duration {
        let Faults { delay, jitter, reorder, .. } = self.faults;
        let detour = REORDER_DELAY * u32::from(self.dice.random::<f64>() < reorder);
        (delay + detour + jitter.mul_f64(self.dice.random_range(0.0..2.0))).saturating_sub(jitter)
    }
}

/// One direction of a link, with the packets that are on it.
#[derive(Debug)]
pub struct Wire<T> {
    pub weather: Weather,
    /// By arrival, then by the order of sending.
    in_flight: BTreeMap<(Duration, u64), T>,
    sent: u64,
    last_reliable: Duration,
}

impl<T: Clone> Wire<T> {
    pub fn new(faults: Faults, seed: u64) -> Self {
        let weather = Weather {
            faults,
            dark_until: Duration::ZERO,
            held_until: Duration::ZERO,
            dice: Pcg32::seed_from_u64(seed),
            lost_last: false,
            busy_until: Duration::ZERO,
            next_spike: None,
        };
        Self { weather, in_flight: BTreeMap::new(), sent: 0, last_reliable: Duration::ZERO }
    }

    /// `bytes` is the packet's size on the wire.
    pub fn send(&mut self, now: Duration, bytes: usize, packet: T) {
        let Some(arrival) = self.weather.fate(now, bytes) else { return };
        if self.weather.dice.random::<f64>() < self.weather.faults.duplicate {
            let echo = arrival + self.weather.faults.jitter;
            self.schedule(echo, packet.clone());
        }
        self.schedule(arrival, packet);
    }

    /// As a stream would: in order, and a round trip later for each time that it is lost.
    pub fn send_reliably(&mut self, now: Duration, bytes: usize, packet: T) {
        let retry = self.weather.faults.delay * 2 + ms(30);
        let mut departure = self.weather.departure(now, bytes);
        if now < self.weather.dark_until {
            departure = departure.max(self.weather.dark_until + retry);
        }
        // Bounded, so that a link that loses everything still ends.
        departure += retry * (0..100).take_while(|_| self.weather.loses()).count() as u32;
        self.last_reliable = self.last_reliable.max(departure + self.weather.flight());
        self.schedule(self.last_reliable, packet);
    }

    pub fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    pub(crate) fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.first_key_value().map(|(&(arrival, _), _)| arrival)
    }

    /// The next packet that has arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Duration, T)> {
        let first = self.in_flight.first_entry().filter(|first| first.key().0 <= now)?;
        Some((first.key().0, first.remove()))
    }

    fn schedule(&mut self, arrival: Duration, packet: T) {
        self.sent += 1;
        self.in_flight.insert((arrival, self.sent), packet);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers and delays of what arrives, when a packet of 100 bytes is sent each millisecond.
    fn arrivals(faults: Faults) -> Vec<(u64, Duration)> {
        let mut wire = Wire::new(faults, 7);
        (0..20_000).for_each(|number| wire.send(ms(number), 100, number));
        let all = std::iter::from_fn(|| wire.receive(Duration::MAX));
        all.map(|(arrival, number)| (number, arrival - ms(number))).collect()
    }

    #[test]
    fn delay_jitter_and_loss_are_as_asked() {
        let arrived = arrivals(Faults::LOSSY);
        assert!((18_850..19_150).contains(&arrived.len()), "{}", arrived.len());
        let delays = || arrived.iter().map(|(_, delay)| delay.as_millis());
        assert_eq!((delays().min(), delays().max()), (Some(55), Some(94)));
    }

    #[test]
    fn bursts_lose_as_much_in_fewer_gaps() {
        let arrived = arrivals(Faults { burst: 0.75, ..Faults::new(0, 0, 5.0) });
        let gaps = arrived.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
        assert!((18_700..19_300).contains(&arrived.len()) && gaps < 300, "{gaps}");
    }

    #[test]
    fn packets_are_reordered_and_repeated() {
        let arrived = arrivals(Faults { reorder: 0.1, duplicate: 0.1, ..Faults::NONE });
        assert!(arrived.len() > 21_500 && !arrived.is_sorted_by_key(|&(number, _)| number));
    }

    #[test]
    fn a_bandwidth_limit_queues_and_then_drops() {
        let arrived = arrivals(Faults { bytes_per_s: Some(50_000.0), ..Faults::NONE });
        assert!((10_400..10_600).contains(&arrived.len()), "{}", arrived.len());
        assert!(arrived.last().unwrap().1 > ms(990));
    }

    #[test]
    fn spikes_hold_packets_and_lose_none() {
        let arrived = arrivals(Faults { spikes: Some((ms(5000), ms(150))), ..Faults::NONE });
        assert_eq!(arrived.len(), 20_000);
        assert_eq!(arrived.iter().map(|&(_, delay)| delay).max(), Some(ms(150)));
    }
}
