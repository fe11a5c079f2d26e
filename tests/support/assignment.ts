// An instructor's own lesson with one question of each kind that can be set, and a class to set it to.
import { serveClass } from './class';
import { lessonText } from './content';
import { exerciseFolder, exerciseText } from './exercise';

/** Each text that a student must earn starts with one of these words. */
export const KEPT_BACK = { answers: /EXPLAINED|NOTED/, feedback: /EXPLAINED|NOTED|REPLIED|HINTED/ };

const parts = ':::hint\nHINTED\n:::\n\n:::explain\nEXPLAINED\n:::';

export const QUIZ = lessonText(`## Copying

:::predict{id=guess fact=copy.copyRate}
How fast?
:::

::run[Copy]{id=copy experiment=device-copy size=64MiB methods=memcpy adjust=size}

:::when{run=copy outcome=memory-bound,fits-in-cache}
It ran at {{ copy.copyRate }}.
:::

::::number{id=rate answer=copy.copyRate times=2 unit=GB/s tolerance=1}
What is twice {{ copy.copyRate }}?

${parts}
::::

::::target{id=large fact=copy.size least=64MiB}
Copy 64 MiB or more.

${parts}
::::

## Links

::::choice{id=narrow}
Which is the narrowest?

- [ ] Sixteen lanes

  REPLIED

- [x] Four lanes

  EXPLAINED

- [ ] Eight lanes

  REPLIED again

:::hint
HINTED
:::
::::

The text that follows the choice.

::::matrix{id=paths machine=teaching-rig gpus=0,1}
Fill it in.

${parts}
::::

::::link{id=limit machine=teaching-rig narrowest=node0,gpu3}
Which link is it?

${parts}
::::

::::build{id=cheap machine=starter-box least=1 budget=400000 model=1MiB batch=65536}
Build one.

${parts}
::::

:::key-points
- The closing words.
:::

:::notes
NOTED
:::`);

export const quizFolder = () =>
  exerciseFolder({
    'lessons/quiz.md': QUIZ,
    'lessons/mine.md': exerciseText({ parts: '' })
      .replace('The values are not all there.', 'REPLIED')
      .replace('There is a call for it.', 'HINTED')
      .replace('One copy does it.', 'EXPLAINED'),
  });

export const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

/** Sends a request that must succeed. A student who is going too fast waits. */
export async function ok(client, ...request) {
  const { status, body } = await patiently(() => client.send(...request));
  if (status >= 400) throw new Error(`${request[0]} ${request[1]}: ${body.error.message}`);
  return body;
}

export async function patiently(send) {
  for (;;) {
    const reply = await send();
    if (reply.status !== 429) return reply;
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

export async function serveQuiz({ content = quizFolder(), ...options } = {}) {
  const lab = await serveClass({ ...options, args: ['--content', content] });
  const { instructor } = lab;
  let count = 0;

  /** Sets an assignment, and gives the instructor's handles on it. */
  async function set(items, terms = {}) {
    const given = { title: `Homework ${++count}`, due: inHours(1), tries: 2, seed: 100, items, ...terms };
    const assignment = await ok(instructor, 'POST', '/class/assignments', given);
    const path = `/class/assignments/${assignment.id}`;
    return {
      ...assignment,
      path,
      paper: (lesson) => `/lessons/${assignment.id}~${lesson}`,
      change: (changes) => ok(instructor, 'PATCH', path, changes),
      remove: () => ok(instructor, 'DELETE', path),
      async gradeOf(name) {
        const { students } = await ok(instructor, 'GET', '/class/gradebook');
        const row = students.find((student) => student.name === name);
        const grade = row.grades.find((one) => one.assignment === assignment.id);
        return { ...grade, path: `${path}/students/${row.id}` };
      },
    };
  }
  return { ...lab, content, set };
}

/** Guesses and makes the quiz's run, as a page would, and gives the right answer to its number. */
export async function makeCopyRun(student, path) {
  const { lesson, paper } = await ok(student, 'GET', path);
  await ok(student, 'POST', `${path}/guess/guess`, { value: 100 });
  const { experiment, params } = lesson.blocks.find(({ id }) => id === 'copy');
  const machine = paper?.machine.id ?? 'teaching-rig';
  const exercise = { lesson: lesson.id, id: 'copy' };
  const { id } = await ok(student, 'POST', '/runs', { experiment, params, machine, exercise });
  const { result } = await student.until(id, 'done');
  return `${2 * result.facts.copyRate.value}`;
}

/** The id of the quiz's choice that has these words. */
export async function choiceId(student, path, words) {
  const { form } = (await ok(student, 'GET', path)).lesson.blocks.find(({ id }) => id === 'narrow');
  return form.ids[form.choices.findIndex((choice) => choice.includes(words))];
}
