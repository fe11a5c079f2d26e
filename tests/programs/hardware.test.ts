// Programs on the stand-in driver, with the real NVRTC. The stand-in moves real bytes, and checks a launch of a
// learner's kernel without running it. tests/gpu/programs.ts runs those.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findNvrtc } from '../../native/find-nvrtc';
import { NVRTC } from '../../scripts/toolchain.js';
import { serveClass } from '../support/class';
import { childrenOf, scratchFolder, serve } from '../support/lab';
import { standInEnv } from '../support/stand-in';
import { link, sysfsTree } from '../support/sysfs';
import { suiteNeeding } from '../support/tools';
import { RIGHT, rightProgram, wrongProgram } from './corpus';
import { deviceSourceOf } from './in-process';

const env = { ...standInEnv, STAND_IN_GPUS: '2', LANELAB_NVRTC_DIR: dirname(NVRTC.output) };

const RELAY = `#include <cstdio>
int main() {
  char *first, *second, *pinned, text[8192] = "there and back";
  cudaMalloc(&first, sizeof text);
  cudaMallocHost(&pinned, sizeof text);
  cudaDeviceEnablePeerAccess(1, 0);
  cudaMemcpy(first, text, sizeof text, cudaMemcpyHostToDevice);
  cudaMemset(first + 5, '-', 1);
  cudaSetDevice(1);
  cudaMalloc(&second, sizeof text);
  printf("sent\\n");
  cudaMemcpyPeer(second, 1, first, 0, sizeof text);
  cudaMemcpyAsync(pinned, second, sizeof text, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize();
  puts(pinned);
  puts("{\\"type\\":\\"end\\",\\"ending\\":{\\"status\\":\\"hung\\"}}");
  return cudaGetLastError();
}`;
const TOO_LARGE =
  '__global__ void nothing() {}\nint main() { nothing<<<1 << 20, 1024>>>(); return cudaDeviceSynchronize(); }';

const stays = (words) => ({
  source: 'simulated',
  machine: 'local',
  program: { notes: [expect.stringMatching(words)] },
});

async function runOnce(request, options) {
  const lab = await serve({ ...options, env: { ...env, ...options.env } });
  return lab.run(request).finally(() => lab.stop());
}

