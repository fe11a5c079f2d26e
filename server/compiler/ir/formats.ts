// On a 64-bit system %lu, %zu and %llu all print 8 bytes, and programs mix them freely. In the sandbox they do not, so
// each format is given the length of the argument that it really gets.
import { parseCall, typeOf, valueOf } from './instructions';
import type { IrModule } from './ir-module';

/** The position of the format among the arguments. */
const PRINTERS: Record<string, number> = { printf: 0, fprintf: 1, sprintf: 1, snprintf: 2 };

const STRING_CONSTANT = /^(@\S+) = .*constant \[\d+ x i8\] c"([^"]*)"/;
const CONVERSION = /%([-+ #0-9.*]*)(hh|h|ll|l|z|t|j|L)?([a-zA-Z%])/g;

function withTrueLengths(format: string, types: string[]): string {
  let next = 0;
  return format.replace(CONVERSION, (whole, flags: string, length: string | undefined, letter: string) => {
    if (letter === '%') return whole;
    next += flags.split('*').length;
    const type = types[next - 1];
    if (!'diouxX'.includes(letter)) return whole;
    if (type === 'i64' && length !== 'll') return `%${flags}ll${letter}`;
    if (type === 'i32' && (length === 'll' || length === 'j')) return `%${flags}${letter}`;
    return whole;
  });
}

export function matchFormatsToArguments({ globals, functions }: IrModule): void {
  const strings = new Map<string, string>();
  for (const line of globals) {
    const [, name, text] = STRING_CONSTANT.exec(line) ?? [];
    if (name && text) strings.set(name, text);
  }

  function corrected(instruction: string): string {
    const call = instruction.includes('printf(') ? parseCall(instruction) : undefined;
    const position = PRINTERS[call?.callee ?? ''];
    if (!call || position === undefined) return instruction;
    const format = strings.get(valueOf(call.args[position] ?? ''));
    const matched = format && withTrueLengths(format, call.args.slice(position + 1).map(typeOf));
    if (!matched || matched === format) return instruction;
    const name = `@.format.${globals.length}`;
    const bytes = matched.replace(/\\(?:\\|..)/g, '.').length;
    globals.push(`${name} = private constant [${bytes} x i8] c"${matched}"`);
    return call.withArgs(call.args.with(position, `ptr ${name}`));
  }

  for (const block of functions.flatMap(({ blocks }) => blocks))
    block.instructions = block.instructions.map(corrected);
}
