//! The built-in modes and the parts of a match, compiled as a stranger's crate would be.

#[path = "../src/modes/capture/mod.rs"]
mod capture;
#[path = "../src/modes/deathmatch.rs"]
mod deathmatch;
#[path = "../src/modes/drill_race.rs"]
mod drill_race;
#[path = "../src/parts/mod.rs"]
#[expect(unreachable_pub, unused_imports, reason = "here they are no library's")]
mod parts;
#[path = "../src/modes/range.rs"]
mod range;

use std::time::Duration;

use holdover_server::{Config, Fired, Game, Host, MatchLimits, Mode, Modes, NamedMode, Player};

#[test]
fn copies_of_the_built_in_modes_play_just_as_they_do() {
    let copies = Modes::default().with::<range::Range>().with::<deathmatch::Deathmatch<false>>();
    let copies = copies.with::<deathmatch::Deathmatch<true>>().with::<capture::CaptureTheFlag>();
    for name in ["range", "deathmatch", "team-deathmatch", "capture-the-flag"] {
        let [built_in, copy] = [Modes::default(), copies.clone()].map(|modes| {
            let mut config = Config::default();
            (config.map, config.bots, config.modes) = ("arena".into(), 6, modes);
            config.set_mode(Some(name));
            let mut host = Host::new(config, 1).unwrap();
            (0..40 * 8).for_each(|eighth| host.advance(Duration::from_secs(eighth) / 8));
            Vec::from_iter(host.players().values().map(|player| player.standing.clone()))
        });
        assert!(built_in == copy && copy.iter().any(|standing| standing.score > 0), "{name}");
    }
}
