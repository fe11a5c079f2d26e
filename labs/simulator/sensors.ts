// A GPU's clock, power and temperature. Power follows the clock while it works, and heat follows the power.
import { clockOf } from '../machine/abilities';
import type { Sensors } from '../runtime/runtime';
import { ASSUMED, SENSORS } from './constants';
import type { MachineState } from './machine-state';

export class SimulatedSensors {
  private readonly lastWork = new Map<number, number>();
  private readonly lastReading = new Map<number, { time: number; temperature: number }>();

  constructor(private readonly hardware: MachineState) {}

  worked(gpu: number, time: number): void {
    this.lastWork.set(gpu, time);
  }

  hasWoken(gpu: number): boolean {
    return this.lastWork.has(gpu);
  }

  read(gpu: number, time: number): Sensors {
    const card = this.hardware.card(gpu);
    const busy = time - (this.lastWork.get(gpu) ?? -Infinity) < SENSORS.linger;
    const cap = busy ? this.hardware.fabric.clockCap(gpu) : undefined;
    const clock = cap?.clock ?? clockOf(card) * (busy ? 1 : SENSORS.restingClock);
    const working = busy ? (SENSORS.workingPower * clock) / clockOf(card) : 0;
    const draw = this.hardware.noisy(SENSORS.restingPower + (1 - SENSORS.restingPower) * working);

    const settled = SENSORS.ambient + SENSORS.fullRise * draw;
    const last = this.lastReading.get(gpu) ?? { time, temperature: settled };
    const temperature =
      settled + (last.temperature - settled) * Math.exp((last.time - time) / SENSORS.warming);
    this.lastReading.set(gpu, { time, temperature });
    return {
      clock: Math.round(clock),
      power: Math.round(draw * (card.powerLimit ?? ASSUMED.powerLimit)),
      temperature: Math.round(temperature),
      throttles: cap?.reason ? [cap.reason] : [],
    };
  }
}
