// Our figures beside the peers'. Every round runs each probe once, and the sides take turns to go first.
import { median } from '../../labs/basics/statistics';
import { openDawn } from '../support/dawn';
import { ourProbes, peerProbes } from './probes';

/** Name, unit, our figure, the peer's, and the option without which one of them is missing. */
const ROWS = [
  ['pinned-upload', 'GB/s', 'pinnedUpload', 'theirUpload', 'nvbandwidth'],
  ['pinned-download', 'GB/s', 'pinnedDownload', 'theirDownload', 'nvbandwidth'],
  ['device-copy', 'GB/s', 'copyRate', 'theirCopy', 'nvbandwidth'],
  ['small-copy', 'us', 'copyTime', 'theirLatency', 'p2p'],
  ['eight-tests', 's', 'eight', 'theirEight', 'nvbandwidth'],
  ['eight-tests-64mib', 's', 'eight', 'theirEightSmall', 'nvbandwidth'],
  ['eight-tests-512mib', 's', 'eightLarge', 'theirEight', 'nvbandwidth'],
  ['staged-upload', 'GB/s', 'stagedUpload', 'pageableUpload'],
  ['slice-scaling', 'us', 'eightSlices', 'oneSlice'],
  ['reduction', 'GB/s', 'sumRate', 'torchRate', 'python'],
  ['nbody', 'GFLOPS', 'nbody', 'singlePeak'],
  ['dense-fp64', 'GFLOPS', 'dense', 'doublePeak'],
  ['webgpu-copy', 'GB/s', 'shaderCopy', 'copyRate', 'dawn'],
];

export async function peerRows(lab, machine, options, rounds) {
  if (!machine)
    return ROWS.map(([name, unit]) => ({
      name,
      unit,
      ours: null,
      peer: null,
      ratio: null,
      missing: 'missing: no GPU',
    }));
  const ours = ourProbes(lab, machine, options.dawn && (await openDawn(options.dawn)));
  const peers = peerProbes(options);
  const series = {};
  try {
    for (let round = 0; round < rounds; round++) {
      console.error(`Round ${round + 1} of ${rounds}…`);
      // Reversed in turn, so that the copies which drift most always run next to their peer.
      const order = [...ours.toReversed(), ...peers.probes];
      for (const probe of round % 2 ? order.toReversed() : order) {
        for (const [name, value] of Object.entries(await probe())) (series[name] ??= []).push(value);
      }
    }
  } finally {
    await peers.close();
  }

  return ROWS.map(([name, unit, ourName, peerName, option]) => {
    const samples = series[ourName];
    const peerSamples = series[peerName];
    const [own, peer] = [samples, peerSamples].map((values) => (values ? median(values) : null));
    const ratio = own && peer && (['s', 'us'].includes(unit) ? peer / own : own / peer);
    return {
      name,
      unit,
      ours: own,
      peer,
      ratio,
      samples,
      peerSamples,
      missing: ratio ? undefined : `missing: give --${option} PATH`,
    };
  });
}
