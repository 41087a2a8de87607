//! Makes TrenchBroom's files from the table of classes, and holds those in `assets/trenchbroom` to it.
//! `HOLDOVER_REWRITE=1 cargo test trenchbroom` writes them afresh.

use serde_json::json;

use super::classes::{CLASSES, Kind};
use super::textures::ENDINGS;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/trenchbroom");
const PLAYER: &str = "size(-16 -16 -24, 16 16 32)";
const ITEM: &str = "size(-16 -16 0, 16 16 32)";
const ANGLE: &str = r#"angle(float) : "Direction in degrees: -1 is up, and -2 down" : 0"#;
const TARGET: &str =
    r#"target(target_destination) : "The info_teleport_destination that it leads to""#;

type Keys = &'static [&'static str];

/// How a point is shown, unless it is made of brushes; what it is; and its keys.
fn describe(kind: Kind) -> Option<(Option<String>, String, Keys)> {
    let solid = |text: &str, keys: Keys| (None, text.to_owned(), keys);
    let point = |size: &str, color: &str, text: &str, keys: Keys| {
        (Some(format!("{size} color({color})")), text.to_owned(), keys)
    };
    let color = |team| if team == crate::map::Team::Red { "255 70 70" } else { "70 130 255" };
    Some(match kind {
        Kind::World => solid(
            "The level",
            &[
                r#"message(string) : "Its name""#,
                r#"_time(choices) : "Time of day" : "day" = [ "day" : "Day" "dusk" : "Dusk" "night" : "Night" ]"#,
                r#"_sun_mangle(string) : "The yaw and pitch that sunlight goes along" : "40 -55 0""#,
            ],
        ),
        Kind::Solid => solid("Solid scenery", &[r#"alpha(float) : "Under 1, it is glass""#]),
        Kind::Illusion => solid("Scenery that stops nothing", &[]),
        Kind::Door => solid(
            "A door that opens for whoever comes near",
            &[
                ANGLE,
                r#"speed(float) : "Units a second" : 100"#,
                r#"lip(float) : "How much of it stays in sight" : 8"#,
                r#"wait(float) : "Seconds that it stays open" : 1"#,
            ],
        ),
        Kind::Lift => solid(
            "A lift. Build it at its top",
            &[
                r#"height(float) : "How far down it waits""#,
                r#"speed(float) : "Units a second" : 150"#,
            ],
        ),
        Kind::Pad => solid(
            "A jump pad. Its target is the top of the flight",
            &[TARGET, ANGLE, r#"speed(float) : "Without a target, a tenth of its speed" : 1000"#],
        ),
        Kind::Teleporter => solid("A teleporter", &[TARGET]),
        Kind::Hurt => solid("It hurts", &[r#"dmg(float) : "Health a second" : 5"#]),
        Kind::Ladder => solid("A thin box that is climbed, and not drawn", &[]),
        Kind::Marker => point(
            ITEM,
            "176 110 255",
            "A named place",
            &[r#"targetname(target_source) : "Its name""#],
        ),
        Kind::Spawn(None) => point(PLAYER, "70 220 110", "Where any player starts", &[ANGLE]),
        Kind::Spawn(Some(team)) => {
            point(PLAYER, color(team), &format!("Where {team:?} starts"), &[ANGLE])
        }
        Kind::Flag(team) => point(ITEM, color(team), &format!("The flag of {team:?}"), &[]),
        Kind::Lamp => point(
            "size(-8 -8 -8, 8 8 8)",
            "255 240 180",
            "A lamp",
            &[
                r#"light(float) : "Strength, which is also about its reach" : 300"#,
                r#"_color(color255) : "Colour" : "255 245 230""#,
                r#"wait(float) : "Above 1, it fades sooner" : 1"#,
            ],
        ),
        Kind::Health(25) => point("size(0 0 0, 32 32 32)", "255 214 64", "25 health", &[]),
        Kind::Health(amount) => point(ITEM, "255 214 64", &format!("{amount} health"), &[]),
        Kind::Ammunition => point(ITEM, "255 160 64", "Ammunition", &[]),
        Kind::Weapon(name) => point(ITEM, "64 214 255", &format!("The {name}"), &[]),
        Kind::Start | Kind::Nothing => return None,
    })
}

fn definitions() -> String {
    let class = |&(kind, names): &(Kind, &str)| {
        let ((shown, text, keys), name) = (describe(kind)?, names.split(' ').next()?);
        let head = shown.map_or("@SolidClass".to_owned(), |shown| format!("@PointClass {shown}"));
        let keys = String::from_iter(keys.iter().flat_map(|key| ["    ", key, "\n"]));
        Some(format!("\n{head} = {name} : \"{text}\"\n[\n{keys}]\n"))
    };
    let head =
        "// Generated from shared/src/map/quake/classes.rs. A metre is 32 units.\n".to_owned();
    head + &String::from_iter(CLASSES.iter().filter_map(class))
}

fn configuration() -> String {
    let clear = |name, by, pattern| json!({ "name": name, "attribs": ["transparent"], "match": by, "pattern": pattern });
    let file = json!({
        "version": 9,
        "name": "Holdover",
        "fileformats": [{ "format": "Valve" }, { "format": "Standard" }, { "format": "Quake2" }],
        "filesystem": { "searchpath": ".", "packageformat": { "extension": ".zip", "format": "zip" } },
        "materials": { "root": "textures", "extensions": ENDINGS.map(|ending| format!(".{ending}")) },
        "entities": { "definitions": ["Holdover.fgd"], "defaultcolor": "0.6 0.6 0.6 1.0" },
        "tags": {
            "brush": [clear("Trigger", "classname", "trigger*"), clear("Ladder", "classname", "func_ladder")],
            "brushface": [clear("Clip", "material", "clip"), clear("Skip", "material", "skip")],
        },
    });
    format!("{file:#}\n")
}

#[test]
fn trenchbrooms_files_are_those_that_the_classes_make() {
    for (name, text) in [("Holdover.fgd", definitions()), ("GameConfig.cfg", configuration())] {
        let path = format!("{FOLDER}/{name}");
        if std::env::var_os("HOLDOVER_REWRITE").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap();
        if name.ends_with(".cfg") {
            // The order of keys depends on which crates are built together.
            let [stored, text] =
                [stored, text].map(|own| own.parse::<serde_json::Value>().unwrap());
            assert_eq!(stored, text);
        } else {
            assert!(stored.lines().eq(text.lines()), "{name}");
        }
    }
}

#[test]
fn each_class_that_the_editor_offers_is_read_as_its_own_kind() {
    for &(kind, names) in CLASSES {
        assert_eq!(Kind::of(names.split(' ').next().unwrap()), Some(kind));
    }
}
