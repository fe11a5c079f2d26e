// What each outcome, and each sentence of a summary, claims about a run's measurements. It is written from the words,
// as a reader takes them, and uses no fact and none of the code that concludes.
import { Topology } from '../../labs/machine/topology';

const rows = ({ measurements }, name, labels = {}) =>
  measurements.filter(
    (row) => row.name === name && Object.entries(labels).every(([key, value]) => row.labels[key] === value),
  );
const values = (run, name, labels) => rows(run, name, labels).map(({ value }) => value);
const value = (run, name, labels) => values(run, name, labels)[0];
const within = (number, least, most) => number >= least && number <= most;
/** Whether a printed figure, of three digits, is this number. */
const prints = (text, number) => Math.abs(Number(text.replaceAll(',', '')) / number - 1) < 0.006;
const always = () => true;

/** Each entry has `figures`, and a test of them for each outcome and for each pattern of words. */
export const CLAIMS = {};

const smallGain = (gainOf) => [
  [/gained little or nothing on [^.]*\./, (figures) => within(gainOf(figures), 0.95, 1.25)],
  [
    /was slower than [^:]*: it took (\S+)× as long\./,
    (figures, times) => gainOf(figures) < 1 && prints(times, 1 / gainOf(figures)),
  ],
];
const ofSubject = (subject, claims) =>
  claims.map(([pattern, holds]) => [new RegExp(`${subject} ${pattern.source}`), holds]);

function comparison(subject, gainOf, wins, loses, winning) {
  return {
    figures: (run) => ({ gain: gainOf(run) }),
    outcomes: { [wins]: ({ gain }) => gain > 1.1, [loses]: ({ gain }) => gain <= 1.5 },
    words: [
      [winning, ({ gain }) => gain > 1.1],
      ...ofSubject(
        subject,
        smallGain(({ gain }) => gain),
      ),
    ],
  };
}

CLAIMS.overlap = comparison(
  'Overlapping',
  (run) => value(run, 'serial') / value(run, 'overlapped'),
  'overlap-wins',
  'little-gain',
  /Overlapping the three stages was clearly faster\./,
);
CLAIMS['staged-copy'] = comparison(
  'Copying in chunks',
  (run) => value(run, 'pipelined') / value(run, 'plain'),
  'pipeline-wins',
  'no-gain',
  /Overlapping the two legs was clearly faster\./,
);
CLAIMS['all-reduce'] = comparison(
  'The ring',
  (run) => value(run, 'ring') / value(run, 'naive'),
  'ring-faster',
  'no-gain',
  /The ring clearly beat gathering at one device\./,
);
CLAIMS['all-reduce'].outcomes['one-algorithm'] = ({ gain }) => Number.isNaN(gain);
CLAIMS['all-reduce'].words.push([/One algorithm ran[^.]*\./, ({ gain }) => Number.isNaN(gain)]);

for (const id of ['webgpu-placement', 'webgpu-reduce']) {
  CLAIMS[id] = comparison(
    'Leaving the data on the GPU',
    (run) => value(run, 'moving') / value(run, 'staying'),
    'staying-wins',
    'close',
    /Leaving the data on the GPU was clearly quicker\./,
  );
  CLAIMS[id].words.push([
    /Leaving the data on the GPU was only (\S+)× as quick as moving it\./,
    ({ gain }, times) => within(gain, 1, 2) && prints(times, gain),
  ]);
}

CLAIMS['webgpu-copy'] = {
  figures: (run) => value(run, 'shader-copy') / value(run, 'upload'),
  outcomes: { 'inside-faster': (gap) => gap > 3, close: (gap) => gap <= 4 },
  words: [
    [/A copy within the GPU was several times as fast as an upload\./, (gap) => gap > 3],
    [/An upload was (\S+)× as fast as a shader[^.]*\./, (gap, times) => gap < 1 && prints(times, 1 / gap)],
    [
      /A shader’s copy within the GPU was only (\S+)× as fast as an upload\./,
      (gap, times) => prints(times, gap),
    ],
  ],
};

