// Requests that are expected to succeed, and bodies that several files send.

/** Stops the server even if the work fails. */
export async function whileServing(starting, work) {
  const lab = await starting;
  try {
    return await work(lab);
  } finally {
    await lab.stop();
  }
}

/** Gives the reply's body. Any error is thrown with its route, so that a failing test names what is gone. */
export async function ask(member, method, path, body = undefined) {
  const reply = await member.send(method, path, body);
  if (reply.status >= 400)
    throw new Error(`${method} ${path} answered ${reply.status}: ${reply.body.error.message}`);
  return reply.body;
}

export const get = (member, path) => ask(member, 'GET', path);

/** Makes a lesson's run as its button does on a computer with no GPU, but for `overrides`. */
export async function runStep(member, lesson, id, overrides = {}) {
  const page = await get(member, `/lessons/${lesson}`);
  const { experiment, fallback, changes, params } = page.lesson.blocks.find((block) => block.id === id);
  const exercise = { lesson, id };
  return member.run({ experiment, machine: fallback, changes, params, exercise, ...overrides });
}

const timing = (name, value) => ({ name, labels: {}, title: name, unit: 'us', value, samples: [value] });

/** What a page might report. The figures are invented. */
export const WEBGPU_REPORT = {
  experiment: 'webgpu-timing',
  params: {},
  adapter: { name: 'An invented adapter', software: false },
  status: 'ok',
  measurements: [timing('submit-only', 12.5), timing('submit-and-wait', 2400)],
  skipped: [{ title: 'Timestamps', reason: 'The adapter has none.' }],
};
