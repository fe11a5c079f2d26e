// What shows only where there is a GPU: the environment's variables, recording, and a run that waits.
import { join } from 'node:path';
import { serveClass } from '../../support/class';
import { scratchFolder } from '../../support/lab';
import { byId } from '../objects';
import { OWN_LESSON, readJson } from '../releases';
import { ask, get, whileServing } from '../requests';
import { standInComputer } from '../stand-in-computer';
import { callerFor } from './caller';
import { command } from './commands';
import { addError } from './errors';

const SMALL_COPY = { experiment: 'device-copy', params: { size: '1MiB', methods: 'memcpy' } };

async function addVariables(names, member) {
  const machine = byId((await get(member, '/machines')).machines).local?.machine;
  const obeyed = {
    LANELAB_DRIVER_DIR: machine !== undefined,
    LANELAB_SYSTEM_ROOT: machine?.system.iommu === 'translating',
    LANELAB_NO_MANAGED_MEMORY: machine?.system.managedMemoryOff,
    CUDA_VISIBLE_DEVICES: machine?.gpus.length === 2,
  };
  names.add('environment variables', ...Object.keys(obeyed).filter((name) => obeyed[name]));
}

/** The class is paused, so that the run is seen waiting and none of its events is missed. */
async function followSharedRun(names, lab) {
  const instructor = callerFor(names, lab.instructor);
  const student = await lab.student('Ada');
  const ada = callerFor(names, student);
  await instructor.call('PATCH /class', [], { paused: true, gpus: [0, 1] });
  addError(
    names,
    'peers under an IOMMU',
    await lab.instructor.send('POST', '/runs', { experiment: 'peer-verify' }),
  );

  const { queue } = await instructor.call('POST /class/runs', [], { lesson: OWN_LESSON, id: 'copy' });
  await ask(student, 'POST', `/lessons/${OWN_LESSON}/guess/guess`, { value: 100 });
  const { work } = await get(student, `/lessons/${OWN_LESSON}`);
  names.addFields('the work of a waiting run', work);
  await instructor.call('DELETE /class/runs/:id', [queue[0].id]);

  const { id } = await ada.call('POST /runs', [], SMALL_COPY);
  await (await lab.student('Bo')).start(SMALL_COPY);
  addError(names, 'a second run', await student.send('POST', '/runs', SMALL_COPY));
  await ada.call('GET /runs/:id', [id]);
  await instructor.call('GET /class');
  const readEvents = await ada.listen('GET /runs/:id/events', [id]);
  await instructor.call('PATCH /class', [], { paused: false });
  await readEvents('done');
}

export async function hardware(names, release) {
  // An NVLink joins the stand-in's GPUs 0 and 1, and only peer traffic over PCIe needs consent.
  const env = { ...standInComputer(), CUDA_VISIBLE_DEVICES: '0,2', LANELAB_NO_MANAGED_MEMORY: '1' };
  await whileServing(serveClass({ args: ['--content', release.content], env }), async (lab) => {
    await addVariables(names, lab.instructor);
    await followSharedRun(names, lab);
  });

  const data = scratchFolder();
  const file = join(data, 'recording.json');
  const ownLesson = ['--lesson', OWN_LESSON, '--content', release.content, '--json'];
  names.addFields('record --json', await command(['record', file, ...ownLesson], env));
  names.add('fields of a recording', ...Object.keys(readJson(file)));
  names.addFields('rehearse --json', await command(['rehearse', '--data', data, ...ownLesson], env));
}