CLAIMS['webgpu-transfer'] = {
  figures: (run) => values(run, 'readback').at(-1) / value(run, 'readback'),
  outcomes: { 'size-matters': always },
  words: [
    [/Small transfers were far slower for each byte than large ones\./, (gain) => gain >= 2],
    [/The largest readback had (\S+)× the rate of the smallest\./, (gain, times) => prints(times, gain)],
  ],
};

const returnsEarly = (share) => share < 0.7;
CLAIMS['webgpu-timing'] = {
  figures: (run) => value(run, 'submit-only') / value(run, 'submit-and-wait'),
  outcomes: { 'call-returns-early': returnsEarly, 'call-waits': (share) => share > 0.6 },
  words: [
    [/The call returned long before the shader had finished\./, returnsEarly],
    [/The call took about as long as the shader\./, (share) => share > 0.6],
  ],
};

/** For an experiment whose every outcome has one sentence. */
function plain(figures, claims) {
  return {
    figures,
    outcomes: Object.fromEntries(claims.map(([outcome, , holds]) => [outcome, holds])),
    words: claims.map(([, pattern, holds]) => [pattern, holds]),
  };
}

CLAIMS.timing = plain(
  (run) => ({
    call: value(run, 'launch-only') / value(run, 'gated'),
    whole: value(run, 'launch-and-wait') / value(run, 'gated'),
  }),
  [
    ['call-returns-early', /The launch returned long before[^.]*\./, ({ call }) => call < 0.7],
    ['overhead-dominates', /Launching and waiting took much longer[^.]*\./, ({ whole }) => whole > 1.4],
    [
      'call-waits',
      /The launch took about as long as the kernel[^.]*\./,
      ({ call, whole }) => call > 0.6 && whole <= 1.5,
    ],
  ],
);

const spread = (loads) => Math.max(...loads) / Math.min(...loads);
CLAIMS['host-latency'] = plain(
  (run) => values(run, 'load'),
  [
    ['one-gpu', /One GPU was timed[^.]*\./, (loads) => loads.length === 1],
    ['roads-differ', /Some GPUs took clearly longer[^.]*\./, (loads) => spread(loads) > 1.1],
    [
      'roads-alike',
      /All the GPUs were within 10% of each other\./,
      (loads) => loads.length > 1 && spread(loads) <= 1.1,
    ],
  ],
);

const allRight = ({ measurements }) => measurements.every((row) => row.value !== null);
CLAIMS.health = plain(allRight, [['checked', /All the data arrived[^.]*\./, (right) => right]]);
CLAIMS['eight-tests'] = plain(
  (run) => allRight(run) && run.measurements.length === 8,
  [['checked', /All eight were measured[^.]*\./, (right) => right]],
);
CLAIMS['peer-verify'] = plain(
  (run) => ({ right: allRight(run), direct: rows(run, 'direct').length }),
  [
    ['all-arrive', /Every word arrived on every path[^.]*\./, ({ right, direct }) => right && direct > 0],
    [
      'nothing-claimed',
      /The driver claims no peer access[^.]*\./,
      ({ right, direct }) => right && direct === 0,
    ],
  ],
);

CLAIMS['peer-access'] = plain(
  (run) => {
    const { gpus } = run.params;
    const reaches = (from, to) => Boolean(value(run, 'claim', { from, to }));
    const linked = (a, b) => gpus.some((via) => reaches(a, via) && reaches(via, b));
    const uneven = gpus.some((a) => gpus.some((b) => a !== b && !reaches(a, b) && linked(a, b)));
    return { claims: values(run, 'claim'), uneven };
  },
  [
    ['all-peers', /The driver offers peer access to every pair\./, ({ claims }) => claims.every(Boolean)],
    ['no-peers', /The driver offers peer access to no pair\./, ({ claims }) => !claims.some(Boolean)],
    [
      'islands',
      /The GPUs fall into groups[^.]*\./,
      ({ claims, uneven }) => !uneven && new Set(claims).size === 2,
    ],
    ['uneven', /Some GPUs share a peer and yet[^.]*\./, ({ uneven }) => uneven],
  ],
);

