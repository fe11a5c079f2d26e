import { formatRate } from '../../basics/units';
import { defineFinding } from '../definition/finding';
import { peerRatesOfPaste } from '../definition/peer-rates';

/** Where the text has no claim of peer access, a copy this many times as fast as the staged one is taken for direct. */
const DIRECT_GAIN = 1.1;

export default defineFinding({
  advice: {
    'unverified-speed': {
      title: 'Nothing checked that these fast copies arrived',
      causes: ['p2pBandwidthLatencyTest times its copies and never looks at the data.'],
      next: 'Run "lanelab run peer-verify" on that machine, or simpleP2P.',
      remedy: 'Rely on these rates only once a check has passed.',
      cost: 'A few seconds.',
      lesson: 'trust-but-verify',
    },
  },

  inPaste(paste) {
    const dataWasChecked = paste.observations.some(
      ({ kind }) => kind === 'peer-data-verified' || kind === 'wrong-data',
    );
    if (dataWasChecked) return [];

    const directRates = peerRatesOfPaste(paste)
      .filter(
        ({ from, to, direct, staged = Infinity }) => paste.claimed(from, to) ?? direct > DIRECT_GAIN * staged,
      )
      .map(({ direct }) => direct);
    if (directRates.length === 0) return [];

    const message = `With peer access on, copies seem to reach ${formatRate(Math.max(...directRates))}, and the text holds no check of their data.`;
    return [{ code: 'unverified-speed', severity: 'info', message }];
  },
});
