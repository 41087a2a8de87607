//! A client and a server of different releases build the same level, or say that they cannot.

use std::time::Duration;

use anyhow::Result;
use holdover_server::{Config, Host, Output};
use holdover_shared::files::{Recipe, Shelf};
use holdover_shared::protocol::{Cause, Hello, Packet, ToClient};
use holdover_shared::replica::{Intent, Replica};
use serde_json::json;

/// A floor with a shape key that lifts it by a metre, which the first release passes over.
fn lifted_floor(folder: &std::path::Path) -> Result<Config> {
    let corners: [f32; 18] =
        [-9., 0., 9., 9., 0., 9., 0., 0., -9., 0., 1., 0., 0., 1., 0., 0., 1., 0.];
    std::fs::write(folder.join("floor.bin"), corners.map(f32::to_le_bytes).as_flattened())?;
    let list = |offset| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": "VEC3" });
    let primitive = json!({ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 1 }] });
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [primitive], "weights": [1] }],
        "accessors": [list(0), list(36)],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [{ "uri": "floor.bin", "byteLength": 72 }],
    });
    std::fs::write(folder.join("floor.gltf"), file.to_string())?;
    let mut config = Config::default();
    config.map = folder.join("floor.gltf").display().to_string();
    Ok(config)
}

#[test]
fn an_old_client_is_told_to_update_before_it_hears_of_a_map_that_it_would_mispredict() -> Result<()>
{
    let folder = tempfile::tempdir()?;
    let config = lifted_floor(folder.path())?;
    let level = Recipe { map: config.map.clone(), ..config.recipe() }.load()?;
    let built_in = ["harbour", "foundry"].map(|name| {
        let mut config = Config::default();
        config.map = name.into();
        (config, None)
    });
    let mut launchers = Config::default();
    launchers.weapons = Some("../assets/launchers.toml".into());
    for (config, change) in [(config, None), (launchers, None), (Config::default(), Some(level))]
        .into_iter()
        .chain(built_in)
    {
        let mut host = Host::new(config, 1)?;
        let peer = host.connect(Duration::ZERO);
        host.handle_packet(Duration::ZERO, peer, &Packet::Message(Hello::new("Ada", "").encode()));
        if let Some(level) = change {
            assert!(
                std::iter::from_fn(|| host.poll_output())
                    .all(|out| matches!(out, Output::Send(..)))
            );
            host.change_level(level);
        }
        let goodbye = std::iter::from_fn(|| host.poll_output()).find_map(|output| match output {
            Output::Close(_, goodbye) => Some(goodbye),
            Output::Send(_, packet) => {
                assert!(!matches!(ToClient::decode(packet.bytes()), Ok(ToClient::Level(_))));
                None
            }
        });
        assert!(
            goodbye
                .is_some_and(|told| told.cause == Cause::Version && told.text.contains("update"))
        );
    }
    Ok(())
}

#[test]
fn a_new_client_builds_a_map_as_its_server_does() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (config, mut shelf) = (lifted_floor(folder.path())?, Shelf::default());
    for (server_is_old, height) in [(true, 0.0), (false, 1.0)] {
        let (mut host, mut replica) =
            (Host::new(config.clone(), 1)?, Replica::new(&Hello::default()));
        let peer = host.connect(Duration::ZERO);
        for now in (1..20).map(|frame| Duration::from_millis(10) * frame) {
            shelf.serve(&mut replica)?;
            replica.advance(now, &Intent::default());
            std::iter::from_fn(|| replica.poll_transmit())
                .for_each(|p| host.handle_packet(now, peer, &p));
            host.advance(now);
            host.feed_downloads(now, |_| 0);
            while let Some(Output::Send(_, mut packet)) = host.poll_output() {
                // Without what trails it, a welcome is one of the first release.
                if server_is_old && let Packet::Message(bytes) = &mut packet {
                    *bytes = ToClient::decode(bytes)?.encode();
                }
                replica.handle_packet(now, &packet)?;
            }
        }
        assert_eq!(replica.view().unwrap().rules.map.bounds[1].y, height);
    }
    Ok(())
}
