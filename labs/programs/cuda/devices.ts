import { at, range } from '../../basics/lists';
import type { Machine } from '../../machine/schema';
import { deviceName, type Runtime } from '../../runtime/runtime';
import { callError } from '../definition/problems';
import type { Device } from '../races/operation';

/** The machine's GPUs, or so many slices of its first. */
export function devicesOf(runtime: Runtime, machine: Machine, slices?: number): Device[] {
  const found = slices
    ? runtime
        .createSlices(0, slices)
        .map(({ device, multiprocessors }) => ({ ordinal: device, gpu: 0, multiprocessors }))
    : range(machine.gpus.length).map((gpu) => ({
        ordinal: gpu,
        gpu,
        multiprocessors: at(machine.gpus, gpu).card.multiprocessors,
      }));
  return found.map((device, number) => ({
    ...device,
    number,
    name: deviceName(device.ordinal),
    peers: new Set(),
  }));
}

export class Devices {
  current: Device;

  constructor(readonly all: Device[]) {
    this.current = at(all, 0);
  }

  get(number: number): Device {
    const device = this.all[number];
    if (device) return device;
    const count = this.all.length;
    throw callError(
      'cudaErrorInvalidDevice',
      `there is no device ${number}. This machine has ${count}, numbered from 0`,
    );
  }
}
