/** The lab has its own of these, which win even if -I names the folder of a real toolkit. */
export const LAB_HEADERS =
  `builtin_types cuda cuda_profiler_api cuda_runtime cuda_runtime_api device_atomic_functions
  device_functions device_launch_parameters driver_types math_constants math_functions nvToolsExt nvtx3/nvToolsExt omp
  vector_functions vector_types`
    .split(/\s+/)
    .map((name) => `${name}.h`);

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*(?:<([^>\n]+)>|"([^"\n]+)")/gm;

/** The headers that a text names in #include lines, whether or not an #if would skip them. */
export function includesOf(text: string): string[] {
  return [...text.matchAll(INCLUDE)].map(([, angled, quoted]) => angled ?? quoted ?? '');
}

export function renameInclude(text: string, from: string, to: string): string {
  return text.replace(INCLUDE, (whole, angled?: string, quoted?: string) =>
    (angled ?? quoted) === from ? `#include <${to}>` : whole,
  );
}
