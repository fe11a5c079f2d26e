import { sweepSizes } from '../../../labs/measure/sweep';
import { measure } from '../measure/timing';
import { readback, upload } from '../measure/transfers';
import type { WebGpuLab } from '../measure/lab';

export default async function (bench: WebGpuLab, largest: number) {
  for (const size of sweepSizes(largest).slice(1)) {
    const buffer = bench.buffer(size);
    const rate = (name: string, title: string) => ({ name, title, labels: { size }, unit: 'GB/s' });
    await measure(bench, rate('upload', 'Upload, by writeBuffer'), upload(bench, buffer));
    await measure(bench, rate('readback', 'Readback, by mapAsync'), await readback(bench, buffer));
    buffer.destroy();
  }
}
