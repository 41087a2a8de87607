//! What a server counts for Prometheus. Copies share their values.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type By = [(&'static str, &'static str); 1];

#[derive(Clone)]
pub(crate) struct Metrics {
    pub(crate) tick_seconds: Histogram,
    pub(crate) tick_lateness_seconds: Histogram,
    pub(crate) round_trip_seconds: Histogram,
    pub(crate) rewind_seconds: Histogram,
    pub(crate) players: Family<By, Gauge>,
    pub(crate) refused: Family<By, Counter>,
    pub(crate) packets_sent: Counter,
    pub(crate) packets_lost: Counter,
    pub(crate) bytes_sent: Counter,
    pub(crate) bytes_received: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let of_ticks = || Histogram::new(exponential_buckets(0.000_125, 2.0, 10));
        let of_links = || Histogram::new([0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 1.0]);
        Self {
            tick_seconds: of_ticks(),
            tick_lateness_seconds: of_ticks(),
            round_trip_seconds: of_links(),
            rewind_seconds: of_links(),
            players: Family::default(),
            refused: Family::default(),
            packets_sent: Counter::default(),
            packets_lost: Counter::default(),
            bytes_sent: Counter::default(),
            bytes_received: Counter::default(),
        }
    }
}

impl Metrics {
    /// In the OpenMetrics text format.
    pub(crate) fn page(&self) -> String {
        let (mut all, own) = (Registry::with_prefix("holdover"), self.clone());
        all.register(
            "tick_seconds",
            "From a tick's start until its snapshots are queued",
            own.tick_seconds,
        );
        all.register(
            "tick_lateness_seconds",
            "From when a tick is due to its start",
            own.tick_lateness_seconds,
        );
        all.register(
            "round_trip_seconds",
            "Each connection's, once a second",
            own.round_trip_seconds,
        );
        all.register("rewind_seconds", "How far back each shot was judged", own.rewind_seconds);
        all.register("players", "By role", own.players);
        all.register("refused_connections", "By reason", own.refused);
        all.register("sent_packets", "QUIC packets to clients", own.packets_sent);
        all.register("lost_packets", "Those of them that were lost", own.packets_lost);
        all.register("sent_bytes", "UDP payload to clients", own.bytes_sent);
        all.register("received_bytes", "UDP payload from clients", own.bytes_received);
        let mut page = String::new();
        prometheus_client::encoding::text::encode(&mut page, &all)
            .expect("a string takes anything");
        page
    }
}
