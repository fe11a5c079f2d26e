import { parseCsv } from '../csv';

/** Fills in each `:name` of a route, in order. */
function pathOf(route, values) {
  const left = [...values];
  return route.split(' ')[1].replace(/:\w+/g, () => left.shift());
}

/** Calls routes as one member, and notes each route with its status and the fields of its reply. */
export function callerFor(names, member) {
  async function call(route, values = [], request = undefined) {
    const { status, body } = await member.send(route.split(' ')[0], pathOf(route, values), request);
    if (status >= 400) throw new Error(`${route} answered ${status}: ${body.error.message}`);
    names.add('routes', `${route} answers ${status}`);
    if (typeof body === 'string') names.add(`columns of ${route}`, ...Object.keys(parseCsv(body)[0]));
    else names.addFields(route, body);
    return body;
  }

  /** Once this is done the server is sending. It gives a way to read events up to one of some type. */
  async function listen(route, values = []) {
    const url = `${member.url}/api${pathOf(route, values)}`;
    const response = await fetch(url, {
      headers: { cookie: member.cookie() },
      signal: AbortSignal.timeout(30_000),
    });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    names.add('routes', `${route} answers ${response.status}`);

    return async function readUntil(type) {
      let text = '';
      try {
        for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
          text += chunk;
          if (text.includes(`"type":"${type}"`) && text.endsWith('\n\n')) break;
        }
      } catch (error) {
        throw new Error(`${route} sent no "${type}" event.`, { cause: error });
      }
      for (const [, event] of text.matchAll(/^data: (.*)$/gm)) names.addFields(route, JSON.parse(event));
    };
  }

  return { call, listen };
}
