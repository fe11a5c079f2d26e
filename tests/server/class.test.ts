import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { isDone } from '../../labs/lesson/done';
import { isStep } from '../../labs/lesson/lesson';
import { createApi } from '../../server/http/app';
import { serveClass } from '../support/class';
import { folderOf, lessonText } from '../support/content';
import { client, lanelab, scratchFolder, serve } from '../support/lab';
import { builtInText } from '../support/machines';
import { suiteNeeding } from '../support/tools';

const LESSON = '/lessons/your-machine';
const COPY = {
  experiment: 'device-copy',
  machine: 'teaching-rig',
  exercise: { lesson: 'your-machine', id: 'inside' },
};

describe('a class', () => {
  let lab, blocks;
  const idOf = (kind, type) => blocks.find((block) => block.kind === kind && block.form?.type === type).id;
  beforeAll(async () => {
    lab = await serveClass();
    ({ blocks } = (await lab.instructor.send('GET', LESSON)).body.lesson);
  });
  afterAll(() => lab.stop());

  it('walks every route as an outsider, a student and the instructor', async () => {
    const routes = createApi({ classroom: {} }, '').stack.map(({ methods, path }) => [
      methods.at(-1),
      path.slice('/api'.length),
    ]);
    const forInstructors = ([, path]) => /^\/class|notes$|survey$|work$/.test(path);
    expect(routes.filter(forInstructors).length).toBeGreaterThan(8);
    const statusOf = async ({ cookie }, [method, path]) => {
      const filled = path.replace(':lesson', 'your-machine').replace(/:\w+/g, '1');
      const response = await fetch(`${lab.url}/api${filled}`, { method, headers: { cookie: cookie() } });
      await response.body.cancel();
      return response.status;
    };

    for (const route of routes.filter(([, path]) => path !== '/join')) {
      const statuses = [
        client(lab.url),
        await lab.student(`Walker ${routes.indexOf(route)}`),
        lab.instructor,
      ].map((who) => statusOf(who, route));
      const [outsider, student, instructor] = await Promise.all(statuses);
      expect([outsider, student === 403], route.join(' ')).toEqual([401, forInstructors(route)]);
      for (const status of [student, instructor]) expect(status, route.join(' ')).toBeLessThan(500);
      expect([401, 403], route.join(' ')).not.toContain(instructor);
    }
    for (const path of ['/API/class', '/api/class/', '/api/Class', '/api/join/../class'])
      expect(await (await fetch(lab.url + path)).text()).not.toContain(lab.code);
  });

  it('keeps one student’s work from another', async () => {
    const owner = await lab.student('Owner');
    const other = await lab.student('Other');
    await owner.send('POST', `${LESSON}/${idOf('predict')}/guess`, { value: 777 });
    const run = await owner.start(COPY);
    await owner.until(run, 'done');
    const machine = (await owner.send('POST', '/machines', { text: builtInText('dual-3090') })).body.id;

    const tries = [
      ['GET', `/runs/${run}`],
      ['GET', `/runs/${run}/events`],
      ['DELETE', `/runs/${run}`],
      ['GET', `/export?format=json&runs=${run}`],
      ['DELETE', `/machines/${machine}`],
    ];
    for (const [method, path] of tries) expect((await other.send(method, path)).status, path).toBe(404);
    for (const path of [LESSON, '/runs', '/machines', '/report', '/me'])
      expect(JSON.stringify((await other.send('GET', path)).body)).not.toMatch(
        new RegExp(`:777|${run}|${machine}|Owner`),
      );
  });

  it('gives a student no key, note or answer that they have not worked for', async () => {
    const student = await lab.student('Curious');
    await lab.instructor.send('PATCH', '/class', { plan: 'ninety-minutes' });
    const seen = JSON.stringify(
      await Promise.all([LESSON, '/course', '/me'].map((path) => student.send('GET', path))),
    );
    expect(seen).toContain('"title":"Ninety minutes"');
    expect(seen).not.toMatch(
      /From pinned memory it carries none|one division is enough|Show the projector view/,
    );

    const question = `${LESSON}/${idOf('question', 'choice')}`;
    expect((await student.send('POST', `${question}/reveal`)).body.error.message).toBe(
      'Try an answer of your own first.',
    );
    await student.send('POST', `${question}/answer`, { response: 0 });
    expect((await student.send('POST', `${question}/reveal`)).status).toBe(200);
  });

  it('keeps a run for the whole class from a student until they have guessed', async () => {
    const student = await lab.student('Late');
    await lab.instructor.send('POST', '/class/runs', COPY.exercise);
    await expect.poll(async () => (await lab.instructor.send('GET', '/runs')).body.runs.length).toBe(1);
    expect((await student.send('GET', LESSON)).body.work.runs).toEqual({});
    const { body } = await student.send('POST', `${LESSON}/${idOf('predict')}/guess`, { value: 5 });
    expect(body.runs.inside.sound.status).toBe('ok');
  });

  it('follows a stock reply with a hint, so that there is something to talk about', async () => {
    const student = await lab.student('Far out');
    for (const { kind, id, form, optional, experiment, params } of blocks) {
      if (kind === 'predict') await student.send('POST', `${LESSON}/${id}/guess`, { value: 100 });
      if (kind === 'run' && !optional)
        await student.run({ ...COPY, experiment, params, exercise: { lesson: 'your-machine', id } });
      if (form?.type !== 'number') continue;
      await student.send('POST', `${LESSON}/${id}/answer`, { response: 0.00123 });
      const { steps } = (await lab.instructor.send('GET', '/class?lesson=your-machine')).body;
      return expect(steps.find((step) => step.id === id).wrong).toContainEqual(
        expect.objectContaining({ talkingPoint: expect.stringMatching(/too low\..*<p>/s) }),
      );
    }
    expect.unreachable('The lesson has a numeric question.');
  });

  it('shows who is stuck and on what, and names nobody to the projector', async () => {
    const student = await lab.student('=HYPERLINK("x")');
    const { blocks: own } = (await student.send('GET', '/lessons/who-can-peer')).body.lesson;
    const lessonSteps = own.filter(({ kind }) => ['predict', 'run', 'question'].includes(kind));
    const question = lessonSteps.find(({ form }) => form?.type === 'choice');
    for (const { kind, id, experiment, fallback, params } of lessonSteps.slice(
      0,
      lessonSteps.indexOf(question),
    )) {
      if (kind === 'predict') await student.send('POST', `/lessons/who-can-peer/${id}/guess`, { value: 3 });
      else
        await student.run({
          experiment,
          params,
          machine: fallback,
          exercise: { lesson: 'who-can-peer', id },
        });
    }
    const key = (await lab.instructor.send('POST', `/lessons/who-can-peer/${question.id}/reveal`)).body
      .attempts[question.id][0].solution;
    for (let again = 0; again < 3; again++)
      await student.send('POST', `/lessons/who-can-peer/${question.id}/answer`, { response: key ? 0 : 1 });

    const { roster, steps } = (await lab.instructor.send('GET', '/class?lesson=who-can-peer')).body;
    expect(roster.filter(({ stuck }) => stuck)).toMatchObject([
      { nickname: '=HYPERLINK("x")', lesson: 'who-can-peer', stuck: '3 wrong tries' },
    ]);
    expect(steps.find(({ id }) => id === question.id)).toMatchObject({
      tried: 1,
      rightFirstTime: 0,
      wrong: [{ students: 1, talkingPoint: expect.stringContaining('<p>') }],
    });
    expect(
      JSON.stringify((await lab.instructor.send('GET', '/class/projection?lesson=who-can-peer')).body),
    ).not.toContain('HYPERLINK');
    expect((await lab.instructor.send('GET', '/class/export')).body).toContain(
      `"'=HYPERLINK(""x"")",who-can-peer,`,
    );
  });

  it('lets a student resume elsewhere, until they are removed', async () => {
    const { personalCode } = (await (await lab.student('  Mover ')).send('GET', '/me')).body;
    await expect(lab.student('mover')).rejects.toThrow('That nickname is taken');
    const again = await lab.member({ code: ` ${personalCode.toLowerCase()}` });
    expect((await again.send('GET', '/me')).body.nickname).toBe('Mover');

    const { id } = (await lab.instructor.send('GET', '/class')).body.roster.find(
      ({ nickname }) => nickname === 'Mover',
    );
    await lab.instructor.send('DELETE', `/class/students/${id}`);
    await lab.instructor.send('PATCH', '/class', { closed: true });
    expect((await again.send('GET', '/me')).status).toBe(401);
    await expect(lab.student('Mover')).rejects.toThrow('closed the class');
    await lab.instructor.send('PATCH', '/class', { closed: false });
  });

  it('slows a student who floods it, and nobody else', async () => {
    const flooder = await lab.student('Flooder');
    const other = await lab.student('Calm');
    const replies = await Promise.all(Array.from({ length: 40 }, () => flooder.send('GET', '/report')));
    expect(replies.map(({ status }) => status)).toContain(429);
    expect((await other.send('GET', '/report')).status).toBe(200);
  });

  it('limits guesses at the code, while the link and members go on working', async () => {
    const member = await lab.student('Early');
    const statuses = [];
    while (statuses.length < 101)
      statuses.push((await client(lab.url).send('POST', '/join', { code: 'AAA-AA1', nickname: 'x' })).status);
    expect(statuses.slice(-2)).toEqual([403, 429]);
    await expect(lab.student('Unlucky')).rejects.toThrow('use the QR code');
    await lab.member({ code: new URL(lab.joinLink).hash.slice(1), nickname: 'Unlucky' });
    expect((await member.send('GET', '/me')).status).toBe(200);
  });
});

