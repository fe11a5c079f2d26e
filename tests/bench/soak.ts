// Many hardware runs in a row through one server, and what it holds before and after. Linux only.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { childrenOf } from '../support/lab';
import { processMegabytes } from './process-use';
import { countRow } from './rows';

const RUNS = 500;
const LOOK_EVERY = 100;
const REQUESTS = [
  { experiment: 'device-copy', params: { methods: 'memcpy' } },
  { experiment: 'host-copy', params: { size: '4MiB', methods: 'pinned', directions: 'upload' } },
  { experiment: 'host-latency' },
];

async function resourcesHeld({ pid }) {
  // The last child may still be letting go of the GPU.
  await setTimeout(1000);
  const used = execFileSync('nvidia-smi', ['--query-gpu=memory.used', '--format=csv,noheader,nounits'], {
    encoding: 'utf8',
  });
  return [
    { name: 'memory', unit: 'MB', value: processMegabytes(pid, 'VmRSS') },
    { name: 'files', unit: '', value: readdirSync(`/proc/${pid}/fd`).length },
    { name: 'children', unit: '', value: childrenOf(pid).length },
    { name: 'gpu-memory', unit: 'MiB', value: parseInt(used) },
  ];
}

export async function soakRows(lab) {
  const rows = [];
  for (let run = 1; run <= RUNS; run++) {
    const { status, reason } = await lab.run(REQUESTS[run % REQUESTS.length]);
    if (status !== 'ok') throw new Error(`Run ${run} ended as ${status}: ${reason}`);
    if (run % LOOK_EVERY > 0) continue;
    const held = await resourcesHeld(lab);
    console.error(
      `After ${run} runs: ${held.map(({ name, unit, value }) => `${name} ${Math.round(value)} ${unit}`.trim()).join(', ')}`,
    );
    rows.push(...held.map(({ name, unit, value }) => countRow(`soak-${name}-after-${run}`, unit, value)));
  }
  return rows;
}
