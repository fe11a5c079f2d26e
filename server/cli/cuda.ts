import { describeSource } from '../../labs/result/describe';
import { isError, type Diagnostic } from '../../labs/result/program';
import type { Result } from '../../labs/result/result';
import { DEFAULT_MACHINE, LOCAL } from '../../labs/run/target';
import type { Hardware } from '../executors/choose-hardware';
import { readProgram } from '../files/program-files';
import { Consent } from './consent';
import { machineFor } from './machine-option';
import { printable, printJson } from './output';
import { runWithProgress, withRunner } from './with-runner';

export interface CudaOptions {
  /** Absent if the user named none. */
  machine?: string;
  content?: string;
  change?: string[];
  slices?: number;
  include?: string[];
  define?: string[];
  allowIommuP2p?: boolean;
}

/** As compilers write it, so that an editor can jump to the line. */
function formatDiagnostic({ file, line, column, severity, code, message, lesson }: Diagnostic): string {
  const place = [file, line, column].filter(Boolean).join(':');
  return `${place ? `${place}: ` : ''}${severity} [${code}]: ${message}${lesson ? ` (See the lesson ${lesson}.)` : ''}`;
}

/** The program's own output goes where it would have gone. All that the lab has to say goes to stderr. */
function printProgram(result: Result): void {
  const { program, status, summary, reason } = result;
  if (!program) return;
  process.stdout.write(printable(program.stdout, process.stdout));
  process.stderr.write(printable(program.stderr, process.stderr));
  const verdict = status === 'ok' ? `${summary} It was ${describeSource(result)}.` : `${reason}`;
  const lines = [
    ...program.diagnostics.map(formatDiagnostic),
    ...program.notes.map((note) => `note: ${note}`),
    verdict,
  ];
  if (status === 'unsupported' && result.machine === LOCAL)
    lines.push(`To simulate it instead, add --machine ${DEFAULT_MACHINE}.`);
  const unfinishedLine = process.stdout.isTTY && /[^\n]$/.test(program.stdout);
  process.stderr.write(printable(`${unfinishedLine ? '\n' : ''}${lines.join('\n')}\n`, process.stderr));
}

function exitCodeOf({ program }: Result): number {
  if (!program) return 1;
  const hasErrors = program.diagnostics.some(isError);
  if (hasErrors && !program.compiled) return 2;
  return program.exitCode === 0 && !hasErrors ? 0 : 1;
}

export async function cuda(
  file: string,
  args: string[],
  options: CudaOptions,
  hardware: Hardware,
  json: boolean,
): Promise<void> {
  const source = readProgram(file, options.include ?? [], options.define ?? []);
  const request = {
    source,
    args,
    slices: options.slices,
    changes: options.change,
    hardware: 'owner',
  } as const;
  const missing = options.machine === undefined ? (await hardware.survey()).missing : undefined;
  const machine = missing ? DEFAULT_MACHINE : (options.machine ?? LOCAL);

  const result = await withRunner(hardware, async (runner) => {
    const planned = await runner.planProgram(request, machineFor({ ...options, machine }));
    const whySimulated = missing && `${missing.problem} --machine chooses another machine to simulate.`;
    const consent = new Consent(options.allowIommuP2p);
    return runWithProgress(
      runner,
      await consent.applyTo({ ...planned, whySimulated }),
      json || !process.stderr.isTTY,
    );
  });
  if (json) printJson(result);
  else printProgram(result);
  process.exitCode = exitCodeOf(result);
}