it('counts a run that went wrong as done only where the lesson has text for that, as the student’s page does', async () => {
  const run = (id) => `::run{id=${id} experiment=peer-verify on=dual-4090}\n`;
  const text = `${run('foreseen')}\n:::when{run=foreseen outcome=corrupt,hung}\nAs feared.\n:::\n\n${run('unforeseen')}`;
  const lab = await serveClass({ args: ['--content', folderOf({ 'lessons/mine.md': lessonText(text) })] });
  try {
    const student = await lab.student('Unlucky');
    await student.send('GET', '/lessons/mine');
    for (const id of ['foreseen', 'foreseen', 'unforeseen']) {
      const request = { experiment: 'peer-verify', machine: 'dual-4090', exercise: { lesson: 'mine', id } };
      expect((await student.run(request)).status).toMatch(/corrupt|hung/);
    }

    const { lesson, work } = (await student.send('GET', '/lessons/mine')).body;
    expect(lesson.blocks.filter(isStep).map((step) => isDone(step, work))).toEqual([true, false]);
    const { steps, roster } = (await lab.instructor.send('GET', '/class?lesson=mine')).body;
    expect(steps.map(({ done }) => done)).toEqual([1, 0]);
    expect(roster).toMatchObject([{ steps: 2, stepsDone: 1 }]);
  } finally {
    await lab.stop();
  }
});

