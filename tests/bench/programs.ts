// Learners' programs: how soon an edit has its verdict, and how near simulated time is to the GPU's.
import { describedCopyOf } from '../support/described-copy';
import { compileWithNvcc, nvcc, outputOf } from '../support/nvcc';
import { rightProgram } from '../programs/corpus';
import { comparedRow, timeRow } from './rows';

const FILES = import.meta.glob('./programs/*.cu', { query: '?raw', import: 'default', eager: true });
const programCalled = (name) => FILES[`./programs/${name}.cu`];

/** A comment that is new each time, so that nothing of the program comes from the cache. */
const edited = (program) => `${program}// ${process.hrtime.bigint()}\n`;

function checked(result) {
  if (result.outcome !== 'passed')
    throw new Error(`A program did not pass: ${result.reason ?? JSON.stringify(result.program.diagnostics)}`);
  return result;
}

/** Milliseconds from the request to the verdict, and the part of them that came before the simulation. */
async function timeEdit(lab, program) {
  const start = performance.now();
  let compiling;
  for await (const event of lab.events(
    await lab.start({ program: edited(program), machine: 'teaching-rig' }),
  )) {
    if (event.title === 'Simulating') compiling = performance.now() - start;
    if (event.type === 'done') checked(event.result);
  }
  return { verdict: performance.now() - start, compiling };
}

async function timeNvcc(program) {
  const start = performance.now();
  await compileWithNvcc(edited(program), []);
  return performance.now() - start;
}

async function editRows(lab, pairs) {
  const rows = [];
  const programs = {
    'vector add': programCalled('million-threads'),
    'shared memory': rightProgram('shared-memory'),
    'C++ library': rightProgram('libraries'),
  };
  for (const [name, program] of Object.entries(programs)) {
    await timeEdit(lab, program);
    const edits = [];
    for (let pair = 0; pair < pairs; pair++)
      edits.push({ ...(await timeEdit(lab, program)), peer: nvcc && (await timeNvcc(program)) });
    const column = (read) => edits.map(read);
    const title = `warm edit to verdict, ${name} (peer: nvcc compiles it)`;
    const verdicts = column(({ verdict }) => verdict);
    rows.push(
      nvcc
        ? comparedRow(
            title,
            'ms',
            verdicts,
            column(({ peer }) => peer),
          )
        : { ...timeRow(title, verdicts), missing: 'no nvcc' },
    );
    if (name !== 'vector add') continue;
    const simulating = column(({ verdict, compiling }) => verdict - compiling);
    rows.push(
      comparedRow(
        'simulating a million threads (peer: compiling them)',
        'ms',
        simulating,
        column(({ compiling }) => compiling),
      ),
    );
  }
  return rows;
}

/** Each of these programs times itself with events, and prints the milliseconds. */
async function fidelityRows(lab, local, pairs) {
  const machine = await describedCopyOf(lab, local);
  const shapes = programCalled('kernel-shapes');
  const shapeNames = checked(await lab.run({ program: shapes, machine }))
    .program.stdout.trim()
    .split('\n');
  const cases = [
    ...['copy-bound', 'kernel-bound', 'overlapped'].map((name) => ({
      name,
      program: programCalled(name),
      args: [],
    })),
    ...shapeNames.map((name) => ({ name: `fitted kernel ${name}`, program: shapes, args: [name] })),
  ];

  const executables = new Map();
  const rows = [];
  for (const { name, program, args } of cases) {
    console.error(`  ${name}…`);
    const timeOn = async (id, source) => {
      const result = checked(await lab.run({ program, args, machine: id }));
      if (result.source !== source) throw new Error(result.program.notes.join(' '));
      return parseFloat(result.program.stdout);
    };
    const simulated = [await timeOn(machine, 'simulated')];
    if (args.length === 0)
      rows.push(
        comparedRow(`simulated time, ${name} (peer: the lab on the GPU)`, 'ms', simulated, [
          await timeOn('local', 'measured'),
        ]),
      );
    if (!nvcc) continue;
    if (!executables.has(program)) executables.set(program, await compileWithNvcc(program));
    const measured = [];
    while (measured.length < pairs) measured.push(parseFloat(await outputOf(executables.get(program), args)));
    rows.push(comparedRow(`simulated time, ${name} (peer: nvcc on the GPU)`, 'ms', simulated, measured));
  }
  return rows;
}

export async function programRows(lab, local, pairs) {
  console.error('Programs…');
  return [...(await editRows(lab, pairs)), ...(local ? await fidelityRows(lab, local, pairs) : [])];
}
