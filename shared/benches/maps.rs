//! How the time to load a map grows with its triangles: `cargo bench -p holdover-shared`.

#[path = "../tests/support/model.rs"]
mod model;

use std::process::ExitCode;
use std::time::Instant;

use holdover_shared::files::Recipe;
use model::Model;
use serde_json::json;

const RUNS: usize = 7;

/// Rolling ground as an exporter writes it: indexed, with normals and texture coordinates.
fn terrain(triangles: u32) -> Vec<u8> {
    let side = (triangles / 2).isqrt() + 1;
    let grid = || (0..=side).flat_map(|z| (0..=side).map(move |x| [x as f32, z as f32]));
    let positions: Vec<_> =
        grid().map(|[x, z]| [x, libm::sinf(x * 0.3) + libm::cosf(z * 0.2) - 3.0, z]).collect();
    let square = |corner| [0, side + 1, 1, 1, side + 1, side + 2].map(|offset| corner + offset);
    let indices = (0..side * side).flat_map(|cell| square(cell / side * (side + 1) + cell % side));

    let mut model = Model::with_floor();
    let view = model.view(&Vec::from_iter(indices.flat_map(u32::to_le_bytes)));
    let indices = json!({ "bufferView": view, "componentType": 5125, "count": 6 * side * side, "type": "SCALAR" });
    let attributes = json!({
        "POSITION": model.vectors(&positions),
        "NORMAL": model.vectors(&vec![[0.0, 1.0, 0.0]; positions.len()]),
        "TEXCOORD_0": model.vectors(&Vec::from_iter(grid())),
    });
    let indices = model.add("accessors", indices);
    let mesh = model.mesh(json!({ "indices": indices, "attributes": attributes }));
    model.place(json!({ "mesh": mesh }));
    model.glb()
}

/// The median, from the file on disk to a map with its collision and its hashed bundle.
fn seconds_to_load(triangles: u32) -> f64 {
    let file = tempfile::NamedTempFile::with_suffix(".glb").unwrap();
    std::fs::write(&file, terrain(triangles)).unwrap();
    let recipe =
        Recipe { map: file.path().display().to_string(), weapons: None, rate: Default::default() };
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        let _level = recipe.load().unwrap();
        start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    println!("{triangles:>9} triangles  {:.3} s", times[RUNS / 2]);
    times[RUNS / 2]
}

fn main() -> ExitCode {
    let [small, large, _] = [50_000, 500_000, 1_900_000].map(seconds_to_load);
    println!("ten times the triangles take {:.1} times as long", large / small);
    if large < 3.0 && large <= 15.0 * small { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
