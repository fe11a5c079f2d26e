// A PCIe link that has fewer lanes or a lower speed than its device, under load or only at rest.
import { formatRate } from '../../basics/units';
import { allGpus } from '../../machine/abilities';
import { isNarrowerThanDevice, isSlowerThanDevice } from '../../machine/link-limits';
import { linkCeiling, pcieName } from '../../machine/pcie';
import type { PcieLink } from '../../machine/schema';
import type { Link, Topology } from '../../machine/topology';
import type { Severity } from '../../result/result';
import { gpuOf } from '../definition/evidence';
import { defineFinding, type FindingOf } from '../definition/finding';
import { observationsOf } from '../definition/observations';
import { CAUSES, gpuList } from '../definition/phrases';

type LinkFinding = FindingOf<'narrow-link' | 'slow-link' | 'idle-link'>;

/** A link at its slot's limit was built that way. One below both ends' limits has failed to train. */
function compareWithSlot(
  running: number,
  slotLimit: number | undefined,
  hint: string,
): { severity: Severity; cause: string } {
  if (slotLimit === undefined) return { severity: 'warning', cause: `Check what the slot offers. ${hint}` };
  if (running >= slotLimit) return { severity: 'info', cause: 'That is all that its slot offers.' };
  return { severity: 'fault', cause: `Its slot offers more too. ${hint}` };
}

/** `subjectAndVerb` opens each message, as in "The GPU at 0000:03:00.0 can run". */
function narrowOrSlow(subjectAndVerb: string, link: PcieLink): LinkFinding[] {
  const state = `${subjectAndVerb} at PCIe ${pcieName(link)} (${formatRate(linkCeiling(link))})`;
  const findings: LinkFinding[] = [];
  if (isNarrowerThanDevice(link)) {
    const hint = 'A loose card or a bad riser loses lanes.';
    const { severity, cause } = compareWithSlot(link.width, link.slotWidth, hint);
    const message = `${state}, and the device has ${link.maxWidth} lanes. ${cause}`;
    findings.push({ code: 'narrow-link', severity, message });
  }
  if (isSlowerThanDevice(link)) {
    const hint = 'A riser or a firmware setting can hold a link back.';
    const { severity, cause } = compareWithSlot(link.generation, link.slotGeneration, hint);
    const message = `${state}, and the device can do generation ${link.maxGeneration}. ${cause}`;
    findings.push({ code: 'slow-link', severity, message });
  }
  return findings;
}

function judgeLoadedLink(topology: Topology, link: Link): LinkFinding[] {
  if (!link.pcie) return [];
  const findings = narrowOrSlow(`${topology.linkName(link)} runs under load`, link.pcie);
  return findings.map((finding) => ({ ...finding, parts: [link.id] }));
}

function judgePastedLink(device: string, link: PcieLink): LinkFinding[] {
  const findings = narrowOrSlow(`${device} can run`, link);
  // Some GPUs shed lanes at rest too, so a reading that may be of a resting link proves no fault.
  for (const finding of findings) {
    if (finding.severity === 'fault') finding.severity = 'warning';
  }
  if (link.idleGeneration) {
    const atRest = pcieName({ generation: link.idleGeneration, width: link.width });
    const message = `${device} was read at PCIe ${atRest}, and can do generation ${link.generation}. That is normal at rest.`;
    findings.push({ code: 'idle-link', severity: 'info', message });
  }
  return findings;
}

export default defineFinding({
  advice: {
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
  },

  inFinishedRun(run) {
    if (run.experiment !== 'link-state') return [];
    const { topology, facts } = run;
    const gpu = gpuOf(run);
    const findings = topology.hostRoute(gpu).hops.flatMap(({ link }) => judgeLoadedLink(topology, link));

    const { restingSpeed, loadedSpeed } = facts;
    if (restingSpeed && loadedSpeed && restingSpeed.value < loadedSpeed.value) {
      const message = `GPU ${gpu}'s link slows down at rest to save power. That is no fault.`;
      findings.push({ code: 'idle-link', severity: 'info', message });
    }
    return findings;
  },

  inMachine(topology) {
    const { machine } = topology;
    const findings = topology.links.flatMap((link) => judgeLoadedLink(topology, link));

    const restingGpus = allGpus(machine).filter((gpu) => machine.gpus[gpu]?.link?.idleGeneration);
    if (restingGpus.length > 0) {
      const message = `${gpuList(restingGpus)}: the link slows down at rest, and rose again under load.`;
      findings.push({ code: 'idle-link', severity: 'info', message });
    }
    return findings;
  },

  inPaste(paste) {
    return observationsOf(paste, 'link').flatMap(({ gpuAddress, link }) => {
      const device = gpuAddress ? `The GPU at ${gpuAddress}` : 'A device that the text does not name';
      return judgePastedLink(device, link);
    });
  },
});
