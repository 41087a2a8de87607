//! A kind that the client has never met is drawn, marked and offered for use.

use bevy::prelude::Text;
use holdover_server::Game;
use holdover_shared::protocol::{HudItem, Team};
use holdover_shared::things::{Kind, Place};

use super::*;

const CHEST: &str = "name = 'Chest'\nmarked = true\nuse = 'Open it'\n\
    part = [{ shape = 'box', size = [1, 1, 1], color = '#20c020', team_color = true }]";

impl Shoot {
    fn alter<R>(&mut self, job: impl FnOnce(&mut Game) -> R) -> R {
        let result = self.session.host().unwrap().with_game(job);
        self.wait(0.3).unwrap();
        result
    }

    fn shows(&mut self, words: &str) -> bool {
        let world = self.studio.app.world_mut();
        world.query::<&Text>().iter(world).any(|text| text.contains(words))
    }
}

#[test]
fn a_thing_is_drawn_where_it_rests_in_its_teams_colour_until_it_is_removed() {
    let mut shoot = yard((180, 50), "");
    let (here, there) = (Vec3::new(-2.0, 0.0, -6.0), Vec3::new(1.0, 0.0, -8.0));
    let hues = |shoot: &mut Shoot| {
        let picture = shoot.picture();
        [here, there]
            .map(|feet| hue(&picture, &shoot.view, (feet + Vec3::new(0.0, 0.5, 0.5)).into()))
    };
    let grey = hues(&mut shoot);
    let chest = shoot.alter(|game| {
        let kind = game.things.define(Kind::from_toml(CHEST).unwrap()).unwrap();
        game.things.add(kind, Place::at(here)).unwrap()
    });
    assert_eq!(hues(&mut shoot), [GREEN, grey[1]]);
    shoot.alter(|game| {
        game.things
            .change(chest, |chest| (chest.place, chest.team) = (Place::at(there), Some(Team::Red)))
            .unwrap()
    });
    assert_eq!(hues(&mut shoot), [grey[0], RED]);
    shoot.alter(|game| game.things.remove(chest));
    assert_eq!(hues(&mut shoot), grey);
}

#[test]
fn the_hud_marks_a_thing_offers_it_for_use_and_shows_the_modes_items() {
    let mut shoot = yard((180, 50), "");
    shoot.set(|settings| settings.hud.visible = true);
    let (me, chest) = (
        shoot.view.me,
        shoot.alter(|game| {
            let (kind, end) =
                (game.things.define(Kind::from_toml(CHEST).unwrap()).unwrap(), game.after(90.0));
            game.hud = vec![
                HudItem::Line("Find the gold".into()),
                HudItem::Timer("Dawn in".into(), end),
                HudItem::Marker("Home".into(), Vec3::Z * 30.0),
            ];
            game.things.add(kind, Place::at(Vec3::NEG_Z * 10.0)).unwrap()
        }),
    );
    assert!(
        ["Chest", "10 m", "Find the gold", "1:30", "Home"].iter().all(|words| shoot.shows(words))
    );
    assert!(!shoot.shows("Open it"));
    shoot.stand([0.0, 0.0, -8.5], 0.0, -37.0);
    assert!(shoot.shows("Open it"));
    shoot
        .alter(|game| game.things.change(chest, |chest| chest.place = Place::Carried(me)).unwrap());
    assert!(shoot.shows("You carry: Chest") && !shoot.shows("Open it"));
}
