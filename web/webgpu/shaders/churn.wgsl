@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> destination: array<u32>;
@group(0) @binding(2) var<storage, read> params: Params;

struct Params {
  steps: u32,
  times: u32,
  plus: u32,
}

// Arithmetic that takes as long as it is told to, and has an answer that can be checked.
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var word = source[id.x];
  for (var step = 0u; step < params.steps; step++) {
    word = word * params.times + params.plus;
  }
  destination[id.x] = word;
}
