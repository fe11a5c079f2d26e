// Follows the learner's wordFor, and copies each word to the same place or, with `tracing`, notes which it was.
struct Params {
  turns: u32,
  tracing: u32,
}

@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> destination: array<u32>;
@group(0) @binding(2) var<storage, read> params: Params;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let threads = groups.x * 256;
  for (var turn = 0u; turn < params.turns; turn++) {
    let word = wordFor(id.x, turn, threads, params.turns);
    if (params.tracing == 1) {
      destination[turn * threads + id.x] = word;
    } else {
      destination[word] = source[word];
    }
  }
}
