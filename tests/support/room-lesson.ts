// A short lesson for tests of the dashboard and the projector, and the moves of a student in it.
import { lessonText } from './content';

export const roomLesson = (notes = 'Start slowly.') =>
  lessonText(`
:::predict{id=guess fact=copy.copyRate min=1 max=10000}
How fast is a copy?
:::

::run[Copy within the GPU]{id=copy experiment=device-copy methods=memcpy}

:::when{run=copy outcome=memory-bound,fits-in-cache}
It is done.
:::

::::choice{id=why}
The copy ran at {{ copy.copyRate }}. What set that?

- [ ] The link

  The bytes never crossed it.

- [x] The memory

  Yes.

:::hint
Where did the bytes go?
:::
::::

::::number{id=twice answer=copy.copyRate times=2 unit=GB/s}
What is twice {{ copy.copyRate }}?

:::explain
Each byte is read and written.
:::
::::

::::number{id=fixed answer="6 GB" per="24 GB/s" unit=ms}
How long does 6 GB take at 24 GB/s?

:::explain
Divide.
:::
::::

:::notes
${notes}
:::
`);

export function moves(student, lesson = 'room') {
  const post = (step, action, body) => student.send('POST', `/lessons/${lesson}/${step}/${action}`, body);
  return {
    open: () => student.send('GET', `/lessons/${lesson}`),
    guess: (value = 100) => post('guess', 'guess', { value }),
    answer: (step, response) => post(step, 'answer', { response }),
    hint: (step) => post(step, 'hint'),
    async run(machine = 'teaching-rig') {
      const request = { experiment: 'device-copy', params: { methods: ['memcpy'] }, machine };
      return student.run({ ...request, exercise: { lesson, id: 'copy' } });
    },
  };
}
