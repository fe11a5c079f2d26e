// Everything that is timed on the GPU, ours and the peers'. A probe runs once, and gives its figures by name.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { median } from '../../labs/basics/statistics';
import { GiB, gigabytesPerSecond, MiB } from '../../labs/basics/units';
import { sumWords } from '../../labs/kernels/sum';
import { peakGflops } from '../../labs/machine/abilities';
import { Lab } from '../../labs/measure/lab';
import { sumOfPattern } from '../../labs/runtime/pattern';
import { Driver } from '../../native/driver';
import { NativeRuntime } from '../../native/runtime';
import { runOnWebGpu } from '../../web/webgpu/run';
import { lanelab } from '../support/lab';

const LARGE = 512 * MiB;
const EIGHT = ['ce', 'sm']
  .flatMap((mover) => [`host_to_device_memcpy_${mover}`, `device_to_host_memcpy_${mover}`])
  .concat(
    'host_to_device_bidirectional_memcpy_ce',
    'device_to_host_bidirectional_memcpy_ce',
    'host_device_latency_sm',
    'device_local_copy',
  );

async function seconds(work) {
  const start = performance.now();
  const value = await work();
  return [(performance.now() - start) / 1000, value];
}

const output = (program, args) => execFileSync(program, args, { encoding: 'utf8', timeout: 120_000 });

function verified(result) {
  if (result.status !== 'ok')
    throw new Error(`${result.experiment} ended as ${result.status}: ${result.reason}`);
  return {
    ...result,
    ...Object.fromEntries(Object.entries(result.facts).map(([name, { value }]) => [name, value])),
  };
}

/** The kernel alone, behind a gate. The experiment's own rate includes the launch and the copy of the answer. */
function sumKernel(machine) {
  const lab = new Lab(new NativeRuntime(Driver.open(), () => []), machine, () => undefined);
  const { runtime, verifier, timer } = lab;
  const stream = runtime.streamCreate(0);
  const data = runtime.malloc(0, GiB);
  const total = runtime.malloc(0, 4);
  const words = GiB / 4;
  const enqueue = () =>
    runtime.launchKernel(sumWords, lab.gridFor(0, words / 4), { data, words, total }, stream);
  return async () => {
    const wanted = Uint32Array.of(sumOfPattern(await verifier.fill(data, stream), words));
    await timer.ungated([{ stream, enqueue }]);
    const times = [];
    while (times.length < 11) {
      runtime.memsetAsync(total, 0, stream);
      times.push(...(await timer.gated([{ stream, enqueue }])));
      if (await verifier.checkAgainst(total, wanted, stream)) throw new Error('The sum is wrong.');
    }
    return { sumRate: gigabytesPerSecond(GiB, median(times)) };
  };
}

export function ourProbes(lab, machine, dawn) {
  const { gpus, nodes } = machine;
  const probe = (experiment, params, figures) => async () => {
    const result = verified(await lab.run({ experiment, params }));
    // The result arrives before the child has let go of the GPU.
    await setTimeout(250);
    return figures(result);
  };
  const wholeProcess = (name, size) => async () => {
    const [time, { json }] = await seconds(() =>
      lanelab(['run', 'eight-tests', '--json', '--set', `size=${size}`]),
    );
    verified(json);
    return { [name]: time };
  };
  const wholeGpu = { devices: [1], split: 'gpus' };
  const threads = Math.min(12, nodes[0].cpus ?? 4);

  return [
    probe('host-copy', { size: LARGE, methods: 'pinned' }, ({ pinnedUpload, pinnedDownload }) => ({
      pinnedUpload,
      pinnedDownload,
    })),
    probe('device-copy', { size: LARGE, methods: 'memcpy' }, ({ copyRate }) => ({ copyRate })),
    probe('device-copy', { size: 16, methods: 'memcpy' }, ({ copyTime }) => ({ copyTime })),
    wholeProcess('eight', 64 * MiB),
    wholeProcess('eightLarge', LARGE),
    probe(
      'host-copy',
      { size: LARGE, methods: 'pageable,staged', directions: 'upload', threads },
      ({ stagedUpload, pageableUpload }) => ({ stagedUpload, pageableUpload }),
    ),
    probe('task-farm', { devices: [8], split: 'slices', work: 200_000 }, ({ oneTime, lastTime }) => ({
      oneSlice: oneTime,
      eightSlices: lastTime,
    })),
    sumKernel(machine),
    probe('nbody', { ...wholeGpu, bodies: 262_144 }, ({ gflops }) => ({
      nbody: gflops,
      singlePeak: peakGflops(gpus[0].card),
    })),
    probe('dense-fp64', { ...wholeGpu, order: 8448, depth: 1024 }, ({ gflops }) => ({
      dense: gflops,
      doublePeak: peakGflops(gpus[0].card, true),
    })),
    async () => {
      if (!dawn) return {};
      const { status, reason, measurements } = await runOnWebGpu(dawn, 'webgpu-copy', { size: LARGE });
      if (status !== 'ok' || measurements.some(({ value }) => value === null))
        throw new Error(`webgpu-copy did not verify. ${reason ?? ''}`);
      return { shaderCopy: measurements[0].value };
    },
  ];
}

/** Times one call between two events, as our kernel is. It answers each line of input, so that Python starts once. */
const TORCH = `
import sys, torch
data = torch.ones(${GiB / 4}, device='cuda')
for line in sys.stdin:
    times = []
    for turn in range(11):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in 'ab')
        data.sum(); start.record(); data.sum(); end.record(); end.synchronize()
        times.append(1000 * start.elapsed_time(end))
    print(sorted(times)[5], flush=True)
`;

export function peerProbes({ nvbandwidth, p2p, python }) {
  const torch = python && spawn(python, ['-c', TORCH], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = torch && createInterface({ input: torch.stdout })[Symbol.asyncIterator]();
  torch?.stdin.on('error', () => undefined);
  const eight = async (args) => {
    const [time, text] = await seconds(() => output(nvbandwidth, ['--json', ...args, '-t', ...EIGHT]));
    const { testcases } = JSON.parse(text).nvbandwidth;
    return [time, (test) => Number(testcases.find(({ name }) => name === test).bandwidth_matrix[0][0])];
  };

  const probes = [
    nvbandwidth &&
      (async () => {
        const [theirEight, rate] = await eight([]);
        return {
          theirEight,
          theirUpload: rate(EIGHT[0]),
          theirDownload: rate(EIGHT[1]),
          theirCopy: rate('device_local_copy'),
        };
      }),
    nvbandwidth && (async () => ({ theirEightSmall: (await eight(['-b', '64']))[0] })),
    p2p &&
      (() => ({
        theirLatency: Number(/Enabled Latency.*\n\s*GPU.*\n\s*0\s+([\d.]+)/.exec(output(p2p, []))[1]),
      })),
    torch &&
      (async () => {
        torch.stdin.write('\n');
        const { value, done } = await answers.next();
        if (done) throw new Error(`${python} could not run torch.sum on the GPU.`);
        return { torchRate: gigabytesPerSecond(GiB, Number(value)) };
      }),
  ];
  return {
    probes: probes.filter(Boolean),
    close: () => torch && torch.exitCode === null && (torch.stdin.end(), once(torch, 'exit')),
  };
}
