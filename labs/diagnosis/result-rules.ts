// Rules over what the checkup's runs found.
import { at, unique } from '../basics/lists';
import { formatQuantity, formatRate } from '../basics/units';
import { gpuId, type Topology } from '../machine/topology';
import type { Measurement, Result } from '../result/result';
import { describeWrongData } from '../result/wrong-data';
import { ADVICE, CAUSES, type Advice } from './advice';
import { resultsOf, type Evidence, type Rule } from './evidence';

/** Healthy links reach 75 to 90% of their ceiling, and less in a virtual machine. */
const LEAST_SHARE = { bare: 50, virtual: 35 };
/** A healthy copy within a GPU moves well over a third of its memory's rating, since it reads and writes. */
const LEAST_OF_RATING = 0.2;

type Pair = [number, number];

const gpuOf = ({ params }: Result) => Number(params.gpu);
const isBroken = ({ status }: Result) => status === 'corrupt' || status === 'hung';
const pairOf = ({ labels }: Measurement) =>
  [Number(labels.from), Number(labels.to)].sort((a, b) => a - b) as Pair;
const distinct = (pairs: Pair[]) => [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
const pairList = (pairs: Pair[]) =>
  pairs
    .slice(0, 6)
    .map((pair) => pair.join('–'))
    .join(', ') + (pairs.length > 6 ? ' and more' : '');

const ALONE: Partial<Advice> = {
  causes: [CAUSES.contact, CAUSES.memory, 'The GPU itself is failing.'],
  next: 'Look for Xid errors in "dmesg". Then try the card in another slot, and see whether the fault goes with it.',
  remedy:
    'Reseat the card, replace any riser, and undo any overclocking. If the fault follows the card, replace that.',
  cost: 'A power-off. Do not trust results from this GPU until it passes.',
};

/** A GPU that fails by itself, with no peer involved. */
const brokenGpus: Rule = (evidence) =>
  resultsOf(evidence, 'health')
    .filter(isBroken)
    .map((result) => ({
      ...ALONE,
      code: result.status === 'hung' ? 'hang' : 'corrupt-transfer',
      severity: 'fault',
      message: `${result.reason} No other GPU was involved.`,
      parts: [gpuId(gpuOf(result))],
    }));

/** The switch in which all of these pairs' traffic turns round, if there is one. */
function commonSwitch(topology: Topology, pairs: Pair[]): string | undefined {
  const turns = pairs.map(([a, b]) =>
    topology.overNvlink(a, b) ? undefined : topology.commonAncestor(gpuId(a), gpuId(b)),
  );
  const [turn] = turns;
  return turn && unique(turns).length === 1 && topology.part(turn).kind === 'switch' ? turn : undefined;
}

/** Puts first what the evidence points to, and leaves out what it excludes. */
function blame({ topology }: Evidence, pairs: Pair[]) {
  const { iommu } = topology.machine.system;
  const turn = commonSwitch(topology, pairs);
  const onRoute = pairs.some(([a, b]) =>
    topology.route(gpuId(a), gpuId(b)).hops.some(({ to }) => topology.part(to).kind === 'switch'),
  );
  const ofSwitch = onRoute ? [CAUSES.firmware, CAUSES.acs] : [];
  const others = turn ? [...ofSwitch, CAUSES.driver] : [CAUSES.driver, ...ofSwitch];
  return {
    causes:
      iommu === 'translating'
        ? [CAUSES.iommu, ...others]
        : iommu
          ? others
          : others.toSpliced(1, 0, CAUSES.iommu),
    parts: turn ? [turn] : unique(pairs.flat()).map(gpuId),
    where: turn ? ` All of that traffic turns round in ${topology.part(turn).name}.` : '',
  };
}

/** Failures between GPUs that each work by themselves. */
const brokenPairs: Rule = (evidence) => {
  const sick = resultsOf(evidence, 'health').filter(isBroken).map(gpuOf);
  const sound = (pair: Pair) => !pair.some((gpu) => sick.includes(gpu));
  const runs = resultsOf(evidence, 'peer-verify');
  const wrong = runs
    .flatMap(({ measurements }) => measurements)
    .filter((row) => row.mismatch && sound(pairOf(row)));
  const stuck = runs
    .flatMap(({ status, params }) =>
      status === 'hung' && (params.gpus as number[]).length === 2 ? [params.gpus as Pair] : [],
    )
    .filter(sound);

  const findings: ReturnType<Rule> = [];
  const [first] = wrong;
  if (first?.mismatch) {
    const pairs = distinct(wrong.map(pairOf));
    const { where, ...advice } = blame(evidence, pairs);
    const staged = wrong.some(({ name }) => name === 'staged');
    const control = staged ? 'Copies through the host fail too.' : 'Copies through the host are right.';
    const message = `Transfers between GPUs ${pairList(pairs)} deliver wrong data. ${first.title}: ${describeWrongData(first.mismatch)} ${control}${where}`;
    findings.push({ code: 'corrupt-transfer', severity: 'fault', message, ...advice, ...(staged && ALONE) });
  }
  if (stuck.length > 0) {
    const { where, ...advice } = blame(evidence, stuck);
    findings.push({
      code: 'hang',
      severity: 'fault',
      message: `Transfers between GPUs ${pairList(stuck)} never finish.${where}`,
      ...advice,
    });
  }
  return findings;
};

const busyOrSlow: Rule = (evidence) =>
  resultsOf(evidence, 'health').flatMap((result): ReturnType<Rule> => {
    const { machine } = evidence.topology;
    const { otherProcesses, shareOfCeiling, localCopy } = result.facts;
    const gpu = gpuOf(result);
    const common = { severity: 'warning' as const, parts: [gpuId(gpu)] };
    // A busy GPU is slow for that reason, so nothing more can be said of its rates.
    if (otherProcesses?.value) {
      return [
        {
          ...common,
          code: 'gpu-busy',
          message: `${otherProcesses.value} other process${otherProcesses.value > 1 ? 'es have' : ' has'} a context on GPU ${gpu}.`,
        },
      ];
    }
    const rating = at(machine.gpus, gpu).card.memoryBandwidth;
    const findings: ReturnType<Rule> = [];
    if (shareOfCeiling && shareOfCeiling.value < LEAST_SHARE[machine.system.virtual ? 'virtual' : 'bare']) {
      const message = `Pinned copies for GPU ${gpu} reach ${formatQuantity(shareOfCeiling)} of its route's ceiling, where 75 to 90% is usual.`;
      findings.push({ ...common, code: 'below-expected', message });
    }
    if (localCopy && rating && localCopy.value < LEAST_OF_RATING * rating) {
      const message = `GPU ${gpu} copies within its own memory at ${formatRate(localCopy.value)}, and that memory is rated at ${formatRate(rating)}.`;
      const causes = [
        'The GPU is shared, or is one instance of a larger one.',
        'Its memory clock is being held down.',
      ];
      findings.push({
        ...common,
        ...ADVICE['clock-throttled'],
        title: ADVICE['below-expected'].title,
        code: 'below-expected',
        message,
        causes,
      });
    }
    return findings;
  });

/** What the experiments found by themselves. Their failures are left out where a rule above has placed the fault. */
const ownFindings: Rule = (evidence) => {
  const placed = [...brokenGpus(evidence), ...brokenPairs(evidence)].length > 0;
  const all = evidence.results
    .flatMap(({ findings }) => findings)
    .filter(({ code }) => !placed || !['hang', 'corrupt-transfer'].includes(code));
  const key = ({ code, parts }: (typeof all)[number]) => `${code} ${parts?.join()}`;
  // Slices always share one link, and jobs this small say nothing of a real one.
  return all.filter(
    (finding) => finding.code !== 'bus-bound' && all.find((other) => key(other) === key(finding)) === finding,
  );
};

export const RESULT_RULES = [brokenGpus, brokenPairs, busyOrSlow, ownFindings];
