// Turns what clang prints into diagnostics at the program's own lines.
import type { Diagnostic } from '../../labs/result/program';
import { PROGRAM_FOLDER } from './commands';
import { lackedFeature, lacks, LANGUAGE_HELP } from './unsupported';

interface Message {
  file?: string;
  line?: number;
  column?: number;
  level: string;
  text: string;
  notes: Message[];
}

const MESSAGE = /^(?:(.+?):(\d+):(\d+): )?(fatal error|error|warning|note): (.*)$/;
const INCLUDED_FROM = /^In file included from (.+?):(\d+):/;
const MISSING_NAME =
  /(?:undeclared identifier|unknown type name|no (?:type|template|member) named|incomplete type '(?:struct|enum)) '?([\w.]+)'|^'([^']+)' file not found/;
const MAX_TEXT = 600;

/** A constant that does not fit in long or size_t here, and would with nvcc. */
const OUTGROWS_LONG =
  /implicit conversion from '(?:unsigned )?long long' to '(?:const )?(?:size_t|(?:unsigned )?long)'.* changes value|overflow in expression; result is .* with type 'long'|^shift count >= width of type/;

const ownFile = (file = '/') => {
  const name = file.replace(`${PROGRAM_FOLDER}/`, '').replace(/^(\.\/)+/, '');
  return /^[/<]/.test(name) ? undefined : name;
};

function parseMessages(printed: string): Message[] {
  const messages: Message[] = [];
  let includers: Message[] = [];
  for (const printedLine of printed.split('\n')) {
    const [, includer, includingLine] = INCLUDED_FROM.exec(printedLine) ?? [];
    if (includer)
      includers.push({
        file: ownFile(includer),
        line: Number(includingLine),
        level: 'note',
        text: '',
        notes: [],
      });
    const [, file, line, column, level, text] = MESSAGE.exec(printedLine) ?? [];
    if (!level || !text) continue;
    const message = {
      file: ownFile(file),
      line: Number(line),
      column: Number(column),
      level,
      text,
      notes: includers,
    };
    includers = [];
    if (level === 'note') messages.at(-1)?.notes.push(message);
    else messages.push(message);
  }
  return messages;
}

function classify({ text, notes }: Message): Pick<Diagnostic, 'code' | 'message'> {
  const [, name, header] = MISSING_NAME.exec(text) ?? [];
  const missing = name ?? header ?? '';
  const isOwnName = text.includes('no member named') && !/in (?:namespace )?'cuda/.test(text);
  const feature = isOwnName ? undefined : lackedFeature(missing);
  if (feature) return { code: 'unsupported', message: lacks(missing, feature) };
  if (header) {
    const message = `${text}. A program can include the C, C++ and CUDA headers, and with lanelab cuda its own, from beside it or from a folder that -I names.`;
    return { code: 'compile-error', message };
  }
  if (/^"(?:WASI|wasm) lacks/.test(text))
    return { code: 'unsupported', message: lacks('This header', 'the operating system’s own calls') };
  if (/\basm\b/.test(text)) return { code: 'unsupported', message: INLINE_ASSEMBLY };

  const wrongSide = notes.find((note) => /call to __\w+__ function from __\w+__ function/.test(note.text));
  if (/operator (?:new|delete)/.test(text) && (wrongSide ?? text.includes('__host__ function')))
    return { code: 'unsupported', message: lacks('Allocating in a kernel', 'a heap on the device') };
  if (
    /reference to __global__ function|kernel launch from/.test(text) ||
    (wrongSide && /__global__ function from/.test(wrongSide.text))
  )
    return { code: 'unsupported', message: lacks('Launching from a kernel', 'dynamic parallelism') };
  const candidate = wrongSide ?? notes.find((note) => note.text.startsWith('candidate function not viable'));
  const reason = candidate?.text.replace(/^candidate [\w ]+ not viable: /, '');
  return { code: 'compile-error', message: (reason ? `${text}: ${reason}` : text).slice(0, MAX_TEXT) };
}

export const INLINE_ASSEMBLY = `The lab runs no inline assembly. Write it in C++, or with CUDA’s intrinsic functions. ${LANGUAGE_HELP}`;

/** An error in a library's header is shown at the line of the program that led to it. */
function placeOf(message: Message): Pick<Diagnostic, 'file' | 'line' | 'column'> {
  const own = [message, ...message.notes].find(({ file }) => file);
  return own ? { file: own.file, line: own.line, column: own.column } : {};
}

/** Clang's warnings are left out, since right programs draw them too. */
export function diagnosticsIn(printed: string): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const message of parseMessages(printed)) {
    if (message.level.endsWith('error') && !message.text.startsWith('too many errors')) {
      diagnostics.push({ ...classify(message), severity: 'error', ...placeOf(message) });
    } else if (OUTGROWS_LONG.test(message.text)) {
      diagnostics.push({
        code: 'too-much-work',
        severity: 'error',
        message:
          'This number needs more than the 4 bytes that int, long and size_t have in the sandbox. Make it smaller, or keep it in a long long, as in 1ULL << 40.',
        ...placeOf(message),
      });
    }
  }
  // One missing feature makes many errors, and the rest would only hide it.
  const unsupported = diagnostics.filter(({ code }) => code === 'unsupported');
  return unsupported.length > 0 ? unsupported : diagnostics;
}
