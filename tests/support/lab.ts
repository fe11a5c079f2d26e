// The built command line and server, driven from outside as a user would.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../server/basics/paths';

const cli = join(root, 'dist/server/cli.js');

const folders = [];
process.once('exit', removeScratchFolders);

export function removeScratchFolders() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'lanelab-')));
  return folders.at(-1);
}

export function lanelab(args, env = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
    execFile(process.execPath, [cli, ...args], options, (error, stdout, stderr) => {
      resolve({
        code: error?.code ?? 0,
        stdout,
        stderr,
        json: args.includes('--json') && JSON.parse(stdout),
      });
    });
  });
}

/** It keeps its cookie, as a browser does. */
export function client(url, cookie = '') {
  async function send(method, path, body) {
    const headers = { cookie, ...(body !== undefined && { 'Content-Type': 'application/json' }) };
    const response = await fetch(`${url}/api${path}`, { method, headers, body: JSON.stringify(body) });
    cookie = response.headers.get('Set-Cookie')?.split(';')[0] ?? cookie;
    const json = response.headers.get('Content-Type')?.includes('json');
    return { status: response.status, body: await (json ? response.json() : response.text()) };
  }

  const events = (id) => stream(`/runs/${id}/events`);

  async function* stream(path, signal) {
    const response = await fetch(`${url}/api${path}`, { headers: { cookie }, signal });
    let text = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const parts = (text + chunk).split('\n\n');
      text = parts.pop();
      for (const part of parts.filter((text) => text !== ':')) yield JSON.parse(part.slice('data: '.length));
    }
  }

  async function start(request) {
    const { status, body } = await send('POST', '/runs', request);
    if (status !== 202) throw new Error(`${status}: ${body.error.message}`);
    return body.id;
  }

  async function until(id, type) {
    for await (const event of events(id)) if (event.type === type) return event;
    throw new Error(`The run ended without a "${type}" event.`);
  }

  return {
    url,
    cookie: () => cookie,
    send,
    stream,
    events,
    start,
    until,
    run: async (request) => (await until(await start(request), 'done')).result,
  };
}

export async function serve({
  data = scratchFolder(),
  port = 0,
  args = [],
  env = {},
  program = cli,
  stderr = 'ignore',
} = {}) {
  const command = [program, 'serve', '--no-open', '--json', '--port', `${port}`, '--data', data, ...args];
  const server = spawn(process.execPath, command, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', stderr],
  });
  const exited = once(server, 'exit');
  let printed = '';
  for await (const line of createInterface({ input: server.stdout })) {
    printed += line;
    if (line !== '}') continue;
    const links = JSON.parse(printed);
    const own = new URL(links.url);
    return {
      ...links,
      ...client(`${own.protocol}//localhost:${own.port}`),
      data,
      pid: server.pid,
      stop(signal = 'SIGTERM') {
        server.kill(signal);
        return exited;
      },
    };
  }
  throw new Error('The server did not start.');
}

/** The ids of a process's living children. Linux only. */
export function childrenOf(parent) {
  return readdirSync('/proc')
    .filter((pid) => stateOf(pid)?.parent === parent)
    .map(Number);
}

/** Nothing for a process that is gone, or only waits to be reaped. */
export function stateOf(pid) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
    return state === 'Z' ? undefined : { parent: Number(parent) };
  } catch {
    return undefined;
  }
}
