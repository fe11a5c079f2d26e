// A GPU's clock, power and temperature. Power follows the clock while it works, and heat follows the power.
import { clockOf } from '../machine/abilities';
import type { Sensors } from '../runtime/runtime';
import { ASSUMED, SENSORS } from './constants';
import type { MachineState } from './machine-state';

export class SimulatedSensors {
  /** By GPU: when it was last given an operation, or waited for. */
  private readonly lastActive = new Map<number, number>();
  private readonly lastReading = new Map<number, { time: number; temperature: number }>();

  constructor(private readonly state: MachineState) {}

  noteActivity(gpu: number, time: number): void {
    this.lastActive.set(gpu, time);
  }

  hasWoken(gpu: number): boolean {
    return this.lastActive.has(gpu);
  }

  read(gpu: number, time: number): Sensors {
    const card = this.state.card(gpu);
    const busy = time - (this.lastActive.get(gpu) ?? -Infinity) < SENSORS.linger;
    const cap = busy ? this.state.fabric.clockCap(gpu) : undefined;
    const clock = cap?.clock ?? clockOf(card) * (busy ? 1 : SENSORS.restingClock);
    const loadPower = busy ? (SENSORS.workingPower * clock) / clockOf(card) : 0;
    const powerShare = this.state.noisy(SENSORS.restingPower + (1 - SENSORS.restingPower) * loadPower);

    const steadyTemperature = SENSORS.ambient + SENSORS.fullRise * powerShare;
    const last = this.lastReading.get(gpu) ?? { time, temperature: steadyTemperature };
    const temperature =
      steadyTemperature +
      (last.temperature - steadyTemperature) * Math.exp((last.time - time) / SENSORS.warming);
    this.lastReading.set(gpu, { time, temperature });
    return {
      clock: Math.round(clock),
      power: Math.round(powerShare * (card.powerLimit ?? ASSUMED.powerLimit)),
      temperature: Math.round(temperature),
      throttles: cap?.reason ? [cap.reason] : [],
    };
  }
}
