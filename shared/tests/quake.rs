//! What a Quake map turns into.

use glam::Vec3;
use holdover_shared::files::{Loaded, Recipe};
use holdover_shared::map::{Effect, Gift, Map, Ray, Sky, Stops, Trigger};
use rand::{Rng, SeedableRng};

/// What follows a face's texture in the standard, Valve 220 and Quake 2 dialects.
const DIALECTS: [&str; 3] = ["0 0 0 1 1", "[ 1 0 0 0 ] [ 0 -1 1 0 ] 0 1 1", "0 0 0 1 1 0 0 0"];

fn brush_in(
    dialect: &str,
    [x, y, z]: [i32; 3],
    [far_x, far_y, top]: [i32; 3],
    skin: &str,
) -> String {
    let sides = [
        ([x, y, z], [0, 1, 0], [0, 0, 1]),
        ([x, y, z], [0, 0, 1], [1, 0, 0]),
        ([x, y, z], [1, 0, 0], [0, 1, 0]),
        ([far_x, far_y, top], [0, 1, 0], [1, 0, 0]),
        ([far_x, far_y, top], [1, 0, 0], [0, 0, 1]),
        ([far_x, far_y, top], [0, 0, 1], [0, 1, 0]),
    ];
    let line = |(corner, first, second): ([i32; 3], _, _)| {
        let [a, b, c] = [[0; 3], first, second].map(|step| {
            let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + step[axis]);
            format!("( {x} {y} {z} )")
        });
        format!("{a} {b} {c} {skin} {dialect}\n")
    };
    format!("{{\n{}}}\n", sides.map(line).concat())
}

fn brush(min: [i32; 3], max: [i32; 3], skin: &str) -> String {
    brush_in(DIALECTS[0], min, max, skin)
}

/// `keys` are separated by commas, and each is followed by a space and its value.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split(", ").filter_map(|pair| pair.split_once(' '));
    let pairs = String::from_iter(pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")));
    format!("// entity\n{{\n\"classname\" \"{class}\"\n{pairs}{brushes}}}\n")
}

/// A floor 32 m square with a spawn on it, and more of the world's brushes.
fn yard_in(dialect: &str, brushes: &str) -> String {
    let floor = brush_in(dialect, [-512, -512, -32], [512, 512, 0], "floor");
    entity("worldspawn", "message Yard, _time dusk", &(floor + brushes))
        + &entity("info_player_deathmatch", "origin 64 -320 24, angle 90", "")
}

fn yard(brushes: &str) -> String {
    yard_in(DIALECTS[0], brushes)
}

fn load_with(file: &[u8], textures: &[&str]) -> Result<Loaded, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("textures")).unwrap();
    for name in textures {
        image::RgbImage::from_pixel(16, 32, image::Rgb([40; 3]))
            .save(folder.path().join("textures").join(name))
            .unwrap();
    }
    let path = folder.path().join("yard.map");
    std::fs::write(&path, file).unwrap();
    let recipe =
        Recipe { map: path.display().to_string(), weapons: None, rate: Default::default() };
    recipe.load().map_err(|error| error.to_string())
}

fn load(file: &str) -> std::sync::Arc<Map> {
    load_with(file.as_bytes(), &["floor.png"]).unwrap().rules.map.clone()
}

#[test]
fn each_dialect_gives_the_same_level_in_metres_however_it_is_saved() {
    for text in DIALECTS.map(|dialect| yard_in(dialect, "")) {
        for saved in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text] {
            let map = load(&saved);
            assert_eq!(
                (&*map.name, map.light.sky, &map.warnings[..]),
                ("Yard", Sky::Dusk, &[][..])
            );
            assert_eq!(map.bounds, [Vec3::new(-16.0, -1.0, -16.0), Vec3::new(16.0, 0.0, 16.0)]);
            assert!(map.spawns[0].at.abs_diff_eq(Vec3::new(2.0, 0.0, 10.0), 0.05));
            assert!(map.spawns[0].yaw.abs() < 0.01 && map.movement.speed == 10.0);
        }
    }
}

#[test]
fn a_client_builds_the_level_from_a_bundle_that_holds_no_quake_file() {
    let level = load_with(yard("").as_bytes(), &["floor.tga"]).unwrap();
    let built = level.bundle.build().unwrap();
    assert_eq!(built.pieces[0].triangles, level.rules.map.pieces[0].triangles);
    let texture = image::load_from_memory(&built.pieces[0].material.texture.as_ref().unwrap().file);
    assert_eq!(texture.unwrap().into_rgb8()[(0, 0)].0, [89; 3], "a dark one is brightened");
}

#[test]
fn missing_textures_and_unknown_entities_are_one_warning_each() {
    let walls = [(0, "brick"), (64, "moss"), (128, "../../secret")];
    let walls = walls.map(|(x, skin)| brush([x, 0, 0], [x + 32, 32, 32], skin)).concat();
    let monsters = entity("monster_ogre", "origin 0 0 64", "").repeat(2);
    let astray = entity("trigger_teleport", "origin 0 99 24, target exti", "");
    let level = load_with((yard(&walls) + &monsters + &astray).as_bytes(), &["floor.jpg"]).unwrap();
    let [textures, entities] = &level.rules.map.warnings[..] else {
        panic!("{:#?}", level.rules.map.warnings)
    };
    assert!(textures.contains("brick") && !textures.contains("floor"), "{textures}");
    assert!(entities.contains("monster_ogre (2)"), "{entities}");
    assert!(entities.contains("\"exti\", which is not there"), "{entities}");
}