describe('serving', () => {
  it.each([
    [['--host', '0.0.0.0'], 'loopback only'],
    [['--cert', 'a.pem'], 'both --cert and --key'],
    [['--cert', 'package.json', '--key', 'package.json'], 'matching certificate'],
    [['--partition', 'gpu'], '--launcher slurm'],
  ])('refuses %j', async (args, cause) => {
    expect(
      await lanelab(['serve', '--no-open', '--port', '0', '--data', scratchFolder(), ...args]),
    ).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });

  suiteNeeding(['openssl'], 'with a certificate', () => {
    it('answers over https', async () => {
      const cert = join(scratchFolder(), 'cert.pem');
      const key = join(scratchFolder(), 'key.pem');
      execFileSync(
        'openssl',
        [
          'req',
          '-x509',
          '-newkey',
          'rsa:2048',
          '-nodes',
          '-subj',
          '/CN=localhost',
          '-keyout',
          key,
          '-out',
          cert,
        ],
        { stdio: 'ignore' },
      );
      const lab = await serve({ args: ['--class', '--host', '127.0.0.1', '--cert', cert, '--key', key] });
      const status = new Promise((resolve, reject) =>
        get(`${lab.url}/api/me`, { ca: readFileSync(cert) }, (response) =>
          resolve(response.resume().statusCode),
        ).on('error', reject),
      );
      expect([lab.instructorLink.slice(0, 6), await status.finally(() => lab.stop())]).toEqual([
        'https:',
        401,
      ]);
    });
  });
});
