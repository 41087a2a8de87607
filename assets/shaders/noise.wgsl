// Value noise from an integer hash, so that it is the same on every GPU.
#define_import_path holdover::noise

fn hash(cell: vec2<f32>) -> f32 {
    let bits = bitcast<vec2<u32>>(vec2<i32>(cell));
    var mixed = (bits.x * 0x9e3779b1u) ^ (bits.y * 0x85ebca6bu);
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    return f32((mixed ^ (mixed >> 13u)) & 0xffffu) / 65535.0;
}

// From 0 to 1, with features about one unit across.
fn noise(at: vec2<f32>) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    let below = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), share.x);
    let above = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + vec2(1.0, 1.0)), share.x);
    return mix(below, above, share.y);
}
