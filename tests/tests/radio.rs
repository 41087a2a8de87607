//! The server owns the range's radio.

use anyhow::Result;
use glam::Vec3;
use holdover_shared::link::Faults;
use holdover_shared::protocol::Request;
use holdover_tests::{Setup, Stage, Who};

fn played(stage: &Stage, who: Who) -> Option<f64> {
    stage[who].view().tune_played(0)
}

#[test]
fn everyone_hears_the_same_bar_and_a_pause_late_joiners_too() -> Result<()> {
    let mut stage = Stage::new(Setup { link: Faults::LOSSY, ..Setup::simulated(1) })?;
    let ada = stage.join("Ada")?;
    let radio = stage[ada].view().rules.map.radios().next().unwrap();
    stage.place(ada, radio.with_y(0.1) + Vec3::Z * 1.2, 0.0)?;
    stage[ada].look_at(radio);
    stage.run(5.0);
    assert_eq!(stage[ada].view().usable(), Some(Request::SwitchRadio(0)));

    let before = played(&stage, ada).unwrap();
    stage[ada].replica().ask(Request::SwitchRadio(0));
    stage.until("it is paused", |stage| played(stage, ada).is_none())?;
    let bo = stage.join("Bo")?;
    stage.run(10.0);
    assert!(played(&stage, bo).is_none() && stage[bo].view().radios.len() == 1);

    stage[ada].replica().ask(Request::SwitchRadio(0));
    let cy = stage.join("Cy")?;
    stage.run(2.0);
    let bars = [ada, bo, cy].map(|who| played(&stage, who).unwrap());
    assert!(bars.iter().all(|bar| (bar - bars[0]).abs() < 0.1), "{bars:?}");
    assert!(
        (2.0..5.0).contains(&(bars[0] - before)),
        "the pause does not count: {before} {bars:?}"
    );
    Ok(())
}

#[test]
fn nobody_switches_a_radio_from_afar_or_one_that_is_not_there() -> Result<()> {
    let mut stage = Stage::new(Setup::simulated(1))?;
    let ada = stage.join("Ada")?;
    stage.place(ada, Vec3::new(0.0, 0.02, -14.0), 0.0)?;
    for index in [0, 1, 255] {
        stage[ada].replica().ask(Request::SwitchRadio(index));
        stage.run(0.5);
        assert!(played(&stage, ada).is_some() && stage[ada].is_playing());
    }
    Ok(())
}
