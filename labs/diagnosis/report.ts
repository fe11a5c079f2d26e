// A checkup as a forum post or a page to send. It names hardware, and no host, user, path, serial number or UUID.
import { allGpus } from '../machine/abilities';
import { describeGpus } from '../machine/describe';
import { linkName } from '../machine/pcie';
import type { Machine } from '../machine/schema';
import { Topology } from '../machine/topology';
import { valueText } from '../result/describe';
import type { Source } from '../result/result';
import type { Diagnosis } from './advice';
import { figuresOf, shareableReason, type Checkup } from './checkup';

export type Section =
  | { heading: string; level: 1 | 2 | 3 }
  | { text: string; lead?: string }
  | { list: string[] }
  | { table: string[][] }
  | { svg: string };

export const SEVERITY_NAMES = { fault: 'Fault', warning: 'Warning', info: 'Note' };

export function headline(findings: Diagnosis[]): string {
  const counts = (['fault', 'warning'] as const).flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? `${length} ${severity}${length > 1 ? 's' : ''}` : [];
  });
  return counts.length > 0 ? `${counts.join(' and ')} found.` : 'No fault found.';
}

function machineSections(machine: Machine): Section[] {
  const { cpu, os, driver, iommu, virtual } = machine.system;
  const topology = new Topology(machine);
  const gpus = allGpus(machine);
  const system = {
    CPU: cpu,
    System: os && `${os}${virtual ? ', virtual' : ''}`,
    Driver: driver,
    IOMMU: iommu,
  };
  const rows = machine.gpus.map(({ card, link }, gpu) => [
    `GPU ${gpu}`,
    card.name,
    link ? linkName(link) : 'unknown',
    ...gpus.map((other) => topology.pathClass(gpu, other) ?? '?'),
  ]);
  return [
    { heading: 'The machine', level: 2 },
    { list: Object.entries(system).map(([name, value]) => `${name}: ${value ?? 'unknown'}`) },
    { table: [['GPU', 'Card', 'PCIe', ...gpus.map(String)], ...rows] },
    ...(machine.assumed ? [{ lead: 'Assumed:', text: machine.assumed.join(' ') }] : []),
  ];
}

function findingSections({
  severity,
  title,
  code,
  message,
  causes,
  next,
  remedy,
  cost,
}: Diagnosis): Section[] {
  if (severity === 'info') return [{ lead: `Note (${code}):`, text: message }];
  return [
    { heading: `${SEVERITY_NAMES[severity]}: ${title} (${code})`, level: 3 },
    { text: message },
    { lead: 'Likely causes:', text: '' },
    { list: causes },
    { lead: 'Check next:', text: next },
    { lead: 'Remedy:', text: remedy },
    { lead: 'Its cost:', text: cost },
  ];
}

export function reportSections(
  machine: Machine,
  source: Source,
  { findings, results, jobs }: Checkup,
  svg?: string,
): Section[] {
  const measured = figuresOf(results);
  const unfinished = results.filter(
    ({ status }) => status !== 'ok' && status !== 'corrupt' && status !== 'hung',
  );
  const sections: (Section | undefined)[] = [
    { heading: `Lane Lab checkup: ${describeGpus(machine)}`, level: 1 },
    {
      text: `${headline(findings)} The figures are ${source === 'measured' ? 'measured' : `${source}, and were not measured just now`}.`,
    },
    ...machineSections(machine),
    svg ? { svg } : undefined,
    findings.length > 0 ? { heading: 'Findings', level: 2 } : undefined,
    ...findings.flatMap(findingSections),
    measured.length > 0 ? { heading: 'Figures', level: 2 } : undefined,
    measured.length > 0
      ? { table: [['Measurement', 'Median'], ...measured.map((row) => [row.title, valueText(row)])] }
      : undefined,
    jobs && {
      table: [
        ['In the manner of', 'Experiment', 'Verdict', 'Figure'],
        ...jobs.map((job) => [job.like, job.experiment, job.verdict, job.detail]),
      ],
    },
    ...unfinished.map((result) => ({
      lead: `Not run, ${result.experiment}:`,
      text: shareableReason(result),
    })),
  ];
  return sections.filter((section) => section !== undefined);
}
