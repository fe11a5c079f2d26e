// What to tell someone about each kind of finding. The rules may put the causes in another order.
import type { Finding } from '../result/result';

export interface Advice {
  title: string;
  /** The likeliest first. */
  causes: string[];
  next: string;
  remedy: string;
  cost: string;
  lesson: string;
}

/** A finding's `message` is its evidence. */
export type Diagnosis = Finding & Advice;

export const CAUSES = {
  iommu: 'An IOMMU is translating addresses, which PCIe peer traffic does not survive on bare-metal Linux.',
  acs: 'ACS on a switch port is sending peer traffic up to the CPU, which mishandles it.',
  firmware: 'The firmware has set a switch up wrongly.',
  driver: 'The driver claims peer access that these cards or this platform cannot deliver.',
  contact: 'A loose card, a bad riser or a dirty slot.',
  memory: 'Overclocked or failing memory, on the GPU or the host.',
};

const PEER_TROUBLE = [CAUSES.iommu, CAUSES.acs, CAUSES.driver, CAUSES.firmware];
const CHECK_PEERS =
  'Run "sudo lspci -vv" and look for "ACSCtl: … ReqRedir+", and "cat /sys/kernel/iommu_groups/*/type" for DMA. Then move one card, and see whether the fault stays with the slot.';
const AVOID_PEERS =
  'Update the firmware and the driver, and turn off ACS, and the IOMMU if it translates. Until then stage through the host, as with NCCL_P2P_DISABLE=1.';
const ISOLATION =
  'Without the IOMMU and ACS, devices are less isolated, and cannot be passed to virtual machines. Staging is slower, and right.';

