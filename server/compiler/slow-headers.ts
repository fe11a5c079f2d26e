import { includesOf } from '../../labs/programs/definition/includes';

/** The headers of the C++ library that are slow to read. Each brings much of the rest. */
const SLOW_HEADERS = new Set(
  `algorithm array atomic bitset chrono complex deque fstream functional iomanip iostream istream iterator list map
   memory numeric optional ostream queue random set sstream stack stdexcept string string_view thread tuple
   unordered_map unordered_set utility vector`.split(/\s+/),
);

/** The standard headers that are worth compiling ahead, for a program made of these texts. */
export function slowHeadersIn(texts: string[]): string[] {
  return [...new Set(texts.flatMap(includesOf))].filter((name) => SLOW_HEADERS.has(name)).sort();
}