CLAIMS['visible-devices'] = plain(
  (run) =>
    ['FASTEST_FIRST', 'PCI_BUS_ID'].map((order) =>
      values(run, 'gpu', { environment: `CUDA_DEVICE_ORDER=${order}` }).join(),
    ),
  [
    ['one-gpu', /With one GPU[^.]*\./, ([fastest]) => fastest === '0'],
    ['orders-agree', /Fastest first and bus order agree[^.]*\./, ([fastest, bus]) => fastest === bus],
    ['orders-differ', /Fastest first and bus order number[^.]*\./, ([fastest, bus]) => fastest !== bus],
  ],
);

CLAIMS['device-copy'] = {
  figures: (run, machine) => {
    const { gpu, size } = run.params;
    return { size, cache: machine.gpus[gpu].card.cache, time: size / value(run, 'local-copy') / 1000 };
  },
  outcomes: {
    'fits-in-cache': ({ size, cache }) => size <= cache,
    'memory-bound': ({ size, cache }) => !(size <= cache),
  },
  words: [
    [/The copy was small enough for the GPU's cache[^.]*\./, ({ size, cache }) => size <= cache],
    [
      /The copy was too large for the cache, so it measured[^.]*\./,
      ({ size, cache, time }) => size > cache && time >= 10,
    ],
    [/No cache is known[^.]*\./, ({ cache }) => cache === undefined],
    [/The copy took only \S+\s\S+ so its fixed cost[^.]*\./, ({ time }) => time < 10],
  ],
};

const rose = ({ resting, loaded }) => resting < loaded;
CLAIMS['link-state'] = {
  figures: (run, machine) => ({
    resting: value(run, 'lane-rate', { state: 'at rest' }),
    loaded: value(run, 'lane-rate', { state: 'under load' }),
    full: [2.5, 5, 8, 16, 32, 64][machine.gpus[run.params.gpu].link?.generation - 1],
    held: new Topology(machine)
      .hostRoute(run.params.gpu)
      .hops.some(
        ({ link: { pcie } }) => pcie && (pcie.width < pcie.maxWidth || pcie.generation < pcie.maxGeneration),
      ),
  }),
  outcomes: {
    'wakes-up': rose,
    'already-awake': (link) => !rose(link),
    'held-back': ({ held }) => held,
    unreadable: ({ loaded }) => !loaded,
  },
  words: [
    [
      /The link rested at a low speed, and rose to its full[^.]*\./,
      (link) => rose(link) && link.loaded >= link.full,
    ],
    [
      /The link was at its full speed before[^.]*\./,
      ({ resting, loaded, full }) => Math.min(resting, loaded) >= full,
    ],
    [
      /Under load the link ran at (\S+)\sGT\/s, short of its full \S+\sGT\/s\./,
      ({ loaded, full }, speed) => loaded < full && prints(speed, loaded),
    ],
    [/Under load, a link on the route had fewer[^.]*\./, ({ held }) => held],
    [/The driver does not report[^.]*\./, ({ loaded }) => !loaded],
  ],
};

CLAIMS.numa = {
  figures: (run) =>
    ['upload', 'download'].map(
      (name) => (100 * value(run, name, { side: 'far' })) / value(run, name, { side: 'near' }),
    ),
  outcomes: {
    'far-slower': (kept) => Math.min(...kept) < 95,
    'no-difference': (kept) => Math.min(...kept) > 90,
  },
  words: [
    [/Memory on the far node was clearly slower to reach\./, (kept) => Math.max(...kept) < 95],
    [/The two nodes were equally quick[^.]*\./, (kept) => kept.every((share) => within(share, 95, 105))],
    [
      /The far node gave (\S+)% of the near one's rate for uploads, and (\S+)% for downloads\./,
      (kept, up, down) => prints(up, kept[0]) && prints(down, kept[1]),
    ],
  ],
};

const slowed = ({ least }) => least < 90;
CLAIMS['shared-uplink'] = {
  figures: (run, machine) => {
    const { direction, gpus } = run.params;
    const rate = (gpu, company) => value(run, direction, { gpu, company });
    const least = Math.min(...gpus.map((gpu) => (100 * rate(gpu, 'together')) / rate(gpu, 'alone')));
    return { least, shared: new Topology(machine).sharedLinks(gpus).length > 0 };
  },
  outcomes: {
    independent: ({ least }) => least > 80,
    'share-a-link': (run) => slowed(run) && run.shared,
    'share-something-else': slowed,
  },
  words: [
    [/Each copy kept its speed while the others ran\./, ({ least }) => least > 95],
    [
      /Each copy kept most of its speed[^.]*\. The one that lost most kept (\S+)%\./,
      ({ least }, share) => least > 80 && prints(share, least),
    ],
    [
      /At least one copy was slowed by the others, and routes share[^.]*\./,
      (run) => slowed(run) && run.shared,
    ],
    [/At least one copy was slowed by the others, though[^.]*\./, slowed],
  ],
};

CLAIMS.duplex = {
  figures: (run) => {
    const [up, down] = ['upload', 'download'].map((name) => values(run, name));
    return {
      both: (100 * value(run, 'sum')) / (up[0] + down[0]),
      up: (100 * up[1]) / up[0],
      down: (100 * down[1]) / down[0],
    };
  },
  outcomes: {
    'both-at-once': ({ both }) => both > 75,
    'some-loss': ({ both }) => within(both, 55, 85),
    'take-turns': ({ both }) => both < 60,
  },
  words: [
    [/Together the two directions kept most of their speed\./, ({ both }) => both > 75],
    [/The two directions overlapped, and together lost[^.]*\./, ({ both }) => within(both, 55, 85)],
    [
      /The two directions overlapped\. The upload kept (\S+)% of its speed, and the download (\S+)%\./,
      (kept, up, down) => kept.both > 55 && prints(up, kept.up) && prints(down, kept.down),
    ],
    [/Together the two copies were little or no faster[^.]*\./, ({ both }) => both < 60],
  ],
};

const quicker = (gain) => gain > 1.05;
const alike = (gain) => within(gain, 0.9, 1.1);
const slower = (gain) => gain < 0.95;
const VERDICTS = { 'was quicker': quicker, 'made little difference': alike, 'was slower': slower };
CLAIMS['peer-matrix'] = {
  figures: (run) => {
    const { gpus } = run.params;
    const [from, to] = gpus;
    const gain = (name) =>
      value(run, name, { from, to, road: 'direct' }) / value(run, name, { from, to, road: 'staged' });
    const gains = [gain('one-way'), gain('both-ways'), 1 / gain('latency')];
    const direct = run.measurements.filter(
      ({ labels }) => labels.road === 'direct' && labels.from < labels.to,
    );
    const directPairs = new Set(direct.map(({ labels }) => `${labels.from},${labels.to}`)).size;
    return { gains, first: gains.find(Boolean), directPairs, pairs: (gpus.length * (gpus.length - 1)) / 2 };
  },
  outcomes: {
    'direct-faster': ({ first }) => quicker(first),
    'about-equal': ({ first }) => alike(first),
    'staged-faster': ({ first }) => slower(first),
    'staged-only': ({ first }) => !first,
  },
  words: [
    [/For the first pair, peer access clearly beat[^.]*\./, ({ first }) => quicker(first)],
    [/For the first pair, peer access made little difference\./, ({ first }) => alike(first)],
    [/For the first pair, the trip through the host beat[^.]*\./, ({ first }) => slower(first)],
    [/The first pair has no peer access, so its copies[^.]*\./, ({ first }) => !first],
    [/No pair has peer access[^.]*\./, ({ directPairs }) => directPairs === 0],
    [/Both ways at once, peer access ([^.]*)\./, ({ gains }, verdict) => VERDICTS[verdict](gains[1])],
    [/For 16-byte copies, peer access ([^.]*)\./, ({ gains }, verdict) => VERDICTS[verdict](gains[2])],
    [
      /Of the (\d+) pairs, (\d+) copied directly\./,
      (run, pairs, direct) => run.pairs === Number(pairs) && run.directPairs === Number(direct),
    ],
  ],
};

const lastRise = ({ sweep }) =>
  sweep.at(-1).value / sweep.findLast(({ labels }) => 2 * labels.size <= sweep.at(-1).labels.size)?.value;
const lastOfBest = ({ sweep }) => (100 * sweep.at(-1).value) / Math.max(...sweep.map((row) => row.value));
const climbed = ({ sweep }) => sweep.at(-1).value / Math.min(...sweep.map((row) => row.value));
CLAIMS['host-copy'] = {
  figures: (run, _, direction = run.params.directions[0]) => {
    const { size, methods } = run.params;
    const rate = (method) => value(run, direction, { method, size });
    return {
      pinned: rate('pinned') / rate('pageable'),
      staged: rate('staged') / rate('pageable'),
      share: (100 * Math.max(...methods.map(rate))) / rows(run, direction)[0].ceiling,
      sweep: rows(run, direction, { method: methods.includes('pinned') ? 'pinned' : methods[0] }),
    };
  },
  outcomes: {
    'pinned-faster': ({ pinned }) => quicker(pinned),
    'too-close-to-call': ({ pinned }) => alike(pinned),
    'pageable-faster': ({ pinned }) => slower(pinned),
    'staging-faster': ({ staged }) => quicker(staged),
    'staging-no-gain': ({ staged }) => staged <= 1.1,
    'levels-off': (run) => lastRise(run) < 1.3,
    'still-rising': (run) => !(lastRise(run) < 1.2),
    'near-ceiling': ({ share }) => within(share, 70, 100),
    'far-below-ceiling': ({ share }) => share < 70,
    'no-ceiling': ({ share }) => !(share <= 100),
  },
  words: [
    [/Pinned memory was clearly faster[^.]*\./, ({ pinned }) => quicker(pinned)],
    [/Pinned and pageable memory were within 10%[^.]*\./, ({ pinned }) => alike(pinned)],
    [/Pageable memory was faster[^.]*\./, ({ pinned }) => slower(pinned)],
    [/Staging by threads was clearly faster[^.]*\./, ({ staged }) => quicker(staged)],
    ...ofSubject(
      'Staging by threads',
      smallGain(({ staged }) => staged),
    ),
    [/The sweep had too few sizes[^.]*\./, ({ sweep }) => sweep.length < 3],
    [/The rate was still climbing[^.]*\./, (run) => lastRise(run) > 1.2],
    [
      /The rate climbed with the size, then levelled off\./,
      (run) => climbed(run) > 1.2 && lastRise(run) < 1.3 && lastOfBest(run) > 75,
    ],
    [/The rate hardly changed with the size\./, (run) => climbed(run) < 1.3 && lastOfBest(run) > 75],
    [
      /The rate peaked at a size of \S+\s\S+ and fell to (\S+)% of that\./,
      (run, share) => prints(share, lastOfBest(run)),
    ],
    [/The (?:quickest )?copy used most of[^.]*\./, ({ share }) => within(share, 70, 100)],
    [/The (?:quickest )?copy used less than 70%[^.]*\./, ({ share }) => share < 70],
    [
      /The (?:quickest )?copy ran at (\S+)% of[^.]*\./,
      ({ share }, printed) => share > 100 && prints(printed, share),
    ],
    [/The link could not be read, so[^.]*\./, ({ share }) => Number.isNaN(share)],
  ],
};

const quickestJob =
  (place) =>
  ({ jobs }) =>
    jobs.toSorted((a, b) => a.value - b.value)[0].labels.place === place;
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

const quickestCure =
  (cure) =>
  ({ rounds }) =>
    rounds.toSorted((a, b) => a.value - b.value)[0].labels.cure === cure;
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

/** What is left of a summary once its true sentences are taken out. */
function withoutTrueSentences(summary, words, figures) {
  let left = summary;
  for (const [pattern, holds] of words) {
    const [sentence, ...printed] = pattern.exec(left) ?? [];
    if (sentence && holds(figures, ...printed)) left = left.replace(sentence, '');
  }
  return left.trim();
}

/** The outcome if it is false, and every sentence that is false or that no claim here covers. */
export function untruthsOf(result, machine) {
  const { figures, outcomes, words } = CLAIMS[result.experiment];
  const { outcome, summary, params } = result;
  // A summary that names no direction speaks for all of them.
  const [, upload = summary, download = summary] = /^Upload: (.*) Download: (.*)$/.exec(summary) ?? [];
  const sentences = (params.directions ?? [undefined]).map((direction) =>
    withoutTrueSentences(
      direction === 'download' ? download : upload,
      words,
      figures(result, machine, direction),
    ),
  );
  return [outcomes[outcome](figures(result, machine)) ? '' : outcome, ...sentences].filter(Boolean);
}