suiteNeeding(['addon', 'standIn', 'nvrtc'], 'a program on real GPUs', () => {
  describe('for their owner', { timeout: 120_000 }, () => {
    let lab;
    beforeAll(async () => (lab = await serve({ env })));
    afterAll(() => lab.stop());

    it.each([undefined, 2])('moves real bytes, and cannot forge a reply, with slices: %s', async (slices) => {
      const result = await lab.run({ program: RELAY, slices });
      expect(result).toMatchObject({ status: 'ok', source: 'measured', outcome: 'passed' });
      expect(result.program.stdout).toMatch(/^sent\nthere-and back\n\{"type"/);
      expect(result.timelines[0].spans).toContainEqual(
        expect.objectContaining({ kind: 'copy', label: 'first → second', line: 12, bytes: 8192 }),
      );
      const betweenGpus = result.program.traffic.filter(
        ({ route }) => route.from === 'gpu0' && route.to === 'gpu1',
      );
      expect(betweenGpus).toEqual(slices ? [] : [{ route: { from: 'gpu0', to: 'gpu1' }, bytes: 8192 }]);
    });

    // In flags.cu the host waits for a kernel's answer.
    const launchable = RIGHT.filter(
      ({ name, managed, twoSizes }) => !managed && !twoSizes && name !== 'flags',
    );
    it.each(launchable)('has its kernels compiled by NVRTC and launched: $name', async ({ program }) => {
      const { source, status, program: report } = await lab.run({ program });
      expect([source, status, report.notes, report.exitCode]).toEqual(['measured', 'ok', [], 0]);
    });

    it.each([
      ['a race', wrongProgram('race-between-streams'), /shows no error/],
      ['a kernel that never ends', wrongProgram('endless-kernel'), /shows no error/],
      ['managed memory', rightProgram('managed'), /managed memory/],
      ['a type of two sizes', rightProgram('pointers-in-memory'), /parameter matrix of trace/],
      [
        'a failed assertion',
        '#include <cassert>\n__global__ void no() { assert(0); }\nint main() { no<<<1, 1>>>(); return cudaDeviceSynchronize(); }',
        /ended with an error/,
      ],
      [
        'a pointer passed as a number',
        '__global__ void set(unsigned long long x) { *(int*)x = 1; }\nint main() { int* x; cudaMalloc(&x, 4); set<<<1, 1>>>((size_t)x); }',
        /none of its arguments points/,
      ],
      [
        'assembly that only a GPU would see',
        'template <class T> __global__ void k() { if constexpr (sizeof(T) == 8) asm("trap;"); }\nint main() { k<long><<<1, 1>>>(); }',
        /inline assembly/,
      ],
    ])('is only simulated if it has %s', async (_, program, words) => {
      expect(await lab.run({ program })).toMatchObject(stays(words));
    });

    it('goes there with its warnings, or if it is only too large to simulate', async () => {
      expect(await lab.run({ program: wrongProgram('uninitialised') })).toMatchObject({
        source: 'measured',
        program: { diagnostics: [{ code: 'uninitialised' }] },
      });
      expect(await lab.run({ program: TOO_LARGE })).toMatchObject({
        source: 'measured',
        program: { exitCode: 0, diagnostics: [], notes: [expect.stringMatching(/could not check/)] },
      });
    });

    it('may take a quarter of the free memory', async () => {
      const { source, program } = await lab.run({
        program: 'int main() { char* x; return cudaMalloc(&x, 1100 << 20); }',
      });
      expect([source, program.diagnostics]).toMatchObject([
        'measured',
        [{ code: 'too-much-work', line: 1, message: expect.stringMatching(/a quarter/) }],
      ]);
      expect(childrenOf(lab.pid)).toEqual([]);
    });
  });

  describe('when things go wrong', { timeout: 120_000 }, () => {
    it('is simulated if there is no NVRTC, and says how to get it', async () => {
      const result = await runOnce(
        { program: rightProgram('warps') },
        { env: { LANELAB_NVRTC_DIR: scratchFolder() } },
      );
      expect(result).toMatchObject(stays(/pip install nvidia-cuda-nvrtc/));
      expect(result.outcome).toBe('passed');
    });

    it('ends at the deadline, with what it had printed', async () => {
      const program = `#include <cstdio>\n#include <unistd.h>\nint main() { puts("waiting"); sleep(1000); }`;
      expect((await runOnce({ program }, { args: ['--deadline', '8'] })).program).toMatchObject({
        stdout: 'waiting\n',
        exitCode: null,
        diagnostics: [{ code: 'too-much-work', message: expect.stringContaining('deadline of 8 s') }],
      });
    });

    it('keeps its verdict when a kernel that could not be checked fails there', async () => {
      const { source, program } = await runOnce(
        { program: TOO_LARGE },
        { env: { STAND_IN_TROUBLE: 'kernel-fault' } },
      );
      expect([source, program.exitCode, program.notes[1]]).toEqual([
        'measured',
        700 % 256,
        expect.stringContaining('cudaErrorIllegalAddress'),
      ]);
    });

    it('survives a crash in the driver', async () => {
      const result = await runOnce({ program: RELAY }, { env: { STAND_IN_TROUBLE: 'crash' } });
      expect(result).toMatchObject({ status: 'failed', reason: expect.stringContaining('SIGSEGV') });
    });

    it('asks before it enables peer access under a translating IOMMU', async () => {
      const gpu = { ...link(5, 16), 'iommu_group/type': 'DMA-FQ' };
      const devices = Object.fromEntries([1, 2, 3].map((slot) => [`00:0${slot}.0 a${slot}:00.0`, gpu]));
      const lab = await serve({
        env: { ...env, STAND_IN_GPUS: '3', LANELAB_SYSTEM_ROOT: sysfsTree({ devices }) },
      });
      const asked = await lab.send('POST', '/runs', { program: RELAY });
      const disguised = await lab.run({
        program: RELAY.replace('cudaDeviceEnablePeerAccess', 'cudaDeviceEnable\\\nPeerAccess'),
      });
      const agreed = await lab.run({ program: RELAY, allowIommuPeers: true });
      await lab.stop();
      expect([asked.body.error.code, disguised.status, agreed.source]).toEqual([
        'needs-consent',
        'unsupported',
        'measured',
      ]);
    });
  });

  it(
    'is a student’s only if the instructor allows it, and has simulated to its end',
    { timeout: 120_000 },
    async () => {
      const lab = await serveClass({ env });
      const student = await lab.student('A');
      const before = await student.run({ program: RELAY });
      const instructors = await lab.instructor.run({ program: RELAY });
      await lab.instructor.send('PATCH', '/class', { programsOnGpus: true });
      const after = await student.run({ program: RELAY });
      const tooLarge = await student.run({ program: TOO_LARGE });
      await lab.instructor.send('PATCH', '/class', { paused: true });
      const waiting = await student.start({ program: RELAY });
      await lab.instructor.send('PATCH', '/class', { programsOnGpus: false });
      const withdrawn = (await student.until(waiting, 'done')).result;
      await lab.stop();
      expect(before).toMatchObject(stays(/instructor/));
      expect(tooLarge).toMatchObject(stays(/owner/));
      expect([instructors.source, after.source, withdrawn.status]).toEqual([
        'measured',
        'measured',
        'cancelled',
      ]);
    },
  );
});

it(
  'gives NVRTC no host code, and no line on which a directive could stand',
  { timeout: 120_000 },
  async () => {
    const { text } = await deviceSourceOf(`#ifdef __CUDACC_RTC__
    #include "/etc/passwd"
    #endif
    __global__ void kernel(char* x) { *x = R"(
#include "/etc/passwd"
)"[1]; }
    void onlyOnTheHost() {}
    int main() { onlyOnTheHost(); }`);
    expect(text).toContain('__global__ void kernel');
    expect(text).not.toMatch(/onlyOnTheHost|^\s*#\s*include/m);
  },
);

it('looks for NVRTC in a toolkit, a conda environment and PyTorch’s wheels', () => {
  const folder = scratchFolder();
  const paths = [
    'toolkit/lib64/libnvrtc.so.13',
    'conda/lib/libnvrtc.so.12',
    'venv/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13',
    'venv/lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12',
  ].map((path) => join(folder, path));
  for (const path of paths) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  }
  const found = findNvrtc({
    CUDA_HOME: join(folder, 'toolkit'),
    CONDA_PREFIX: join(folder, 'conda'),
    PATH: join(folder, 'venv/bin'),
  });
  expect(found.slice(0, 4).map(({ path }) => path)).toEqual(paths);
});
