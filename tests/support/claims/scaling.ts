// Experiments that give a scaling curve.
import { prints, rows, value, within } from './helpers';

export const CLAIMS = {};

const ON = String.raw`(\S+)× on (\d+) (?:GPUs|slices)`;
const curveWords = (text) => new RegExp(text.replaceAll('.', String.raw`\.`).replaceAll('POINT', ON));
const isPoint = (point, speedup, devices) =>
  point?.devices === Number(devices) && prints(speedup, point.speedup);
const pointAt = (curve, devices) => curve.find((point) => point.devices === Number(devices));
const efficiency = ({ speedup, devices }) => speedup / devices;
const best = (curve) => curve.toSorted((a, b) => b.speedup - a.speedup)[0];
const neverFalls = (curve) =>
  curve.every(({ speedup }, index) => index === 0 || speedup > 0.94 * curve[index - 1].speedup);

const isDip = (curve, point) =>
  point !== curve.at(-1) && point.speedup < curve[curve.indexOf(point) - 1].speedup;

function eachByLess(curve) {
  let before = 1;
  for (let index = 1; index < curve.length; index++) {
    const each =
      (curve[index].speedup - curve[index - 1].speedup) / (curve[index].devices - curve[index - 1].devices);
    if (each <= 0 || each >= before) return false;
    before = each;
  }
  return true;
}

const SCALING = {
  figures: (run) =>
    rows(run, 'time').map(({ labels: { devices }, value: time }) => {
      const work = run.params.scaling === 'weak' ? devices : 1;
      return { devices, speedup: (work * value(run, 'time')) / time };
    }),
  outcomes: {
    'one-device': (curve) => curve.length === 1,
    scales: (curve) => curve.length > 1 && efficiency(curve.at(-1)) > 0.8,
    bends: (curve) => curve.at(-1).speedup > 1.1 && efficiency(curve.at(-1)) < 0.9,
    'no-gain': (curve) => curve.length > 1 && curve.at(-1).speedup < 1.2,
  },
  words: [
    [/Only one device ran[^.]*\./, (curve) => curve.length === 1],
    [
      /The speed-up kept close to the number of devices\./,
      (curve) => neverFalls(curve) && curve.every((point) => within(efficiency(point), 0.8, 1.15)),
    ],
    [/More devices helped, but each by less than the last\./, eachByLess],
    [
      /The most devices were hardly faster than one, or slower\./,
      (curve) => curve.at(-1).speedup < 1.2 && best(curve).speedup < 1.25,
    ],
    [
      curveWords('The most devices were slower than one: the speed-up was POINT.'),
      (curve, ...last) => curve.at(-1).speedup < 1 && isPoint(curve.at(-1), ...last),
    ],
    [
      curveWords('The speed-up peaked at POINT, and fell to POINT.'),
      (curve, speedup, devices, ...last) =>
        best(curve) !== curve.at(-1) &&
        isPoint(best(curve), speedup, devices) &&
        isPoint(curve.at(-1), ...last),
    ],
    [
      curveWords('The speed-up dipped to POINT, and ended at POINT.'),
      (curve, speedup, devices, ...last) =>
        isDip(curve, pointAt(curve, devices)) &&
        isPoint(pointAt(curve, devices), speedup, devices) &&
        isPoint(curve.at(-1), ...last),
    ],
    [
      curveWords('The speed-up rose above the number of devices, to POINT.'),
      (curve, speedup, devices) =>
        isPoint(pointAt(curve, devices), speedup, devices) && efficiency(pointAt(curve, devices)) > 1,
    ],
    [curveWords('It ended at POINT.'), (curve, ...last) => isPoint(curve.at(-1), ...last)],
    [
      curveWords('The speed-up was only POINT, but reached POINT.'),
      (curve, speedup, devices, ...last) =>
        isPoint(pointAt(curve, devices), speedup, devices) &&
        efficiency(pointAt(curve, devices)) < 0.9 &&
        isPoint(curve.at(-1), ...last),
    ],
    [
      curveWords('The speed-up ended at POINT, clearly less than their number.'),
      (curve, ...last) => efficiency(curve.at(-1)) < 0.9 && isPoint(curve.at(-1), ...last),
    ],
  ],
};
for (const id of ['reduction', 'task-farm', 'nbody', 'conjugate-gradient', 'training', 'dense-fp64'])
  CLAIMS[id] = SCALING;
