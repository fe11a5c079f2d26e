// Each dot's place follows from the time alone, which is what lets the film be scrubbed.
const POINTS = 96u;

struct Params {
  colour: vec4f,
  waiting: vec4f,
  size: vec2f,
  time: f32,
  journey: f32,
}

struct Dot {
  leaves: f32,
  route: f32,
}

@group(0) @binding(0) var<storage, read> params: Params;
@group(0) @binding(1) var<storage, read> dots: array<Dot>;
// POINTS for each route, evenly spaced in time: x, y, and how much of a queue stands there.
@group(0) @binding(2) var<storage, read> routes: array<vec4f>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) offset: vec2f,
  @location(1) colour: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Corner {
  let gone = (params.time - dots[index].leaves) / params.journey;
  let along = clamp(gone, 0, 0.9999) * f32(POINTS - 1);
  let first = u32(dots[index].route) * POINTS + u32(along);
  let point = mix(routes[first], routes[first + 1], fract(along));
  // A queue spreads out, as a crowd does at a door.
  let scatter = (fract(f32(index) * vec2f(0.7548777, 0.5698403)) - 0.5) * (3 + 20 * point.z);
  let offset = vec2f(f32(corner & 1), f32(corner >> 1)) * 2 - 1;
  let radius = select(0.0, 2.6, gone >= 0 && gone < 1);
  let pixel = point.xy + scatter + offset * radius;
  let position = vec4f((pixel / params.size * 2 - 1) * vec2f(1, -1), 0, 1);
  return Corner(position, offset, mix(params.colour, params.waiting, smoothstep(0.05, 0.2, point.z)));
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
  return corner.colour * (1 - smoothstep(0.7, 1.0, length(corner.offset)));
}
