//! Things on their way from a mode to every client.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use glam::Vec3;
use holdover_server::{Game, MatchEvent};
use holdover_shared::link::Faults;
use holdover_shared::protocol::Packet;
use holdover_shared::protocol::{ClientMessage, ServerMessage};
use holdover_shared::replica::{Replica, Usable};
use holdover_shared::things::{Kind, KindId, MAX_THINGS, Place, Thing, ThingError, ThingId};
use holdover_tests::pilots::Roamer;
use holdover_tests::scenarios::crew;
use holdover_tests::{Setup, Stage};

const FLAG: &str = "name = 'Flag'\nuse = 'Take'\ntouch = { radius = 1, height = 2 }\n\
                    part = [{ shape = 'box', size = [0.1, 2, 0.1], color = '#ffffff' }]";
/// On the range's open ground.
const FIELD: Vec3 = Vec3::new(0.0, 0.02, -14.0);

fn alter<R: Send + 'static>(
    stage: &mut Stage,
    job: impl FnOnce(&mut Game) -> R + Send + 'static,
) -> R {
    stage.host(|host| host.with_game(job))
}

fn with_flags(link: Faults) -> Result<(Stage, KindId)> {
    let mut stage = Stage::new(Setup { link, ..Setup::simulated(1) })?;
    // The first to join begins the match, which empties the table.
    stage.join("First")?;
    let kind = alter(&mut stage, |game| game.things.define(Kind::from_toml(FLAG).unwrap()))?;
    Ok((stage, kind))
}

/// The names of the events about things, as they come.
fn listen(stage: &mut Stage) -> Arc<Mutex<Vec<&'static str>>> {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let record = heard.clone();
    stage.host(|host| {
        host.observe(move |_, event| {
            record.lock().unwrap().extend(match event {
                MatchEvent::Touched { .. } => Some("touched"),
                MatchEvent::Used { .. } => Some("used"),
                MatchEvent::Dropped { .. } => Some("dropped"),
                _ => None,
            })
        })
    });
    heard
}

#[test]
fn a_touch_is_told_once_for_each_coming_and_a_use_only_from_close_by() -> Result<()> {
    let (mut stage, kind) = with_flags(Faults::LOSSY)?;
    let (ada, heard) = (stage.playing()[0], listen(&mut stage));
    let at = FIELD + Vec3::NEG_Z * 8.0;
    let flag = alter(&mut stage, move |game| game.things.add(kind, Place::at(at)))?;
    stage.place(ada, FIELD, 0.0)?;
    stage[ada].replica().use_it(Usable::Thing(flag));
    stage.run(1.0);
    stage[ada].walk(0.0, 1.0);
    stage.until("she has run through it", |stage| {
        stage[ada].view().state.body.feet.z < at.z - 2.0
    })?;
    stage[ada].rest();
    stage.run(1.0);
    assert_eq!(*heard.lock().unwrap(), ["touched"]);

    stage.place(ada, at + Vec3::Z * 0.8, 0.0)?;
    stage[ada].look_at(at + Vec3::Y);
    stage.run(0.5);
    let usable = stage[ada].frame().usable().unwrap();
    stage[ada].replica().use_it(usable);
    stage.run(1.0);
    assert_eq!(*heard.lock().unwrap(), ["touched", "touched", "used"]);
    assert_eq!(alter(&mut stage, move |game| game.touching(flag).count()), 1);
    Ok(())
}

#[test]
fn a_carried_thing_goes_with_its_carrier_and_stays_where_they_die_or_leave() -> Result<()> {
    let (mut stage, kind) = with_flags(Faults::LOSSY)?;
    let (watcher, heard) = (stage.playing()[0], listen(&mut stage));
    for leaves in [false, true] {
        let carrier = stage.join("Carrier")?;
        stage.place(carrier, FIELD, 0.0)?;
        let id = stage[carrier].id();
        let flag = alter(&mut stage, move |game| game.things.add(kind, Place::Carried(id)))?;
        let seen = |stage: &Stage| {
            let frame = stage[watcher].frame();
            frame
                .things
                .get(flag)
                .and_then(|(thing, _)| Some((thing.place, frame.locate(thing)?.0)))
        };
        stage[carrier].walk(0.0, 1.0);
        stage.until("it is seen to move", |stage| {
            seen(stage).is_some_and(|(_, at)| at.z < FIELD.z - 4.0)
        })?;
        stage[carrier].rest();
        stage.run(1.0);
        let feet = stage.on_server(carrier).state.body.feet;
        match leaves {
            true => stage.leave(carrier),
            false => alter(&mut stage, move |game| game.kill(id, None)),
        }
        stage.until("it lies there", |stage| seen(stage) == Some((Place::at(feet), feet)))?;
        alter(&mut stage, move |game| game.things.remove(flag));
    }
    assert_eq!(heard.lock().unwrap().iter().filter(|&&event| event == "dropped").count(), 2);
    Ok(())
}

