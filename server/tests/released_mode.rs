//! A mode as it was written against the first release, which must keep building and playing. A kill is
//! worth one point, and one more for each kill that the victim has made since they last died.

use std::collections::BTreeMap;

use holdover_server::{Config, Game, Host, Mode, Player, safest_spawn};
use holdover_shared::protocol::{Kill, Phase, Status};
use holdover_shared::sim::{Aim, PlayerId};

const GOAL: i32 = 15;
const RESULTS_S: f32 = 8.0;

#[derive(Default)]
struct Bounty {
    streaks: BTreeMap<PlayerId, i32>,
}

impl Mode for Bounty {
    fn begin(&mut self, game: &mut Game) {
        let (title, phase) = ("Bounty".into(), Phase::Playing);
        game.status = Status { title, phase, goal: Some(GOAL), ..Status::default() };
        game.players_mut().for_each(Player::clear_score);
    }

    fn tick(&mut self, game: &mut Game) {
        if game.status.until.is_some_and(|end| end <= game.tick()) {
            game.finish();
        }
    }

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        self.streaks.remove(&player);
        let spawn = safest_spawn(game, player);
        game.place(player, spawn.at, Aim::from_degrees(spawn.yaw, 0.0));
    }

    fn killed(&mut self, game: &mut Game, kill: Kill) {
        let bounty = self.streaks.remove(&kill.victim).unwrap_or(0);
        let Some((id, _)) = kill.killer else { return };
        *self.streaks.entry(id).or_default() += 1;
        let Some(killer) = game.player_mut(id) else { return };
        killer.standing.score += 1 + bounty;
        let (name, won) = (killer.standing.name.clone(), killer.standing.score >= GOAL);
        if bounty > 0 {
            game.say(None, &format!("{name} collects a bounty of {bounty}"));
        }
        if won {
            (game.status.phase, game.status.until) = (Phase::Results, Some(game.after(RESULTS_S)));
        }
    }
}

fn host(seed: u64) -> anyhow::Result<Host> {
    let mut config = Config::default();
    (config.map, config.bots) = ("arena".into(), 7);
    let mut host = Host::new(config, seed)?;
    host.set_mode(Bounty::default());
    Ok(host)
}

#[test]
fn bots_collect_bounties_until_one_wins_and_the_next_match_is_bounty_again() -> anyhow::Result<()> {
    let mut host = host(1)?;
    let mut ticks = (0..128 * 600).map(|tick| std::time::Duration::from_secs(tick) / 128);
    let mut play_until = |host: &mut Host, phase| {
        let reached = |&now: &_| {
            host.advance(now);
            host.status().phase == phase
        };
        assert!(ticks.find(reached).is_some(), "{phase:?} never came");
        Vec::from_iter(host.players().values().map(|player| player.standing.clone()))
    };
    let results = play_until(&mut host, Phase::Results);
    assert!(results.iter().any(|standing| standing.score >= GOAL));
    assert!(results.iter().any(|standing| standing.score > standing.kills as i32));
    let afresh = play_until(&mut host, Phase::Playing);
    assert!(host.status().title == "Bounty" && afresh.iter().all(|standing| standing.score == 0));
    Ok(())
}
