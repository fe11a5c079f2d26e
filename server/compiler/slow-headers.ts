import { includesOf } from '../../labs/programs/definition/includes';

/** The headers of the C++ library that programs use most. They are compiled ahead, all together, and only once. */
const COMMON =
  'algorithm array chrono fstream functional iomanip iostream memory numeric sstream string vector'.split(
    ' ',
  );

/** Each of these brings in most of what those do. */
const RELATED =
  `atomic bitset complex deque istream iterator list map optional ostream queue random set stack stdexcept
  string_view thread tuple unordered_map unordered_set`.split(/\s+/);

/** The standard headers that are worth compiling ahead, for a program made of these texts. */
export function slowHeadersIn(texts: string[]): string[] {
  const usesLibrary = texts
    .flatMap(includesOf)
    .some((name) => COMMON.includes(name) || RELATED.includes(name));
  return usesLibrary ? COMMON : [];
}
