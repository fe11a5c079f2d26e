// The test pattern: word i is first + i * step, wrapping round. A step of zero gives poison.
struct Params {
  first: u32,
  step: u32,
  wrong: atomic<u32>,
  firstWrong: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<storage, read_write> params: Params;

@compute @workgroup_size(256)
fn fill(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&data); i += groups.x * 256) {
    data[i] = params.first + i * params.step;
  }
}

@compute @workgroup_size(256)
fn check(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&data); i += groups.x * 256) {
    if (data[i] != params.first + i * params.step) {
      atomicAdd(&params.wrong, 1);
      atomicMin(&params.firstWrong, i);
    }
  }
}
