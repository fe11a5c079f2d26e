// Reads back all that a class stored. The wording of the lab and of its built-in lessons is left out,
// since that may change.
import { serveClass } from '../support/class';
import { serve } from '../support/lab';
import { parseCsv } from './csv';
import { byId, keyedBy, mapValues, without } from './objects';
import { copyOf, OWN_LESSON } from './releases';
import { get } from './requests';

const LESSONS = [OWN_LESSON, 'your-machine', 'reading-topology'];

/** A line of a report, or a row of the class's CSV. A built-in choice's answer is that lesson's wording. */
function entryOf(lesson, entry) {
  if (lesson === OWN_LESSON) return without(entry, 'detail');
  if (entry.kind === 'question') return without(entry, 'detail', 'prompt', 'answer');
  return without(entry, 'detail', 'prompt');
}

function reportOf({ nickname, lessons }) {
  const entries = lessons.flatMap(({ id, entries }) =>
    entries.map((entry) => [`${id}/${entry.step}`, entryOf(id, entry)]),
  );
  const finished = lessons.find(({ id }) => id === OWN_LESSON)?.finished;
  return { nickname, finished, entries: Object.fromEntries(entries) };
}

/** Enough to tell which run it is. Each result is compared whole under `results`. */
function outline(result) {
  if (!result) return undefined;
  const { experiment, machine, changes, params, status, facts } = result;
  return { experiment, machine, changes, params, status, facts };
}

function workOf(lesson, work) {
  return {
    ...work,
    runs: mapValues(work.runs, ({ latest, sound }) => ({ latest: outline(latest), sound: outline(sound) })),
    hints: lesson === OWN_LESSON ? work.hints : mapValues(work.hints, (hints) => hints.length),
  };
}

export async function readMember(member) {
  const work = {};
  for (const lesson of LESSONS) work[lesson] = workOf(lesson, (await get(member, `/lessons/${lesson}`)).work);

  const { runs } = await get(member, '/runs');
  const results = {};
  for (const { id } of runs) results[id] = (await get(member, `/runs/${id}`)).result;
  const csv = runs.length > 0 ? parseCsv(await get(member, `/export?format=csv&runs=${runs.at(-1).id}`)) : [];

  const { machines, selected } = await get(member, '/machines');
  return {
    me: await get(member, '/me'),
    work,
    report: reportOf(await get(member, '/report')),
    runs,
    results,
    csvOfFirstRun: csv,
    mysteryAttempts: (await get(member, '/mysteries/4')).attempts,
    selectedMachine: selected,
    ownMachines: byId(machines.filter(({ own, id }) => own || id === 'rehearsal')),
  };
}

function tallyOf(step) {
  const wrong = step.wrong?.map((answer) => without(answer, 'talkingPoint'));
  return { ...without(step, 'source'), wrong };
}

function rosterRowOf(row) {
  if (row.lesson === OWN_LESSON) return { ...row, stuck: Boolean(row.stuck) };
  return without(row, 'section', 'steps', 'stepsDone', 'stuck');
}

async function readDashboard(instructor) {
  const dashboard = await get(instructor, `/class?lesson=${OWN_LESSON}`);
  const rows = parseCsv(await get(instructor, '/class/export')).map((row) => entryOf(row.lesson, row));
  return {
    code: dashboard.invitation.code,
    linkCode: new URL(dashboard.invitation.link).hash,
    students: dashboard.students,
    // The choice of GPUs is kept only where there are some, so it has a test of its own.
    settings: without(dashboard.settings, 'gpus'),
    rehearsed: dashboard.rehearsed,
    roster: dashboard.roster.map(rosterRowOf),
    steps: dashboard.steps.map(tallyOf),
    csv: keyedBy(rows, ({ student, lesson, step }) => `${student} ${lesson}/${step}`),
  };
}

export const openClass = (release, env = {}) =>
  serveClass({ data: copyOf(release.data), args: ['--content', release.content], env });

export const openAlone = (release) =>
  serve({ data: copyOf(release.data), args: ['--content', release.content] });

/** `codes` has each member's code by name. Signing in with them shows that they still work. */
export async function readClass(lab, codes) {
  // The dashboard comes first, because reading a lesson moves a student to it.
  const answers = { dashboard: await readDashboard(lab.instructor) };
  for (const [name, code] of Object.entries(codes))
    answers[name] = await readMember(await lab.member({ code }));
  return answers;
}
