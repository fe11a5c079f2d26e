import { connection } from './connection';

const loads = new Map<string, Promise<unknown>>();

async function loadOnceUp<Code>(load: () => Promise<Code>): Promise<Code> {
  // A browser may remember a failed import until it reloads, which would cost the learner what they have typed.
  await connection.untilUp();
  try {
    return await load();
  } catch {
    await connection.beforeRetry();
    return load();
  }
}

/** Imports the code of one part of a page, waiting for the server if it is down. `name` tells the parts apart. */
export function loadCode<Code>(name: string, load: () => Promise<Code>): Promise<Code> {
  const code =
    loads.get(name) ??
    loadOnceUp(load).catch((cause: unknown) => {
      throw new Error('This part of the page could not be loaded. Reload the page to get it.', { cause });
    });
  loads.set(name, code);
  return code as Promise<Code>;
}
