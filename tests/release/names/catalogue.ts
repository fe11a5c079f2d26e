// The ids of what is built in: experiments, machines, lessons, plans and terms, and the names within each.
import { serve } from '../../support/lab';
import { get, whileServing } from '../requests';
import { command } from './commands';

function addExperiment(names, { id, controls, facts }) {
  names.add('experiments', id);
  for (const [name, { options = [] }] of Object.entries(controls))
    names.add(`parameters of ${id}`, name, ...options.map((option) => `${name}=${option}`));
  for (const [name, { unit }] of Object.entries(facts))
    names.add(`facts of ${id}`, unit ? `${name} in ${unit}` : name);
}

/** Work is stored under a step's id, and can be read only as the same kind of step. */
function addLesson(names, { id, blocks }) {
  names.add('lessons', id);
  for (const block of blocks.filter(({ kind }) => ['predict', 'run', 'question'].includes(kind)))
    names.add(`steps of ${id}`, `${block.id}, a ${block.form?.type ?? block.kind}`);
}

export async function catalogue(names) {
  const list = await command(['list', '--json']);
  for (const { id, outcomes } of [...list.experiments, ...list.browserExperiments])
    names.add(`outcomes of ${id}`, ...outcomes);
  for (const { id } of list.plans) names.add('plans', id);

  await whileServing(serve(), async (lab) => {
    const { experiments, modules, glossary } = await get(lab, '/course');
    for (const experiment of experiments) addExperiment(names, experiment);
    // An own lesson may name these.
    for (const { id } of modules) names.add('modules', id);
    for (const { id } of glossary) names.add('terms', id);

    for (const { id, machine } of (await get(lab, '/machines')).machines) {
      names.add('machines', id);
      for (const change of Object.keys(machine.changes ?? {})) names.add(`changes of ${id}`, change);
    }
    for (const { id } of list.lessons) addLesson(names, (await get(lab, `/lessons/${id}`)).lesson);
    names.add('causes of a mystery', ...Object.keys((await get(lab, '/mysteries/1')).causes));
  });
}
