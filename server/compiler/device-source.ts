// Makes the text that NVRTC compiles for a real GPU. NVRTC refuses host code, and reads any file that an #include
// names, so it gets only the device code of a program that has already been preprocessed in the sandbox.
import type { DeviceSource } from '../../labs/programs/definition/program';
import { deviceCodeIn } from './device-code';
import PRELUDE from './nvrtc-prelude.h?raw';

const LINE_MARKER = /^# \d+ "(.*)"/;
const KEPT_PRAGMA = /^\s*#\s*pragma ((?:unroll|pack)[\w ()+*,-]*)$/;
/** A pragma is carried through the parser as a comment, since the preprocessor has left no others. */
const PRAGMA_COMMENT = /\/\*pragma ([\w ()+*,-]*)\*\//g;
const ASSEMBLY = /\b_*asm_*\b/;
const STRING = /"(?:[^"\\]|\\.)*"/g;

function ownLines(preprocessed: string): string {
  const lines: string[] = [];
  let isOwn = false;
  for (const line of preprocessed.split('\n')) {
    const file = LINE_MARKER.exec(line)?.[1];
    const pragma = KEPT_PRAGMA.exec(line)?.[1];
    if (file !== undefined) isOwn = !/^[/<]/.test(file);
    else if (isOwn && pragma) lines.push(`/*pragma ${pragma}*/`);
    else if (isOwn && !/^\s*#/.test(line)) lines.push(line);
  }
  return lines.join('\n');
}

/** With no line break in it, a text can hold no directive. */
const onOneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');

/** Parts "void scale<float>(float*, int)" into its name and its parameters. A variable has none. */
function parseSignature(demangled: string): { name: string; parameters?: string } {
  const text = demangled.replaceAll('(anonymous namespace)::', '').replace(/^void /, '');
  if (!text.endsWith(')')) return { name: text };
  let depth = 0;
  let opening = text.length;
  do {
    opening--;
    if (text[opening] === ')') depth++;
    if (text[opening] === '(') depth--;
  } while (depth > 0 && opening > 0);
  return { name: text.slice(0, opening), parameters: text.slice(opening) };
}

/** A static variable inside a function cannot be named from outside, and the host has no use for it. */
function expressionsFor(demangled: Map<string, string>): Record<string, string> {
  const signatures = [...demangled].map(([symbol, text]) => ({ symbol, ...parseSignature(onOneLine(text)) }));
  const expressions = signatures.flatMap(({ symbol, name, parameters }) => {
    if (name.includes(')::')) return [];
    const overloaded = signatures.filter((other) => other.name === name).length > 1;
    return [[symbol, overloaded ? `static_cast<void (*)${parameters}>(&${name})` : `&${name}`] as const];
  });
  return Object.fromEntries(expressions);
}

/** `demangled` gives the name of each kernel and device variable, by its symbol. */
export async function deviceSourceOf(
  preprocessed: string,
  demangled: Map<string, string>,
): Promise<DeviceSource> {
  const expressions = expressionsFor(demangled);
  const code = await deviceCodeIn(ownLines(preprocessed), Object.values(expressions).join(' '));
  const text = onOneLine(code).replace(PRAGMA_COMMENT, '_Pragma("$1")');
  // A raw string could hide code from the pattern for strings, so with one in sight nothing is skipped.
  const searched = /R"|'"'|'\\"'/.test(text) ? text : text.replace(STRING, '');
  if (ASSEMBLY.test(searched))
    return { text: '', expressions: {}, refusal: 'Its device code holds inline assembly.' };
  return { text: `${PRELUDE}\n;${text}\n`, expressions };
}
