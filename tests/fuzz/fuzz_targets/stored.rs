//! What people type, paste or keep in a data folder. The input is taken for each of them in turn.

#![no_main]

use std::time::SystemTime;

use holdover_tests::server::Config;
use holdover_tests::shared::files::Logbook;
use holdover_tests::shared::link::Faults;
use holdover_tests::shared::protocol::{Key, KeyId, Outcome};
use holdover_tests::shared::quic::{Identity, Invitation, KnownServers};
use holdover_tests::shared::things::Kind;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (text.parse::<KeyId>(), text.parse::<Faults>(), Kind::from_toml(text));
    if let Ok(invitation) = text.parse::<Invitation>() {
        let again = invitation.to_string().parse::<Invitation>().expect("ours can be pasted");
        assert_eq!(again.to_string(), invitation.to_string());
    }

    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    for name in [
        "server.toml",
        "player_key.toml",
        "identity.pem",
        "known_servers.toml",
        "drill_results.csv",
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let _ = Config::load(&folder.join("server.toml"));
    let _ = (Key::load_or_create(folder), Identity::load_or_create(folder));
    let (address, fingerprint) = ("::1".parse().unwrap(), "0".repeat(64).try_into().unwrap());
    let _ = KnownServers::in_folder(folder).trust(&address, fingerprint);
    let outcome = Outcome::default();
    let _ = Logbook::in_folder(folder).add(SystemTime::UNIX_EPOCH, "Range", "Flicks", &outcome);
});
