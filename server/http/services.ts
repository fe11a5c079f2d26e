import { join } from 'node:path';
import { messageOf } from '../../labs/basics/errors';
import { REHEARSAL_FILE } from '../basics/paths';
import { Classroom } from '../class/classroom';
import { INSTRUCTOR } from '../class/roster';
import { Library } from '../content/library';
import { watchContent } from '../content/watch';
import { hardwareFor, type HardwareOptions } from '../executors/choose-hardware';
import { Runner } from '../executors/runner';
import { Machines } from '../learning/machines';
import { OpenPages } from '../learning/news';
import { Tutor } from '../learning/tutor';
import { Runs } from '../runs/runs';
import { ClassStore } from '../store/class-store';
import { Database } from '../store/database';
import { MachineStore } from '../store/machine-store';
import { RunStore } from '../store/run-store';
import { WorkStore } from '../store/work-store';

export const SOLO = 'solo';

export interface ServiceOptions extends HardwareOptions {
  data: string;
  content?: string;
  class?: boolean;
  allowIommuP2p?: boolean;
}

async function createWorkings(options: ServiceOptions) {
  const library = new Library(options.content);
  const news = new OpenPages();
  const runner = new Runner(
    await hardwareFor({ ...options, onLateSurvey: () => news.tell({ type: 'machines' }) }),
  );
  const database = Database.open(options.data);
  const stores = { work: new WorkStore(database), runs: new RunStore(database) };
  const runs = new Runs(runner, stores.runs, options.class);
  const machines = new Machines(library, runner.hardware, new MachineStore(database));
  const tutor = new Tutor(library, machines, runs, runner, stores);
  return {
    library,
    news,
    runner,
    database,
    stores,
    runs,
    machines,
    tutor,
    allowIommuPeers: options.allowIommuP2p,
  };
}

export type Workings = Awaited<ReturnType<typeof createWorkings>>;

function reload({ library, news }: Workings): void {
  try {
    library.reload();
    console.error('The content was reloaded.');
    news.tell({ type: 'course' });
  } catch (error) {
    console.error(`${messageOf(error)}\nThe lab keeps the content as it was.`);
    news.tell({ type: 'content-problems', problems: messageOf(error).split('\n') }, [SOLO, INSTRUCTOR]);
  }
}

export async function createServices(options: ServiceOptions) {
  const workings = await createWorkings(options);
  const { database, runs, runner } = workings;
  const classroom = options.class
    ? new Classroom(workings, new ClassStore(database), join(options.data, REHEARSAL_FILE))
    : undefined;
  const stopWatching = options.content ? watchContent(options.content, () => reload(workings)) : undefined;

  async function close(): Promise<void> {
    stopWatching?.();
    await runs.close();
    await runner.close();
    database.close();
  }
  return { ...workings, classroom, close };
}

export type Services = Awaited<ReturnType<typeof createServices>>;
