//! From one level to the next, and the bots that each has.

use holdover_shared::files::Loaded;
use holdover_shared::protocol::{Level, Phase, Role, ToClient};
use holdover_shared::sim::MAX_PLAYERS;

use super::Host;
use super::admission::ScorePeriod;
use super::kill_cams::KillCams;
use super::seat::Seat;
use crate::game::Player;
use crate::{modes, rotation};

impl Host {
    /// Moves on if that is due and the next level is there, and has the one after it loaded.
    pub(super) fn turn_the_rotation(&mut self) {
        self.check_drain();
        let is_due = (self.game.finished || self.is_moving_on) && self.drained.is_none();
        let had_own_bots = self.rotation.terms.has_bots();
        if is_due && self.rotation.turn(!self.in_real_time) {
            self.open_level(false);
            if had_own_bots || self.rotation.terms.has_bots() {
                self.call_up_bots();
            }
        }
        self.rotation.prepare();
    }

    /// A server that is being drained closes once no match is left to finish.
    pub(crate) fn check_drain(&self) {
        let is_idle = matches!(self.game.status.phase, Phase::Free | Phase::WarmUp);
        let is_over =
            is_idle || self.game.finished || self.is_moving_on || self.clients.seats.is_empty();
        self.drained.iter().filter(|_| is_over).for_each(|close| close());
    }

    /// Starts the rotation's current level. Players either keep their places and scores, or neither.
    pub(super) fn open_level(&mut self, keep_places: bool) {
        self.end_match();
        self.clients.broadcast_news(&mut self.game);
        self.stop_recording();
        self.pause.end(self.now, self.game.rules.rate);
        self.close_votes();
        (self.kill_cams, self.is_moving_on) = (KillCams::default(), false);
        if !keep_places {
            self.game.players_mut().for_each(Player::clear_score);
        }
        if !self.own_mode {
            let config = self.rotation.terms.over(&self.config);
            let mode = modes::make(self.rotation.mode(&config), &config);
            self.mode = mode.expect("the config's modes have been checked");
        }
        let old = self.game.rules.clone();
        self.game.change_rules(self.level().rules.clone(), keep_places);
        self.game.begin(&mut *self.mode);
        self.bots.enter_level(&mut self.game, &mut *self.mode);
        rotation::discard(old);

        self.level_serial = self.level_serial.wrapping_add(1);
        self.clients.seats.values_mut().for_each(Seat::leave_level);
        self.clients.culler = None;
        self.downloads.stop_all();
        self.drop_the_outdated();
        self.game.announce(self.level_message());
        self.clients.broadcast_news(&mut self.game);
    }

    pub(super) fn level_message(&self) -> ToClient {
        let Loaded { rules, bundle, weapons, .. } = self.level();
        let (map, map_bytes, weapons) = (bundle.id, bundle.bytes.len() as u32, weapons.clone());
        ToClient::Level(Level {
            serial: self.level_serial,
            rate: rules.rate,
            map,
            map_bytes,
            weapons,
        })
    }

    /// With the game's count of changes of sides.
    pub(super) fn score_period(&self) -> (ScorePeriod, u32) {
        (ScorePeriod::of(self.level_serial, self.game.status.phase), self.game.side_changes)
    }

    /// Those of the level's entry, or else of the settings.
    pub(super) fn call_up_bots(&mut self) {
        let config = self.rotation.terms.over(&self.config);
        self.bots.fill = (config.bots_fill.into(), config.bot_skill);
        self.set_bots(&vec![config.bot_skill; config.bots.into()]);
    }

    /// It leaves room for one who is `arriving`.
    pub(super) fn fill_with_bots(&mut self, arriving: Option<Role>) {
        let roles = || self.game.players.values().map(|own| own.standing.role).chain(arriving);
        let people = roles().filter(|&role| role == Role::Person).count();
        let seated = roles().filter(|&role| role != Role::Bot).count();
        let places = usize::from(self.config.max_players).min(MAX_PLAYERS).saturating_sub(seated);
        self.bots.fill(&mut self.game, &mut *self.mode, people, places);
    }
}
