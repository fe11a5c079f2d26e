// A short class, in which every kind of thing that the lab stores gets stored.
import { TOPO } from '../../support/pastes';
import { byId } from '../objects';
import { OWN_LESSON, readText } from '../releases';
import { ask, get, runStep, WEBGPU_REPORT } from '../requests';

function lessonOf(member, lesson) {
  const post = (step, verb, body = undefined) =>
    ask(member, 'POST', `/lessons/${lesson}/${step}/${verb}`, body);
  return {
    open: () => get(member, `/lessons/${lesson}`),
    guess: (step, value) => post(step, 'guess', { value }),
    answer: (step, response) => post(step, 'answer', { response }),
    hint: (step) => post(step, 'hint'),
    reveal: (step) => post(step, 'reveal'),
    draft: (step, text) => ask(member, 'PUT', `/lessons/${lesson}/${step}/draft`, { text }),
    run: (step, overrides = {}) => runStep(member, lesson, step, overrides),
  };
}

async function addAndChoose(member, text, fileName) {
  const { id } = await ask(member, 'POST', '/machines', { text, fileName });
  await ask(member, 'PUT', '/machines/selected', { id });
  return id;
}

/** The builder's starter box with only so many of its cards. JSON is also YAML. */
async function builtMachine(member, cards) {
  const { machine } = byId((await get(member, '/machines')).machines)['starter-box'];
  const gpus = machine.gpus.slice(0, cards);
  return JSON.stringify({ ...machine, name: 'Built by a student', gpus, changes: undefined });
}

/** Ada finishes the own lesson, and is right each time, mostly after being wrong. She keeps what she built. */
async function playAda(ada) {
  const lesson = lessonOf(ada, OWN_LESSON);
  await lesson.answer('least', 'check');
  await lesson.answer('most', 'check');
  await lesson.run('copy', { params: { size: '128MiB', methods: 'memcpy' } });
  await lesson.answer('least', 'check');
  await lesson.guess('shape', [1.75, 2.5]);
  await lesson.run('sum');
  await lesson.run('picked');
  await lesson.run('picked', { changes: ['move-card'] });
  await lesson.run('stuck');
  await ask(ada, 'POST', '/browser-runs', {
    ...WEBGPU_REPORT,
    exercise: { lesson: OWN_LESSON, id: 'browser' },
  });

  await lesson.answer('choice', 0);
  await lesson.hint('choice');
  await lesson.hint('choice');
  await lesson.answer('choice', 1);
  await lesson.answer('number', '1000');
  await lesson.answer('number', '0.5 s');
  await lesson.answer('matrix', 'NV,SYS,PIX');
  await lesson.answer('matrix', 'NV,SYS,SYS');
  await lesson.answer('narrowest', 'gpu3');
  await lesson.answer('narrowest', 'chipset');
  await lesson.answer('shared', 'switch0');
  await lesson.answer('shader', 'failed');
  await lesson.draft('shader', '// “Done”, at last\n@compute @workgroup_size(64)\nfn main() {}\n');
  await lesson.answer('shader', 'passed');
  await lesson.draft('build', await builtMachine(ada, 4));
  await lesson.answer('build', 'check');
  const built = await builtMachine(ada, 2);
  await lesson.draft('build', built);
  await lesson.answer('build', 'check');

  await addAndChoose(ada, built, 'built.yaml');
  await ask(ada, 'POST', '/mysteries/4/verdict', { cause: 'bad-switch', part: 'gpu0' });
  await ask(ada, 'POST', '/mysteries/4/verdict', { cause: 'lost-lanes', part: 'gpu2' });
  await lesson.open();
}

/** Zoë is wrong each time, asks for the answers, and is left stuck. She imports a machine. */
async function playZoe(zoe) {
  const lesson = lessonOf(zoe, OWN_LESSON);
  await lesson.guess('guess', 31.5);
  await lesson.draft('build', await builtMachine(zoe, 3));
  const wrong = {
    choice: 0,
    number: 7,
    matrix: 'PIX,PIX,PIX',
    narrowest: 'gpu2',
    least: 'check',
    build: 'check',
  };
  for (const [step, response] of Object.entries(wrong)) {
    await lesson.answer(step, response);
    await lesson.reveal(step);
  }
  await lesson.reveal('shader');
  for (const response of ['gpu0', 'gpu1', 'gpu2']) await lesson.answer('shared', response);

  const machine = await addAndChoose(zoe, TOPO, 'topo.txt');
  await zoe.run({ experiment: 'device-copy', machine });
  await zoe.run({ experiment: 'numa', machine: 'single-gpu-desktop' });
  await ask(zoe, 'POST', '/mysteries/4/verdict', { cause: 'bad-switch', part: 'gpu1' });
  await ask(zoe, 'POST', '/mysteries/4/reveal');
  await lesson.open();
}

/** Lin works in built-in lessons, on the hardware and on a recording. The class run waits for a guess. */
async function playLin(lin, release) {
  const first = lessonOf(lin, 'your-machine');
  await first.guess('inside-guess', 640);
  await first.run('inside');
  await first.answer('why', 0);
  await first.hint('gap');
  const topology = lessonOf(lin, 'reading-topology');
  await topology.answer('narrowest', 'gpu0');
  await topology.reveal('narrowest');
  await topology.answer('codes', 'PIX,PXB,PHB,PXB,PHB,SYS');

  await lin.run({ experiment: 'device-copy', params: { size: '1MiB' } });
  const machine = await addAndChoose(lin, readText(release.recording), 'recording.json');
  await lin.run({ experiment: 'device-copy', machine, params: { size: '1MiB', methods: 'memcpy' } });
}

/** Without --class the same database has one more learner, who needs no code. */
export async function playAlone(lab) {
  const lesson = lessonOf(lab, 'your-machine');
  await lesson.guess('inside-guess', 900);
  await lesson.run('inside', { machine: 'h200' });
  await lesson.reveal('why');
  await ask(lab, 'PUT', '/machines/selected', { id: 'h200' });
}

async function runForTheClass(instructor) {
  await ask(instructor, 'PUT', '/machines/selected', { id: 'dual-3090' });
  await ask(instructor, 'POST', '/class/runs', { lesson: OWN_LESSON, id: 'copy' });
  const work = await lessonOf(instructor, OWN_LESSON).guess('guess', 400);
  if (work.runs.copy.active) await instructor.until(work.runs.copy.active, 'done');
}

/** Gives the code with which each member signs in. */
export async function playClass(lab, release) {
  const { instructor } = lab;
  const ada = await lab.student('Ada');
  const zoe = await lab.student('Zoë, "Z"');
  const lin = await lab.student('林');
  await lab.student('Removed');
  const { roster } = await get(instructor, '/class');
  await ask(instructor, 'DELETE', `/class/students/${roster[3].id}`);

  await lessonOf(ada, OWN_LESSON).guess('guess', 250);
  await runForTheClass(instructor);
  await lab.student('Latecomer');
  await playAda(ada);
  await playZoe(zoe);
  await playLin(lin, release);
  const settings = { paused: true, closed: true, recording: true, plan: 'own-plan', gpus: [0, 2] };
  await ask(instructor, 'PATCH', '/class', settings);

  return {
    instructor: new URL(lab.instructorLink).hash.slice(1),
    ada: roster[0].personalCode,
    zoe: roster[1].personalCode,
    lin: roster[2].personalCode,
  };
}
