import { extname } from 'node:path';
import Router from '@koa/router';
import Koa, { type Middleware } from 'koa';
import helmet from 'koa-helmet';
import serveFiles from 'koa-static';
import { InputError } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import { pages } from '../basics/paths';
import { identify } from './access';
import { assignmentRoutes } from './assignment-routes';
import { classRoutes } from './class-routes';
import { reportErrors } from './errors';
import { gradebookRoutes } from './gradebook-routes';
import { onlyOwnAddress } from './guard';
import { lessonRoutes } from './lesson-routes';
import { machineRoutes } from './machine-routes';
import { memberRoutes } from './member-routes';
import { mysteryRoutes } from './mystery-routes';
import { limitStudents } from './rate-limit';
import type { State } from './request';
import { rosterRoutes } from './roster-routes';
import { runRoutes } from './run-routes';
import type { Services } from './services';

const ROUTES = [
  runRoutes,
  machineRoutes,
  lessonRoutes,
  mysteryRoutes,
  memberRoutes,
  classRoutes,
  rosterRoutes,
  assignmentRoutes,
  gradebookRoutes,
];

/** Exact about case and slashes, so that a route has only the one spelling that `identify` sees. */
export function createApi(services: Services, address: string) {
  const api = new Router<State>({ prefix: '/api', sensitive: true, strict: true });
  for (const addRoutes of ROUTES) addRoutes(api, services, address);
  return api;
}

/** An asset's name holds its hash. A reply holds one learner's work, and no cache may keep that. */
const cacheControl: Middleware = (context, next) => {
  if (context.path.startsWith('/assets/')) context.set('Cache-Control', 'max-age=31536000, immutable');
  else if (context.path.startsWith('/api/')) context.set('Cache-Control', 'no-store');
  else context.set('Cache-Control', 'no-cache');
  return next();
};

function refuseUnknownRoutes(api: Router<State>): Middleware {
  return ({ method, path }, next) => {
    if (!path.startsWith('/api/')) return next();
    const known = api.match(path, method).path.length > 0;
    throw new InputError(known ? 'wrong-method' : 'not-found', `There is no route ${method} ${path}.`);
  };
}

/** Any path that is not a file gets index.html, whose own router then shows the right page. */
const pageForAnyPath: Middleware = (context, next) => {
  if (!extname(context.path)) context.path = '/';
  return next();
};

/** A class's laptops sleep and lose their network all the time, which is no news for the terminal. */
function logUnlessHungUp(error: NodeJS.ErrnoException): void {
  if (error.code !== 'ECONNRESET' && error.code !== 'EPIPE') console.error(error);
}

/** The first of `addresses` is the one to tell people. */
export function createApp(services: Services, addresses: URL[]) {
  const api = createApi(services, at(addresses, 0).origin);
  // The lab may be served over plain http, and asks nothing of any other host.
  const directives = {
    upgradeInsecureRequests: null,
    fontSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
  };
  const headers = helmet({
    strictTransportSecurity: false,
    contentSecurityPolicy: { directives },
    // This isolates the page, which gives WebGPU's timings a finer clock. Firefox's otherwise counts whole milliseconds.
    crossOriginEmbedderPolicy: true,
  });

  return new Koa<State>()
    .on('error', logUnlessHungUp)
    .use(reportErrors)
    .use(onlyOwnAddress(addresses))
    .use(headers)
    .use(cacheControl)
    .use(identify(services.classroom?.roster))
    .use(limitStudents())
    .use(api.routes())
    .use(refuseUnknownRoutes(api))
    .use(pageForAnyPath)
    .use(serveFiles(pages));
}
