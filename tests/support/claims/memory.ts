// Experiments on where data lives.
import { ofSubject, plain, prints, rows, smallGain, value, within } from './helpers';

export const CLAIMS = {};

const quickestOf = (times) => times.toSorted((a, b) => a.value - b.value)[0];

const quickestJob = (place) => (figures) => quickestOf(figures.jobs).labels.place === place;
CLAIMS.placement = plain(
  (run) => ({
    jobs: rows(run, 'job'),
    penalty: value(run, 'kernel', { place: 'device' }) / value(run, 'kernel', { place: 'zero-copy' }),
  }),
  [
    ['zero-copy-wins', /The job was quickest with the data left on the host\./, quickestJob('zero-copy')],
    ['copying-wins', /The job was quickest with the data copied[^.]*\./, quickestJob('device')],
    ['managed-wins', /The job was quickest with managed memory\./, quickestJob('managed')],
    ['place-matters', /The same kernel ran at very different speeds[^.]*\./, ({ penalty }) => penalty >= 2],
  ],
);
CLAIMS.placement.outcomes['place-hardly-matters'] = ({ penalty }) => penalty <= 2;
CLAIMS.placement.words.push(
  [/The kernel was about as quick[^.]*\./, ({ penalty }) => within(penalty, 0.8, 1.2)],
  [/The kernel was only (\S+)× as quick over its own[^.]*\./, ({ penalty }, times) => prints(times, penalty)],
  [/The kernel was (\S+)× as quick over host[^.]*\./, ({ penalty }, times) => prints(times, 1 / penalty)],
);

CLAIMS['frame-loop'] = plain(
  (run) => {
    const chosen = value(run, 'frames', { memory: run.params.memory });
    return {
      kept: (100 * chosen) / value(run, 'frames', { memory: 'device' }),
      ofHidden: (100 * chosen) / value(run, 'alone'),
    };
  },
  [
    ['neighbour-slows', /Merely seeing the other GPUs[^.]*\./, ({ ofHidden }) => ofHidden < 90],
    [
      'memory-slows',
      /The chosen memory slowed the loop[^.]*\./,
      ({ kept, ofHidden }) => kept < 90 && !(ofHidden < 80),
    ],
    ['plain-only', /Only plain device memory[^.]*\./, ({ kept }) => Number.isNaN(kept)],
  ],
);
CLAIMS['frame-loop'].outcomes['full-speed'] = ({ kept }) => kept > 80;
CLAIMS['frame-loop'].words.push(
  [/The loop ran as fast as[^.]*\./, ({ kept }) => kept > 95],
  [/The loop kept (\S+)% of[^.]*\./, ({ kept }, share) => prints(share, kept)],
);

const quickestCure = (cure) => (figures) => quickestOf(figures.rounds).labels.cure === cure;
CLAIMS.migration = plain(
  (run) => ({
    second: value(run, 'second-touch') / value(run, 'first-touch'),
    prefetch: value(run, 'prefetched') / value(run, 'first-touch'),
    rounds: rows(run, 'round').filter(({ labels }) => labels.cure !== 'gpu-only'),
    kept: (100 * value(run, 'oversubscribed')) / value(run, 'fitting'),
    fill: run.params.fill,
  }),
  [
    [
      'faults-cost',
      /The first touch was slow, the second quick, and a prefetch clearly helped\./,
      ({ second, prefetch }) => second >= 1.5 && prefetch > 1.1,
    ],
    [
      'prefetch-no-help',
      /The first touch was slow and the second quick\./,
      ({ second, prefetch }) => second >= 1.5 && prefetch < 1.25,
    ],
    ['moves-in-bulk', /This GPU cannot fault[^.]*\./, ({ second, prefetch }) => second >= 1.5 && !prefetch],
    ['never-moves', /The second touch was not much quicker[^.]*\./, ({ second }) => second < 1.5],
    ['copies-win', /Rounds were quickest when each side[^.]*\./, quickestCure('read-mostly')],
    ['host-wins', /Rounds were quickest when the pages stayed[^.]*\./, quickestCure('stay-on-host')],
    ['prefetch-wins', /Rounds were quickest with a prefetch[^.]*\./, quickestCure('prefetch')],
    [
      'no-cure',
      /No cure could be tried here, or none helped much\./,
      ({ rounds }) => rounds.every((row) => row.value > 0.8 * rounds[0].value),
    ],
    ['thrashes', /Sweeps were far slower[^.]*\./, ({ kept }) => kept < 50],
  ],
);
CLAIMS.migration.outcomes.fits = ({ kept }) => kept >= 50;
CLAIMS.migration.words.push(
  ...ofSubject(
    'A prefetch',
    smallGain(({ prefetch }) => prefetch),
  ),
  [/The buffer fitted[^.]*\./, ({ fill }) => fill <= 100],
  [
    /The buffer did not fit, and yet sweeps kept (\S+)%[^.]*\./,
    ({ fill, kept }, share) => fill > 100 && prints(share, kept),
  ],
);
