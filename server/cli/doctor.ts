import { at } from '../../labs/basics/lists';
import { checkUp, figuresOf, verdictOf } from '../../labs/diagnosis/checkup';
import { asHtml, asMarkdown } from '../../labs/diagnosis/formats';
import { reportSections } from '../../labs/diagnosis/report';
import { describeGpus } from '../../labs/machine/describe';
import { describeSource, valueText } from '../../labs/result/describe';
import { DEFAULT_MACHINE, LOCAL } from '../../labs/run/target';
import type { Hardware } from '../executors/choose-hardware';
import { consenter } from './consent';
import { machineFor } from './machine-option';
import { print, printJson, printTable } from './output';
import { printFindings } from './print-findings';
import { runWithProgress, withRunner } from './with-runner';

export interface DoctorOptions {
  machine: string;
  content?: string;
  change?: string[];
  full?: boolean;
  format?: 'markdown' | 'html';
  allowIommuP2p?: boolean;
}

export async function doctor(options: DoctorOptions, hardware: Hardware, json: boolean): Promise<void> {
  const target = machineFor(options);
  const consent = consenter(options.allowIommuP2p);
  const titles: string[] = [];
  const { machine, checkup } = await withRunner(hardware, async (runner) => {
    const plan = (experiment: string, params = {}) =>
      runner.plan({ experiment, params, changes: options.change }, target);
    const first = await plan('health');
    if (!first.machine)
      return { checkup: { findings: [], results: [await runner.run(first)], jobs: undefined } };
    const checkup = await checkUp(
      first.machine,
      Boolean(options.full),
      async ({ title, experiment, params }) => {
        titles.push(title);
        return runWithProgress(runner, await consent(await plan(experiment, params)), json);
      },
    );
    return { machine: first.machine, checkup };
  });

  const { findings, results, jobs } = checkup;
  const first = at(results, 0);
  if (results.some(({ status }) => status === 'cancelled')) process.exitCode = 1;
  if (json) return printJson(checkup);
  if (!machine)
    return print(
      `${first.reason}${target === LOCAL ? `\nTo see a checkup all the same, add --machine ${DEFAULT_MACHINE}.` : ''}`,
    );
  if (options.format) {
    const write = { markdown: asMarkdown, html: asHtml }[options.format];
    return print(write(reportSections(machine, first.source, checkup)).trimEnd());
  }

  print(`${describeGpus(machine)}: ${describeSource(first)}`);
  const rows = results.map((result, index) => {
    const figures = figuresOf([result]).map((row) => `${row.name} ${valueText(row)}`);
    return [at(titles, index), verdictOf(result), figures.join(', ')];
  });
  printTable(['Test', 'Verdict', 'Figures'], rows);
  if (jobs)
    printTable(
      ['In the manner of', 'Experiment', 'Verdict', 'Figure'],
      jobs.map((job) => [job.like, job.experiment, job.verdict, job.verdict === 'pass' ? job.detail : '']),
    );
  results.forEach(
    ({ status, reason }, index) =>
      ['unsupported', 'failed'].includes(status) && print(`${titles[index]}: ${reason}`),
  );
  if (jobs && machine.gpus.length < 2)
    print('The first two jobs need two GPUs. The rest ran on two slices of this one.');
  printFindings(findings);
}
