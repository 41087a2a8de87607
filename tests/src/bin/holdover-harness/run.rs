//! `run`: scenarios against a server of the harness's own.

use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use holdover_shared::files;
use holdover_shared::link::LinkFlags;
use holdover_shared::map::MODE_NAMES;
use holdover_shared::time::TickRate;
use holdover_tests::Setup;
use holdover_tests::report::{self, Sweep};
use holdover_tests::scenarios::{self, Outcome, Scenario};
use indicatif::MultiProgress;

/// Scenarios played at once. In real time each mostly waits.
const LANES: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Run {
    /// Without one, all are played
    #[arg(value_parser = PossibleValuesParser::new(scenarios::ALL.iter().map(|s| s.name)))]
    scenario: Option<String>,
    /// 1 to 128, for scenarios without a fixed cast
    #[arg(long, value_name = "N", value_parser = super::players())]
    players: Option<usize>,
    /// How long to measure, for scenarios without a fixed plot
    #[arg(long, value_name = "S", value_parser = super::seconds)]
    seconds: Option<f64>,
    /// Decides spread, what the players do and which packets are lost
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Model the network in place of using it: exactly repeatable, and much faster
    #[arg(long)]
    virtual_time: bool,
    /// range, arena, harbour, foundry, gen:SEED, or a .glb, .gltf, .map or .toml file [default: range]
    #[arg(long)]
    map: Option<String>,
    /// The rules of the game, for scenarios without a fixed plot [default: range]
    #[arg(long, value_parser = PossibleValuesParser::new(MODE_NAMES))]
    mode: Option<String>,
    /// 20 to 256 [default: 128]
    #[arg(long, value_name = "HZ")]
    tick_rate: Option<TickRate>,
    /// Judge shots against the present, as a control
    #[arg(long)]
    no_rewind: bool,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
    /// Also write a page that plots the figures against latency
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,
    /// Save the scenario as a replay. If it has several matches, that is the last, and F-1.replay the first
    #[arg(long, value_name = "F", requires = "scenario")]
    record: Option<PathBuf>,
    #[command(flatten)]
    link: LinkFlags,
}

impl Run {
    pub(crate) fn execute(self) -> Result<ExitCode> {
        for path in self.report.iter().chain(&self.record) {
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let outcomes = self.play_all()?;
        let code = super::show(&outcomes, self.seed, self.json)?;
        if let Some(path) = &self.report {
            let setup = self.setup(scenarios::named("agreement").expect("it is listed"));
            let seconds = setup.seconds.clamp(30.0, 120.0);
            let setup = Setup { seconds, progress: super::progress("plots"), ..setup };
            let page = report::page(&command(None), &outcomes, &Sweep::measure(&setup)?);
            setup.progress.finish_and_clear();
            std::fs::write(path, page)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(code)
    }

    fn setup(&self, scenario: &Scenario) -> Setup {
        let mut setup = scenario.setup(Setup::simulated(self.seed));
        setup.virtual_time = self.virtual_time;
        setup.link = self.link.faults().unwrap_or(setup.link);
        setup.players = self.players.unwrap_or(setup.players);
        setup.seconds = self.seconds.unwrap_or(setup.seconds);
        setup.server.map = self.map.clone().unwrap_or(setup.server.map);
        self.mode.iter().for_each(|name| setup.server.set_mode(Some(name)));
        setup.server.tick_rate = self.tick_rate.unwrap_or_default();
        if self.no_rewind {
            setup.server.rewind_cap_ms = 0;
        }
        setup
    }

    fn play_all(&self) -> Result<Vec<Outcome>> {
        let chosen =
            |scenario: &&Scenario| self.scenario.as_ref().is_none_or(|name| name == scenario.name);
        // The longest come last in the list, and start first.
        let waiting =
            Mutex::new(scenarios::ALL.iter().filter(chosen).enumerate().collect::<Vec<_>>());
        let next = || waiting.lock().expect("nothing panics with the lock held").pop();
        let bars = MultiProgress::new();
        let lane = || -> Vec<_> {
            std::iter::from_fn(next)
                .map(|(place, scenario)| (place, self.play(scenario, &bars)))
                .collect()
        };
        let mut outcomes: Vec<_> = std::thread::scope(|scope| {
            let lanes: Vec<_> = (0..LANES).map(|_| scope.spawn(lane)).collect();
            lanes.into_iter().flat_map(|lane| lane.join().expect("a scenario panicked")).collect()
        });
        outcomes.sort_by_key(|(place, _)| *place);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    fn play(&self, scenario: &Scenario, bars: &MultiProgress) -> Result<Outcome> {
        let progress = bars.add(super::progress(scenario.name));
        let mut setup = Setup { progress: progress.clone(), ..self.setup(scenario) };
        setup.server.record_file.clone_from(&self.record);
        let outcome = scenario.play(setup);
        progress.finish_and_clear();
        let mut outcome = outcome?;
        if let Some(path) = self.record.as_ref().filter(|_| outcome.failure.is_none()) {
            ensure!(files::read_summary(path)?.is_complete, "{} was cut short", path.display());
        }
        // Other scenarios would be counted in it.
        outcome.notes.retain(|&(name, _)| name != "process_growth_kb" || self.scenario.is_some());
        if let Some(failure) = &mut outcome.failure {
            let name = self.scenario.is_none().then_some(scenario.name);
            let (again, file) = (command(name), format!("{}.replay", scenario.name));
            let watch = match &self.record {
                Some(path) => format!("holdover --replay {}", quoted(path.display().to_string())),
                None => format!("{again} --record {file}; holdover --replay {file}"),
            };
            *failure += &format!("\n  to repeat it: {again}\n  to watch it: {watch}");
        }
        Ok(outcome)
    }
}

/// This command as a shell would take it, with `scenario` put in after `run`.
fn command(scenario: Option<&str>) -> String {
    let flags = std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned());
    let words =
        ["holdover-harness", "run"].into_iter().chain(scenario).map(str::to_owned).chain(flags);
    words.map(quoted).collect::<Vec<_>>().join(" ")
}

fn quoted(word: String) -> String {
    let plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=".contains(c));
    if plain && !word.is_empty() { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
