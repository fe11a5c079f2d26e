// One student who keeps every kind of worker as busy as the server lets them, and floods it with plain requests.
import { range } from '../../../labs/basics/lists';
import { KiB } from '../../../labs/basics/units';
import { DEVICE_QUERY } from '../../support/benchmark-pastes';
import { serverText } from '../../support/machines';

const LOG_LINE = `${'0: [rank0]:> '.repeat(8)}x\n`;
/** About the most that leaves room in a student's limit for the rest. */
const PASTE = `${DEVICE_QUERY}\n${LOG_LINE.repeat(Math.floor((512 * KiB) / LOG_LINE.length))}`;

/** Longer than the limit's 5 s. A server too slow ever to refuse the flood must still be asked for more work. */
const MOST_ROUNDS = 300;

/** It is simulated until it passes a limit. */
const longProgram = (number) => `// ${number}
__global__ void churn(float* values) {
  for (int turn = 0; turn < 1000; turn++) values[threadIdx.x] = sinf(values[threadIdx.x] + turn);
}
int main() {
  float* values;
  cudaMalloc(&values, 1024);
  cudaMemset(values, 0, 1024);
  for (;;) churn<<<1, 256>>>(values);
}`;

const longSimulation = (machine, number) => ({
  experiment: 'training',
  machine,
  params: { devices: [9, 10, 11, 12, 13, 14, 15, 16], model: '256MiB', batch: 65_536 + 1024 * number },
});

/** `counts` gets how many of its requests were `sent`, and how many `refused`. */
export async function flood(room, counts) {
  const client = await room.lab.student('Flooder');
  const machine = (await client.send('POST', '/machines', { text: serverText(16) })).body.id;

  async function send(...request) {
    counts.sent++;
    const { status } = await client.send(...request);
    if (status === 429) counts.refused++;
    else if (status >= 400 && status !== 409) throw new Error(`The flooder's ${request[1]} got ${status}.`);
    return status;
  }

  async function askForWork(number) {
    await send('POST', '/runs', longSimulation(machine, number));
    await send('POST', '/runs', { program: longProgram(number), machine: 'teaching-rig' });
    for (const { lesson, id } of room.exercises) {
      await send('PUT', `/lessons/${lesson}/${id}/draft`, { text: longProgram(`${id} ${number}`) });
      void room.carryOn(send('POST', `/lessons/${lesson}/${id}/answer`, { response: 'latest' }));
    }
    await send('POST', '/import', { text: PASTE });
  }

  async function floodUntil(isRefused) {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const statuses = await Promise.all(range(4).map(() => send('GET', '/course')));
      if (statuses.includes(429) === isRefused) return;
      await room.pause(20);
    }
  }

  // The heavy requests go just after the limit has lifted, when they are sure to be let in.
  for (let number = 0; ; number++) {
    await askForWork(number);
    await floodUntil(true);
    await floodUntil(false);
  }
}