export const ADVICE = {
  'narrow-link': {
    title: 'A link has fewer lanes than its device',
    causes: [
      'The slot is wired for fewer lanes, or shares them with another slot or an SSD.',
      CAUSES.contact,
    ],
    next: "Look the slot up in the motherboard's manual. If it should have more lanes, reseat the card and read the link again under load.",
    remedy: 'Move the card to a wider slot, or replace the riser.',
    cost: 'A power-off. It gains nothing for a job that seldom uses the link.',
    lesson: 'lanes',
  },
  'slow-link': {
    title: 'A link runs at an older generation than its device',
    causes: [
      'The slot or the CPU is of an older generation.',
      'A riser or a firmware setting limits the speed.',
    ],
    next: "Compare the slot's LnkCap with the card's in \"sudo lspci -vv\", and look for a link speed in the firmware's settings.",
    remedy: 'Set the slot to its highest generation, or use a riser that is rated for it.',
    cost: 'A restart. A marginal riser may be unstable at the higher speed.',
    lesson: 'lanes',
  },
  'idle-link': {
    title: 'A link was slow while nothing was using it',
    causes: ['The GPU slows its link at rest, to save power.'],
    next: 'Read it again while copies run. "lanelab run link-state" does that.',
    remedy: 'None, if it rises under load.',
    cost: 'None.',
    lesson: 'lanes',
  },
  'shared-uplink': {
    title: 'Several GPUs share one link to the CPU',
    causes: ['They are under one switch or chipset, as the board was designed.'],
    next: 'Run "lanelab run shared-uplink" on those GPUs, to see what each keeps.',
    remedy: 'For jobs that stream from the host, choose GPUs under different switches.',
    cost: 'Those GPUs are then further from each other.',
    lesson: 'sharing-links',
  },
  'remote-numa': {
    title: 'It matters which socket a program runs on',
    causes: ['Memory on the other socket is reached over the link between the sockets.'],
    next: 'Run "lanelab run numa" to see what that costs here.',
    remedy: "Bind each process to its GPU's node before it allocates, with numactl.",
    cost: "The process is confined to that node's cores and memory.",
    lesson: 'sharing-links',
  },
  'no-peer-access': {
    title: 'The GPUs cannot be peers',
    causes: [
      'These cards are sold without it, as recent GeForce cards are.',
      'The driver does not trust this platform, or a virtual machine hides it.',
    ],
    next: 'Run "nvidia-smi topo -p2p r" for the reason.',
    remedy:
      'None is needed for correctness. Send fewer, larger messages, or use cards and a platform that support it.',
    cost: 'Small messages take about ten times as long through the host.',
    lesson: 'who-can-peer',
  },
  'uneven-peer-access': {
    title: 'Only some pairs can be peers',
    causes: [
      'The driver allows it only over NVLink, or under one switch or host bridge.',
      "The driver's list of trusted platforms has changed, or the firmware describes the board wrongly.",
    ],
    next: 'Compare "nvidia-smi topo -p2p r" with "nvidia-smi topo -m". Equal routes with different answers point to the driver.',
    remedy:
      'Give each job GPUs that are all peers. If an update took pairs away, report it, or go back to the earlier driver.',
    cost: 'An older driver lacks later fixes, and may have been wrong to allow it: verify the data.',
    lesson: 'who-can-peer',
  },
  'corrupt-transfer': {
    title: 'Data arrives wrong',
    causes: PEER_TROUBLE,
    next: CHECK_PEERS,
    remedy: AVOID_PEERS,
    cost: ISOLATION,
    lesson: 'trust-but-verify',
  },
  hang: {
    title: 'Some work never finishes',
    causes: PEER_TROUBLE,
    next: CHECK_PEERS,
    remedy: AVOID_PEERS,
    cost: ISOLATION,
    lesson: 'real-workloads',
  },
  'peer-slower-than-staged': {
    title: 'A direct copy is slower than one through the host',
    causes: [
      'The route goes through the CPU, or between sockets, which forward peer traffic poorly.',
      CAUSES.acs,
    ],
    next: 'See whether the slow pairs are PHB, NODE or SYS in "nvidia-smi topo -m".',
    remedy:
      'Keep GPUs that talk a lot under one switch, or leave peer access off for large copies on these routes.',
    cost: 'Small messages are slower through the host.',
    lesson: 'direct-or-staged',
  },
  'above-ceiling': {
    title: 'A rate is above what its link can carry',
    causes: [
      'The link is not what the system reports, as in some virtual machines.',
      'The bytes took another way, or never crossed.',
    ],
    next: 'Read the link again under load, and check that the data arrived.',
    remedy: 'Trust a verified measurement over the reported link.',
    cost: 'None.',
    lesson: 'lanes',
  },
  'below-expected': {
    title: 'A rate is far below what the hardware should give',
    causes: [
      'A link on the route is narrower or older than it seems, or keeps resending packets.',
      'Another program is using the link or the memory.',
      'The host memory is on the far socket, or a virtual machine is in the way.',
    ],
    next: 'Read every link on the route under load, and watch the replay count in "nvidia-smi -q".',
    remedy: 'Reseat the card or replace the riser, stop the other program, or bind to the near socket.',
    cost: 'A power-off, for the first.',
    lesson: 'lanes',
  },
  'unverified-speed': {
    title: 'Nothing checked that these fast copies arrived',
    causes: ['p2pBandwidthLatencyTest times its copies and never looks at the data.'],
    next: 'Run "lanelab run peer-verify" on that machine, or simpleP2P.',
    remedy: 'Rely on these rates only once a check has passed.',
    cost: 'A few seconds.',
    lesson: 'trust-but-verify',
  },
  'acs-redirect': {
    title: 'ACS sends peer traffic by way of the CPU',
    causes: ['The firmware or the kernel turned it on, as they do along with the IOMMU.'],
    next: 'Run "lanelab run peer-verify" and "peer-matrix" on GPUs under that switch.',
    remedy: 'On bare metal, turn ACS off in the firmware or with setpci.',
    cost: 'Devices are less isolated, and virtual machines need it.',
    lesson: 'trust-but-verify',
  },
  'iommu-translating': {
    title: 'The IOMMU is translating, and these GPUs claim peer access over PCIe',
    causes: ['It is on by default in many kernels and firmwares.'],
    next: 'When a hung GPU would do no harm, run "lanelab run peer-verify --allow-iommu-p2p".',
    remedy: 'Turn it off in the firmware. Booting with iommu=pt often serves too.',
    cost: 'Less protection from faulty or hostile devices.',
    lesson: 'trust-but-verify',
  },
  'clock-throttled': {
    title: 'A GPU works far below its rated clock',
    causes: [
      'The power supply, a cable or the motherboard is holding it back.',
      'It is too hot.',
      'A power limit or a clock has been set low.',
    ],
    next: 'Run "nvidia-smi -q -d PERFORMANCE,POWER,TEMPERATURE" during a long job.',
    remedy: 'Check the power cables and the cooling, and try the card in another machine.',
    cost: 'Downtime, and perhaps a new board or power supply.',
    lesson: 'real-workloads',
  },
  'managed-in-host-memory': {
    title: 'Managed memory will live on the host',
    causes: ['GPUs that can neither take page faults nor be peers can share only host memory.'],
    next: 'Run "lanelab run frame-loop", which compares the others visible and hidden.',
    remedy: 'Set CUDA_VISIBLE_DEVICES to the GPU that the program uses, or allocate with cudaMalloc.',
    cost: 'The program cannot use the hidden GPUs.',
    lesson: 'hidden-gpus',
  },
  'bus-bound': {
    title: 'The bus limits how this job scales',
    causes: ['It moves too many bytes for the work that it does, over links that the devices share.'],
    next: 'Look at the share of time in transfers as devices are added.',
    remedy: 'Reduce on the GPU before reading back, and overlap copies with kernels.',
    cost: 'A change to the program.',
    lesson: 'bus-bound',
  },
  'gpu-busy': {
    title: 'Another program is using a GPU',
    causes: ['A job, a notebook or a desktop application has a context on it.'],
    next: 'Run "nvidia-smi" to see which.',
    remedy: 'Measure again when it has finished. Until then, rates from this GPU may be low.',
    cost: 'None.',
    lesson: 'honest-timing',
  },
} satisfies Record<string, Advice>;

export type Code = keyof typeof ADVICE;

const SEVERITIES = ['fault', 'warning', 'info'];

/** Adds the advice to each finding, drops repeats, and puts the worst first. */
export function explained(findings: (Finding & Partial<Advice>)[]): Diagnosis[] {
  const distinct = new Map(findings.map((finding) => [finding.message, finding]));
  return [...distinct.values()]
    .map((finding) => ({ ...ADVICE[finding.code as Code], ...finding }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
