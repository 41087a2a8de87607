//! `load`: players on a server that is already running.

use std::process::ExitCode;
use std::time::Duration;

use holdover_shared::link::{Faults, LinkFlags};
use holdover_shared::protocol::Hello;
use holdover_shared::quic::Address;
use holdover_tests::pilots::{Marksman, Roamer};
use holdover_tests::scenarios::{Outcome, crew};
use holdover_tests::{Setup, Stage};

#[derive(clap::Args)]
pub(crate) struct Load {
    #[arg(
        help = "HOST, HOST:PORT, ::1, [::1]:PORT, or an invitation, of which it takes the first address"
    )]
    #[arg(long, value_name = "ADDR")]
    connect: Address,
    /// 1 to 128
    #[arg(long, value_name = "N", value_parser = super::players())]
    players: usize,
    /// How long to play once all have joined
    #[arg(long, value_name = "S", value_parser = super::seconds)]
    seconds: f64,
    /// Shoot at the opponents in view, edges included
    #[arg(long)]
    aim: bool,
    /// Only watch: the same packets, with no game in them
    #[arg(long, conflicts_with = "aim")]
    spectate: bool,
    /// What the players are called [default: Player 1, Player 2 and so on]
    #[arg(long)]
    name: Option<String>,
    /// The server's password
    #[arg(long, value_name = "P", value_parser = Hello::parse_password)]
    password: Option<String>,
    /// Spread the players' round trips evenly, from the link's own up to this
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u16).range(..=2000))]
    rtt_up_to: Option<u16>,
    /// Decides the players' ids, what they do and which packets are lost
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    link: LinkFlags,
}

impl Load {
    pub(crate) fn execute(self) -> anyhow::Result<ExitCode> {
        let (link, progress) =
            (self.link.faults().unwrap_or(Faults::NONE), super::progress("load"));
        let setup = Setup { link, players: self.players, progress, ..Setup::real(self.seed) };
        let mut stage = Stage::visiting(&self.connect, setup)?;
        let longest =
            self.rtt_up_to.map_or(link.delay, |rtt| Duration::from_millis(rtt.into()) / 2);
        let step = longest.saturating_sub(link.delay) / (self.players as u32 - 1).max(1);
        let mut delay = link.delay;
        let everyone = stage.join_all(|guest| {
            (guest.link.delay, delay) = (delay, delay + step);
            guest.name = self.name.clone().unwrap_or(guest.name.clone());
            guest.spectate = self.spectate;
            guest.password = self.password.clone().unwrap_or_default();
        })?;
        for &who in &everyone {
            // One frame, and so one datagram, for each tick.
            stage[who].guest.frames_per_second = stage[who].view().rules.rate.hz().into();
        }
        if self.aim {
            crew(&mut stage, &everyone, Marksman::new);
        } else {
            crew(&mut stage, &everyone, Roamer::new);
        }
        stage.setup.progress.suspend(|| eprintln!("all joined"));
        stage.setup.progress.reset();
        stage.measure();
        let end = stage.now().as_secs_f64() + self.seconds;
        while stage.now().as_secs_f64() < end && !stage.playing().is_empty() {
            stage.run(0.1);
            everyone.iter().for_each(|&who| stage[who].forget());
        }
        stage.cease_fire();
        stage.setup.progress.finish_and_clear();

        let dropped = everyone.iter().find_map(|&who| stage[who].goodbye.as_ref());
        let failure = dropped.map(|goodbye| format!("players were disconnected: {goodbye}"));
        let outcome = Outcome { name: "load", tally: stage.tally(), notes: Vec::new(), failure };
        super::show(&[outcome], self.seed, self.json)
    }
}
