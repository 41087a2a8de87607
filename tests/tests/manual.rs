//! What the manual shows works.

use anyhow::{Result, ensure};
use holdover_shared::sim::Buttons;
use holdover_shared::things::Kind;
use holdover_tests::{Setup, Stage};

fn a_jump_is_predicted_through_a_blackout(stage: &mut Stage) -> Result<()> {
    let [jumper, watcher] = [stage.join("Jumper")?, stage.join("Watcher")?];
    let id = stage[jumper].id();
    stage.run(1.0);
    stage.blackout(jumper, 0.1);
    stage[jumper].press(Buttons::JUMP);
    stage.until("the watcher sees the jump", |stage| {
        stage[watcher].view().scene.figure(id).is_some_and(|figure| figure.pose.feet.y > 0.9)
    })?;
    stage.settle()?;
    ensure!(stage.figures().corrections == 0, "the jump was mispredicted");
    Ok(())
}

#[test]
fn the_manuals_scenario_is_this_one_and_passes() -> Result<()> {
    let example = include_str!("../../docs/harness.md")
        .split("```")
        .find_map(|part| part.strip_prefix("rust"));
    assert!(include_str!("manual.rs").contains(example.unwrap()));
    a_jump_is_predicted_through_a_blackout(&mut Stage::new(Setup::simulated(1))?)
}

#[test]
fn the_manuals_kind_of_thing_is_sound() -> Result<()> {
    let mut blocks = include_str!("../../docs/modding.md").split("```");
    let text = blocks.find_map(|part| part.strip_prefix("toml\nname = \"Flag\"")).unwrap();
    assert_eq!(Kind::from_toml(&format!("name = 'Flag'{text}"))?.height(), 2.0);
    Ok(())
}

#[test]
fn the_recipes_for_hosts_are_sound() -> Result<()> {
    let recipes = include_str!("../../docs/hosting.md").split("```toml\n").skip(1);
    let recipes = Vec::from_iter(recipes.filter_map(|own| own.split("```").next()));
    assert_eq!(recipes.len(), 2);
    for recipe in recipes {
        holdover_shared::document::parse::<holdover_server::Config>(recipe)?.check()?;
    }
    Ok(())
}
