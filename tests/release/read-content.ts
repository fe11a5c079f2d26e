// Reads back all of an own content folder: its lesson with the answer keys, plan, module, term and machines.
import { serveClass } from '../support/class';
import { byId, without } from './objects';
import { OWN_LESSON } from './releases';
import { ask, get, runStep } from './requests';

const lessonPath = `/lessons/${OWN_LESSON}`;

/** Keys never reach the page, so they are read by answering. Replies that the author wrote are kept. */
const RESPONSES = [
  { step: 'choice', response: 0, ownReply: true },
  { step: 'choice', response: 1, ownReply: true },
  { step: 'number', response: '1000', ownReply: true },
  { step: 'number', response: '520', ownReply: false },
  { step: 'number', response: '505', ownReply: true },
  { step: 'matrix', response: 'NV,SYS,PIX', ownReply: false },
  { step: 'matrix', response: 'NV,SYS,SYS', ownReply: true },
  { step: 'narrowest', response: 'gpu3', ownReply: true },
  { step: 'narrowest', response: 'chipset', ownReply: true },
  { step: 'shared', response: 'switch0', ownReply: true },
  { step: 'least', response: 'check', ownReply: false },
  { step: 'most', response: 'check', ownReply: true },
  { step: 'shader', response: 'passed', ownReply: true },
];

async function readMarks(member) {
  await ask(member, 'POST', `${lessonPath}/guess/guess`, { value: 100 });
  await runStep(member, OWN_LESSON, 'copy');
  const marks = [];
  for (const { step, response, ownReply } of RESPONSES) {
    const work = await ask(member, 'POST', `${lessonPath}/${step}/answer`, { response });
    const attempt = work.attempts[step].at(-1);
    marks.push({ step, attempt: ownReply ? attempt : without(attempt, 'reply') });
  }
  return marks;
}

async function readHints(member) {
  await ask(member, 'POST', `${lessonPath}/choice/hint`);
  const work = await ask(member, 'POST', `${lessonPath}/choice/hint`);
  return work.hints;
}

export const openContent = (release) => serveClass({ args: ['--content', release.content] });

export async function readContent({ instructor }) {
  const { modules, glossary } = await get(instructor, '/course');
  const { plans } = await get(instructor, '/class');
  const machines = byId((await get(instructor, '/machines')).machines);
  const { lesson } = await get(instructor, lessonPath);
  return {
    lesson,
    notes: await get(instructor, `${lessonPath}/notes`),
    module: byId(modules)['own-module'],
    term: byId(glossary)['own-term'],
    plan: byId(plans)['own-plan'],
    machine: machines['every-field'],
    recording: machines['stand-in-driver'],
    hints: await readHints(instructor),
    marks: await readMarks(instructor),
  };
}
