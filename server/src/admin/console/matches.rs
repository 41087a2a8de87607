//! The commands that choose what is played, and when it ends.

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use holdover_shared::files::{Loaded, Recipe};
use holdover_shared::protocol::Phase;

use super::{Desk, first_word};
use crate::modes;
use crate::rotation::load_level;

impl Desk<'_> {
    pub(super) fn start(&self) -> Result<String> {
        ensure!(self.roster.status.phase == Phase::WarmUp, "there is no warm-up to end");
        self.act("Starting.", |driver| driver.host.with_game(|game| game.is_hurried = true))
    }

    pub(super) fn map(&self, map: &str) -> Result<String> {
        let level = self.load(map)?;
        self.act(&format!("Playing {}.", level.rules.map.name), |driver| driver.host.play(level))
    }

    pub(super) fn next_map(&self, map: &str) -> Result<String> {
        let level = (!map.is_empty()).then(|| self.load(map)).transpose()?;
        self.ask(|driver| {
            level.into_iter().for_each(|level| driver.host.play_next(level));
            format!("Next: {}.", driver.host.next_map())
        })
    }

    pub(super) fn mode(&self, name: &str) -> Result<String> {
        let known = modes::names(&self.roster.config.modes);
        let mode = known.iter().copied().find(|own| own.eq_ignore_ascii_case(name));
        ensure!(
            mode.is_some() || name.eq_ignore_ascii_case("map"),
            "choose one of {}",
            known.join(", ")
        );
        self.act("The mode is changed.", move |driver| driver.host.choose_mode(mode))
    }

    pub(super) fn bots(&self, line: &str) -> Result<String> {
        let fills = first_word(line).0.eq_ignore_ascii_case("fill");
        let (count, skill) = first_word(if fills { first_word(line).1 } else { line });
        let count = count.parse().ok().filter(|&count| count <= 128);
        let count = count.context("give a number of bots from 0 to 128")?;
        let skill = if skill.is_empty() { self.roster.config.bot_skill } else { choice(skill)? };
        let (counts, done) = match fills {
            true => ([0, count], format!("Bots make up {count} players, as room allows.")),
            false => (
                [count, 0],
                format!("{count} bot{}, as room allows.", if count == 1 { "" } else { "s" }),
            ),
        };
        self.act(&done, move |driver| driver.host.choose_bots(counts, skill))
    }

    pub(super) fn drain(&self, word: &str) -> Result<String> {
        if !word.is_empty() {
            ensure!(word.eq_ignore_ascii_case("off"), "write it as: drain [off]");
            return self.act("The server stays open.", |driver| driver.host.drained = None);
        }
        let quit = self.console.quit.clone();
        self.act("Stopping once no match is on.", |driver| {
            driver.host.drained = Some(Box::new(move || quit.notify_one()));
            driver.host.say("The server closes after this match.");
            driver.host.check_drain();
        })
    }

    fn load(&self, map: &str) -> Result<Loaded> {
        let config = &self.roster.config;
        let recipe = Recipe { map: config.find_map(map.trim_matches('"')), ..config.recipe() };
        Ok(load_level(&recipe, config.is_dedicated)?)
    }
}

fn choice<T: ValueEnum>(word: &str) -> Result<T> {
    let names = T::value_variants()
        .iter()
        .filter_map(|value| Some(value.to_possible_value()?.get_name().to_owned()));
    T::from_str(word, true)
        .map_err(|_| anyhow!("choose one of {}", Vec::from_iter(names).join(", ")))
}
