//! Who a player is, and what goes by that: bans, mutes, admins, reserved places and the allow list.

#[path = "support/station.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod station;

use anyhow::Result;
use holdover_shared::protocol::{Cause, Key, Packet, Said};
use holdover_shared::quic::{self, Dialled, Line, Reactor};
use holdover_shared::replica::Replica;
use holdover_tests::{Stage, Who};
use station::{goodbye, start};

fn key(name: &str) -> Option<Key> {
    Some(Key::from_words(name))
}

fn id(name: &str) -> String {
    Key::from_words(name).id().to_string()
}

/// Joins with the key of that name.
fn enter(stage: &mut Stage, name: &str) -> Result<Who> {
    stage.knock(name, key(name))
}

fn refusal(stage: &mut Stage, key: Option<Key>) -> Result<String> {
    let who = stage.knock("Caller", key)?;
    Ok(stage[who].goodbye.clone().map(|own| own.text).unwrap_or_default())
}

/// Says a line, and waits for an answer with those words.
fn ask(stage: &mut Stage, who: Who, line: &str, answer: &str) -> Result<()> {
    stage[who].chat.clear();
    stage[who].replica().say(&Said { text: line.into(), to_team: false });
    stage.until(answer, |stage| stage[who].chat.iter().any(|(_, own)| own.contains(answer)))
}

#[test]
fn a_proof_that_a_server_passes_on_to_another_is_refused() -> Result<()> {
    let ((_stage, station, _folder), reactor) = (start("")?, Reactor::start()?);
    let told = reactor.block_on(async {
        let address = station.server.address.into();
        let first = Line::start(Dialled::connect(&address, None).await?);
        let mut replica =
            Replica::with_key(&Default::default(), &Key::from_words("Ada"), first.binding());
        let Some(Packet::Message(hello)) = replica.poll_transmit() else {
            panic!("it says hello first")
        };
        let second = Dialled::connect(&address, None).await?;
        let (mut writer, _reader) = second.connection.open_bi().await?;
        quic::write_message(&mut writer, hello).await?;
        anyhow::Ok(quic::goodbye_of(second.connection.closed().await))
    })?;
    assert!(
        told.cause == Cause::Misconduct && told.text.contains("not for this connection"),
        "{told}"
    );
    Ok(())
}

#[test]
fn a_ban_follows_the_id_of_one_who_has_left_and_spares_the_address_unless_it_is_named() -> Result<()>
{
    let (mut stage, station, _folder) = start("")?;
    let [ada, eve] = [enter(&mut stage, "Ada")?, enter(&mut stage, "Eve")?];
    stage.leave(eve);
    stage.until("she is listed", |_| station.console.run("recent").contains(&id("Eve")))?;
    assert_eq!(
        station.console.run("ban eve aimbot"),
        format!("Banned {} (Eve): aimbot. Connections dropped: 0.", id("Eve"))
    );
    assert!(refusal(&mut stage, key("Eve"))?.contains("aimbot"));
    assert!(refusal(&mut stage, key("Her brother"))?.is_empty() && stage[ada].is_playing());
    assert!(
        station.console.run("unban Eve").starts_with("Lifted")
            && refusal(&mut stage, key("Eve"))?.is_empty()
    );

    let slip = station.console.run("mute Eve for 30m");
    assert!(slip.contains("It is for good"), "{slip}");
    assert!(station.console.run(&format!("banip {}", id("Eve"))).contains("127.0.0.1/32"));
    assert_eq!(goodbye(&mut stage, ada)?.cause, Cause::Banned);
    assert!(refusal(&mut stage, key("A new key"))?.contains("banned"));
    Ok(())
}

#[test]
fn a_mute_outlasts_a_rejoin_and_is_stored() -> Result<()> {
    let (mut stage, station, folder) = start("")?;
    let [ada, eve] = [enter(&mut stage, "Ada")?, enter(&mut stage, "Eve")?];
    assert!(station.console.run("mute Eve 1h").starts_with("Muted"));
    stage.leave(eve);
    let eve = stage.knock("Mallory", key("Eve"))?;
    ask(&mut stage, eve, "spam", "you are muted")?;
    assert!(std::fs::read_to_string(folder.path().join("bans.toml"))?.contains("[[mute]]"));
    station.console.run("unmute Mallory");
    station.console.run("tell Mallory be kind");
    ask(&mut stage, eve, "sorry", "be kind")?;
    ask(&mut stage, ada, "fine", "fine")?;
    assert!(
        stage[ada].chat.iter().all(|(_, line)| !line.contains("spam") && !line.contains("kind"))
    );
    Ok(())
}

#[test]
fn an_admin_gets_into_a_full_server_and_types_commands_that_nobody_else_reads() -> Result<()> {
    let lists = format!("admins = ['{}']\nreserved = ['{}']", id("Ada").to_uppercase(), id("Bo"));
    let (mut stage, station, _folder) = start(&format!("max_players = 1\n[players]\n{lists}"))?;
    let eve = enter(&mut stage, "Eve")?;
    assert!(refusal(&mut stage, key("Cy"))?.contains("full"));
    let [ada, bo] = [enter(&mut stage, "Ada")?, enter(&mut stage, "Bo")?];
    ask(&mut stage, bo, "/kick Ada", "Only an admin")?;
    ask(&mut stage, ada, "/set password sesame", "(set)")?;
    ask(&mut stage, ada, "/kick Eve", "Kicked Eve")?;
    assert_eq!(goodbye(&mut stage, eve)?.cause, Cause::Kicked);
    assert!(stage[bo].chat.iter().all(|(_, line)| !line.contains("sesame")));
    assert_eq!(station.server.with_host(|host| host.config().password.clone()), "sesame");
    Ok(())
}

#[test]
fn a_host_can_require_an_id_or_list_those_that_may_come() -> Result<()> {
    let (mut stage, station, _folder) = start("")?;
    assert_eq!(refusal(&mut stage, None)?, "");
    station.console.run("set players.require_id on");
    assert!(refusal(&mut stage, None)?.contains("update Holdover"));
    station.console.run(&format!("set players.allow ['{}']", id("Ada")));
    assert!(refusal(&mut stage, key("Eve"))?.ends_with(&id("Eve")));
    assert_eq!(refusal(&mut stage, key("Ada"))?, "");
    Ok(())
}
