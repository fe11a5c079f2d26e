import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import type { Roster } from '../class/roster';
import { DataLock } from '../store/data-lock';
import { isLoopback, namesFor } from './addresses';
import { createApp } from './app';
import { invitationTo } from './class-routes';
import { createServices, type ServiceOptions } from './services';

export interface ServerOptions extends ServiceOptions {
  port: number;
  host?: string;
  publicUrl?: URL;
  cert?: string;
  key?: string;
}

function serverFor({ cert, key }: ServerOptions): Server {
  if (!cert && !key) return createServer();
  if (!cert || !key) throw new InputError('bad-usage', 'For https, give both --cert and --key.');
  try {
    return createSecureServer({ cert: readFileSync(cert), key: readFileSync(key) });
  } catch (error) {
    throw new InputError(
      'bad-file',
      `--cert and --key must be a matching certificate and key, as PEM files: ${messageOf(error)}`,
    );
  }
}

function listenError(error: unknown, host: string, port: number): Error {
  const { code } = error as NodeJS.ErrnoException;
  const advice = 'Is the lab already running? Choose another with --port, or --port 0 for any free one.';
  return new Error(
    code === 'EADDRINUSE'
      ? `Port ${port} is in use. ${advice}`
      : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
    { cause: error },
  );
}

function classLinks(roster: Roster, url: string) {
  const { code, link } = invitationTo(roster, url);
  return { code, joinLink: link, instructorLink: `${url}/teach#${roster.codes.instructor}` };
}

export async function startServer(options: ServerOptions) {
  const { host = options.class ? '0.0.0.0' : '127.0.0.1', publicUrl } = options;
  if (!options.class && !isLoopback(host))
    throw new InputError(
      'bad-usage',
      'Without --class the lab asks nobody who they are, so it listens on loopback only.',
    );
  const server = serverFor(options);
  const lock = DataLock.take(options.data);
  const services = await createServices(options).catch((error: unknown) => {
    lock.release();
    throw error;
  });
  try {
    await once(server.listen({ port: options.port, host, backlog: 2048 }), 'listening');
  } catch (error) {
    await services.close();
    lock.release();
    throw listenError(error, host, options.port);
  }

  const { port } = server.address() as AddressInfo;
  const direct = namesFor(host).map((name) => `${options.cert ? 'https' : 'http'}://${name}:${port}`);
  const addresses = [
    ...(publicUrl ? [publicUrl] : []),
    ...direct.filter((text) => URL.canParse(text)).map((text) => new URL(text)),
  ];
  // A learner alone sits at this computer, so the public address is not the one to open.
  const url = at(addresses, !options.class && publicUrl ? 1 : 0).origin;
  lock.announce(url);
  const handle = createApp(services, addresses).callback();
  server.on('request', (request, response) => void handle(request, response));

  async function close(): Promise<void> {
    server.close();
    await services.close();
    server.closeAllConnections();
    lock.release();
  }
  const links = services.classroom && classLinks(services.classroom.roster, url);
  return { url, links, services, close };
}
