//! Votes and the other commands that any player can type.

#[path = "support/community.rs"]
mod community;

use anyhow::Result;
use community::{gather, heard, reach, say};
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Cause, Phase};

const OPEN: &str = "map = 'arena'\nrotation = ['gen:1', 'gen:2', 'gen:3']\n\
    votes = { kick = true, restart = true, map = true, seconds = 10 }\n";

#[test]
fn a_kick_needs_its_quorum_and_keeps_that_id_out_for_a_while() -> Result<()> {
    let (mut stage, [ada, bo, cy, eve]) = gather(OPEN, Faults::NONE)?;
    assert!(say(&mut stage, ada, "!vote kick player").contains("Several have such a name"));
    assert!(
        say(&mut stage, ada, "!vote kick Player 4")
            .contains("Kick Player 4? Say !yes or !no within 10 s. It needs 3")
    );
    let late = stage.join("Late")?;
    assert!(say(&mut stage, late, "!yes").contains("Only those vote"));
    assert!(say(&mut stage, eve, "!vote restart").contains("during another"));
    (0..2).for_each(|_| drop(say(&mut stage, bo, "!yes")));
    assert!(stage[eve].is_playing());
    assert_eq!(stage[cy].frame().prompt.as_ref().unwrap().choices, ["Yes 2", "No 0"]);
    say(&mut stage, cy, "!1");
    assert_eq!(stage[eve].goodbye.as_ref().unwrap().cause, Cause::Kicked);
    let again = stage.knock("Not Eve", stage[eve].key.clone())?;
    assert!(stage[again].goodbye.as_ref().unwrap().text.contains("voted off: try again in"));
    Ok(())
}

#[test]
fn joining_again_during_the_vote_is_no_escape_from_a_kick() -> Result<()> {
    let (mut stage, [ada, bo, cy, eve]) = gather(OPEN, Faults::NONE)?;
    say(&mut stage, ada, "!vote kick Player 4");
    stage.leave(eve);
    let back = stage.knock("Not Eve", stage[eve].key.clone())?;
    assert!(stage[back].is_playing());
    [bo, cy].into_iter().for_each(|who| drop(say(&mut stage, who, "!yes")));
    assert_eq!(stage[back].goodbye.as_ref().map(|own| own.cause), Some(Cause::Kicked));
    assert_eq!(stage.playing(), [ada, bo, cy]);
    Ok(())
}

#[test]
fn help_offers_only_the_votes_that_are_on() -> Result<()> {
    let (mut stage, [ada]) = gather("votes.restart = true", Faults::NONE)?;
    assert!(say(&mut stage, ada, "!help").ends_with("PLAYER\nSay !vote restart."));
    Ok(())
}

#[test]
fn a_vote_that_runs_out_fails_and_its_caller_waits() -> Result<()> {
    let (mut stage, [ada, bo]) = gather(OPEN, Faults::NONE)?;
    say(&mut stage, ada, "!vote restart");
    stage.run(10.0);
    assert!(
        heard(&stage, bo).contains("Restart the match? No") && stage[bo].frame().prompt.is_none()
    );
    assert!(say(&mut stage, ada, "!vote map gen:2").contains("another vote in"));
    assert!(
        say(&mut stage, bo, "!vote map ../secret.toml").contains("Choose one of: Shoot house 1,")
    );
    say(&mut stage, bo, "!vote map shoot HOUSE 2");
    say(&mut stage, ada, "!y");
    stage.until("the map changes", |stage| stage[ada].view().rules.map.name == "Shoot house 2")
}

#[test]
fn a_vote_that_a_new_level_ends_is_called_off_aloud() -> Result<()> {
    let (mut stage, [ada, bo]) = gather(OPEN, Faults::NONE)?;
    say(&mut stage, ada, "!vote map gen:2");
    stage.host(|host| host.change_level(host.level().clone()));
    stage.until("it is called off", |stage| heard(stage, bo).contains("The vote is off."))
}

#[test]
fn by_default_only_the_next_map_is_voted_on() -> Result<()> {
    let settings = "map = 'arena'\nrotation = ['gen:1', 'gen:2', 'gen:3']\n\
        deathmatch = { time_limit_minutes = 0.05, warm_up_seconds = 0 }";
    let (mut stage, [ada, bo, cy]) = gather(settings, Faults::LOSSY)?;
    assert!(say(&mut stage, ada, "!vote kick #1").contains("No vote can be called on this server"));
    reach(&mut stage, ada, Phase::Results)?;
    for (who, choice) in [(ada, "!3"), (bo, "!2"), (cy, "!3")] {
        say(&mut stage, who, choice);
    }
    assert!(heard(&stage, bo).contains("The next map? Shoot house 3, with 2 of 3"));
    stage.until("the next map", |stage| stage[ada].view().rules.map.name != "Arena")?;
    assert_eq!(stage[ada].view().rules.map.name, "Shoot house 3");
    Ok(())
}

#[test]
fn one_who_is_ignored_is_heard_by_the_others_and_stays_ignored_after_a_rejoin() -> Result<()> {
    let (mut stage, [ada, bo, eve]) = gather("", Faults::NONE)?;
    assert!(say(&mut stage, ada, "!ignore #2").contains("no longer see what Player 3 says"));
    stage.leave(eve);
    let eve = stage.knock("Eve", stage[eve].key.clone())?;
    say(&mut stage, eve, "!!! spam");
    assert_eq!([ada, bo].map(|who| heard(&stage, who).contains("spam")), [false, true]);
    say(&mut stage, ada, "!unignore eve");
    say(&mut stage, eve, "sorry");
    assert!(heard(&stage, ada).contains("sorry"));
    Ok(())
}