#[test]
fn a_brushs_texture_and_class_say_whether_it_is_seen_and_what_it_stops() {
    for (class, skin, wanted) in [
        ("func_detail", "brick", Some((true, Stops::Everything))),
        ("func_wall", "skip", Some((false, Stops::Everything))),
        ("func_group", "clip", Some((false, Stops::Players))),
        ("func_detail_wall", "sky4", Some((false, Stops::Players))),
        ("func_illusionary", "brick", Some((true, Stops::Nothing))),
        ("func_group", "*water1", Some((true, Stops::Nothing))),
        ("func_group", "trigger", None),
    ] {
        let map = load(&(yard("") + &entity(class, "", &brush([0, 0, 64], [32, 32, 96], skin))));
        let aloft =
            map.pieces.iter().find(|piece| piece.triangles.iter().any(|own| own[0].y > 1.0));
        assert_eq!(aloft.map(|own| (own.material.visible, own.material.stops)), wanted, "{skin}");
        let ray = Ray { origin: Vec3::new(0.5, 2.5, 5.0), direction: Vec3::NEG_Z };
        let stops_bullets = wanted.is_some_and(|(_, stops)| stops == Stops::Everything);
        assert_eq!(map.surface(ray, 10.0).is_some(), stops_bullets, "{skin}");
    }
}

fn furnished() -> String {
    let cube = |x: i32, skin| brush([x, 0, 0], [x + 64, 64, 96], skin);
    [
        yard(&brush([-400, -400, 0], [-300, -300, 8], "*lava1")),
        entity("light", "origin 0 0 128, light 256, _color 255 0 0", ""),
        entity("item_health", "origin 0 -128 0", ""),
        entity("weapon_rocketlauncher", "origin 128 -128 16", ""),
        entity("info_teleport_destination", "origin 320 320 24, targetname there", ""),
        entity("trigger_teleport", "target there", &cube(-448, "trigger")),
        entity("trigger_push", "angle -1, speed 60", &cube(-320, "trigger")),
        entity("trigger_hurt", "dmg 30", &cube(-192, "trigger")),
        entity("func_door", "angle 0", &cube(0, "floor")),
        entity("func_plat", "height 64", &cube(256, "floor")),
    ]
    .concat()
}

#[test]
fn entities_become_lamps_features_and_movers() {
    let level = load_with(furnished().as_bytes(), &["floor.png"]).unwrap();
    let map = &level.rules.map;
    let words = Vec::from_iter(map.features.iter().map(|own| own.word()));
    assert_eq!(words, ["hurt", "pickup", "pickup", "teleporter", "pad", "hurt"]);
    let [Effect::Pickup(weapon), Effect::Teleporter(to)] =
        [2, 3].map(|at| &map.features[at].effect)
    else {
        panic!("{:?}", map.features)
    };
    assert!(matches!(&weapon.gift, Gift::Weapon(name) if name == "condor"));
    assert!(level.rules.weapons.iter().any(|own| own.name == "Condor"));
    assert!(to.abs_diff_eq(Vec3::new(10.0, 0.0, -10.0), 0.05), "{to}");
    let movers = Vec::from_iter(map.movers.iter().map(|own| (own.trigger, own.travel)));
    assert_eq!(movers, [(Trigger::Approach, Vec3::X * 1.75), (Trigger::Ride, Vec3::Y * 2.0)]);
    let lamps = Vec::from_iter(map.light.lamps.iter().map(|own| (own.at, own.color, own.range)));
    assert_eq!(lamps, [(Vec3::Y * 4.0, Vec3::X, 10.0)]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let utf16 = Vec::from_iter(yard("").encode_utf16().flat_map(u16::to_le_bytes));
    for (file, cause) in [
        (yard("{\npatchDef2\n{\nbase/wall\n( 3 3 0 0 0 )\n}\n}\n").into_bytes(), "Quake 3 patches"),
        (yard("{\n( 0 0 zero )\n}\n").into_bytes(), "ine 15"),
        (entity("light", "", "").into_bytes(), "worldspawn"),
        (utf16, "UTF-8"),
    ] {
        let error = load_with(&file, &[]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_map_with_wild_numbers_loads_or_is_refused() {
    let (text, mut dice) = (furnished(), rand_pcg::Pcg32::seed_from_u64(1));
    let wild = ["0", "-0", "1e30", "-1e308", "nan", "inf", "1e-30", "65536", "-7.5"];
    let mangle = |_| {
        let mut word = |own: &str| {
            let number = own.trim_end_matches([' ', '"', '\n']);
            match number.parse::<f64>() {
                Ok(_) if dice.random_ratio(1, 150) => {
                    own.replace(number, wild[dice.random_range(0..wild.len())])
                }
                _ => own.to_owned(),
            }
        };
        String::from_iter(text.split_inclusive([' ', '"', '\n']).map(&mut word))
    };
    let levels = (0..300).map(mangle).filter_map(|file| load_with(file.as_bytes(), &[]).ok());
    let is_sound = |level: Loaded| assert!(level.rules.map.bounds.iter().all(|at| at.is_finite()));
    assert!(levels.map(is_sound).count() > 30);
}