#[test]
fn a_thousand_things_at_rest_add_no_bytes_and_a_latecomer_gets_them_all() -> Result<()> {
    let bytes = [0, 1000].map(|count| -> Result<f64> {
        let (mut stage, kind) = with_flags(Faults::NONE)?;
        let spot =
            |index: i32| Place::at(Vec3::new((index % 40 - 20) as f32, 0.0, -(index / 40) as f32));
        alter(&mut stage, move |game| {
            (0..count).try_for_each(|index| game.things.add(kind, spot(index)).map(drop))
        })?;
        stage.run(1.0);
        let everyone = stage.join_all(|_| {})?;
        crew(&mut stage, &everyone, Roamer::new);
        stage.run(2.0);
        assert_eq!(stage[everyone[0]].frame().things.iter().len(), count as usize);
        stage.measure();
        stage.run(5.0);
        Ok(stage.figures().bytes_down_per_client_s)
    });
    let [without, with] = bytes.map(Result::unwrap);
    assert!(without > 1000.0 && with == without, "{with} against {without}");
    Ok(())
}

#[test]
fn a_full_table_that_churns_on_a_failing_link_ends_up_the_same_for_everyone() -> Result<()> {
    let (mut stage, kind) = with_flags(Faults::LOSSY)?;
    let everyone = stage.join_all(|_| {})?;
    for round in 0..600 {
        let refusal = alter(&mut stage, move |game| {
            let ids =
                Vec::from_iter(game.things.iter().map(|(id, ..)| id).skip(round % 7).step_by(50));
            let place = Place::at(Vec3::X * round as f32);
            for (index, id) in ids.into_iter().enumerate() {
                match index % 4 {
                    0 => game.things.remove(id),
                    _ => game.things.change(id, |thing| thing.place = place).unwrap(),
                }
            }
            std::iter::repeat_with(|| game.things.add(kind, place)).find_map(Result::err)
        });
        assert_eq!(refusal, Some(ThingError::TooManyThings));
        if round == 100 {
            stage.blackout(everyone[0], 4.0);
        }
        stage.run(0.01);
    }
    stage.settle()?;
    assert!(
        stage.playing().len() == 3 && stage[everyone[0]].frame().things.iter().len() == MAX_THINGS
    );
    Ok(())
}

#[test]
fn nonsense_about_things_is_refused_at_either_end() -> Result<()> {
    let (mut stage, kind) = with_flags(Faults::NONE)?;
    let nowhere = Place::at(Vec3::NAN);
    assert_eq!(
        alter(&mut stage, move |game| game.things.add(kind, nowhere)),
        Err(ThingError::BadPlace)
    );
    let ada = stage.playing()[0];
    stage.inject(ada, Packet::Message(ClientMessage::Use(ThingId::default()).encode()));
    stage.run(0.5);
    assert!(stage[ada].is_playing());

    let thing = |place| vec![(ThingId::default(), Thing::new(kind, place))];
    for message in [
        ServerMessage::AllThings(Vec::new(), thing(Place::at(Vec3::ZERO))),
        ServerMessage::AllThings(vec![FLAG.into()], thing(nowhere)),
        ServerMessage::AllThings(vec![FLAG.replace("0.1, 2", "0.1, 2000")], Vec::new()),
        ServerMessage::AllThings(vec![FLAG.into(); 65], Vec::new()),
    ] {
        let mut replica = Replica::new(&Default::default());
        assert!(
            replica.handle_packet(Default::default(), &Packet::Message(message.encode())).is_err()
        );
    }
    Ok(())
}
