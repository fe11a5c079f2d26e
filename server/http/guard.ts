import type { Middleware } from 'koa';
import { InputError } from '../../labs/basics/errors';

/**
 * Any page in the learner's browser can aim a request at a loopback port, and DNS rebinding lets it read the
 * reply. Checking `Host` stops the second, and checking `Origin` the first.
 */
export function onlyOwnAddress(own: URL[]): Middleware {
  return (context, next) => {
    const { host = '', origin } = context.headers;
    const advice = `The lab answers only as ${own.map((url) => url.origin).join(', ')}. Behind a proxy or tunnel, give it --public-url.`;
    if (!own.some((url) => url.host === host.toLowerCase())) {
      throw new InputError('foreign-host', `The Host "${host}" is not this server's. ${advice}`);
    }
    if (origin !== undefined && !own.some((url) => url.origin === origin)) {
      throw new InputError('foreign-origin', `The Origin "${origin}" is not this server's. ${advice}`);
    }
    return next();
  };
}
