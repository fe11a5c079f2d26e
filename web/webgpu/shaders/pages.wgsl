// Two panels, the host's memory and the GPU's. Every page has a slot in each, and a square for each.
struct Params {
  host: vec4f,
  gpu: vec4f,
  moving: vec4f,
  size: vec2f,
  panel: f32,
  pages: f32,
  columns: f32,
  // How far through the current step, from 0 to 1.
  progress: f32,
  // The share of a step that one page is shown in flight.
  flight: f32,
}

// A range of addresses, and where it is before and after the step: 1 the host, 2 the GPU, 3 both.
struct AddressRange {
  top: f32,
  bottom: f32,
  before: f32,
  after: f32,
}

@group(0) @binding(0) var<storage, read> params: Params;
@group(0) @binding(1) var<storage, read> ranges: array<AddressRange>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) colour: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Corner {
  let page = index / 2;
  let side = index % 2;
  let address = (f32(page) + 0.5) / params.pages;
  var found = 0u;
  while (found + 1 < arrayLength(&ranges) && address >= ranges[found].bottom) {
    found++;
  }
  let range = ranges[found];

  // Pages leave in the order of their addresses, with a little scatter so that single ones can be seen.
  let chance = fract(sin(f32(page % 4093) * 12.9898 + f32(page / 4093)) * 43758.547);
  let turn = (address - range.top) / (range.bottom - range.top) * (1 - 2 * params.flight) + chance * params.flight;
  let flown = clamp((params.progress - turn) / params.flight, 0, 1);
  let was = ((u32(range.before) >> side) & 1) == 1;
  let willBe = ((u32(range.after) >> side) & 1) == 1;
  let arriving = willBe && !was && range.before > 0;
  let shown = select(willBe, was, flown == 0);

  let panel = select(f32(side), mix(f32(1 - side), f32(side), flown), arriving);
  let cell = params.panel / params.columns;
  let slot = vec2f(f32(page % u32(params.columns)), f32(page / u32(params.columns)));
  let offset = vec2f(f32(corner & 1), f32(corner >> 1)) * select(0.0, select(1.0, 0.85, cell > 3), shown);
  let pixel = (slot + offset) * cell + vec2f(panel * (params.size.x - params.panel), 0);
  let colour = select(select(params.host, params.gpu, side == 1), params.moving, arriving && flown < 1);
  return Corner(vec4f((pixel / params.size * 2 - 1) * vec2f(1, -1), 0, 1), colour);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
  return corner.colour;
}
