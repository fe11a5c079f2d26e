// An instructor's own lesson with a number, a choice and a program, and a student's ways of answering them on the page.
import { see } from './browser';
import { exerciseFolder, exerciseText } from './exercise';

export const RIGHT_CHOICE = 'It halves.';
export const WRONG_CHOICE = 'It doubles.';
export const EXPLANATION = 'There are eight bits in a byte.';
export const TEXT_AFTER_NUMBER = 'That rate is for one direction.';

const QUESTIONS = `## Ask the link

::run[Read the link]{id=state experiment=link-state}

:::when{run=state outcome=wakes-up,already-awake,held-back,unreadable}
The link has been read.
:::

::::number{id=raw answer=state.rawRate unit=GB/s tolerance=5}
The link has {{ state.width }}, each at {{ state.loadedSpeed }}. How many gigabytes a second is that?

:::hint
Multiply, and then divide.
:::

:::explain
${EXPLANATION}
:::
::::

${TEXT_AFTER_NUMBER}

## Lose some lanes

::::choice{id=half}
A link loses half of its lanes. What becomes of its rate?

- [x] ${RIGHT_CHOICE}

  Each lane carries the same.

- [ ] ${WRONG_CHOICE}

  Fewer lanes carry less.

- [ ] It stays the same.

  The other lanes do not speed up.
::::

## Move the values

`;

/** Its lesson is `mine`. */
export const homeworkFolder = () =>
  exerciseFolder({ 'lessons/mine.md': exerciseText().replace('::::program', `${QUESTIONS}::::program`) });

/** The first program of all has to wait for the compiler. */
export const COMPILING = { timeout: 90_000 };

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const question = (page, kind) => page.locator(`question-card.${kind}`);

/** Presses a button that asks to be confirmed, and gives what it asked. */
export async function confirming(control, { accept = true } = {}) {
  const asked = control.page().waitForEvent('dialog');
  const clicked = control.click();
  const dialog = await asked;
  await (accept ? dialog.accept() : dialog.dismiss());
  await clicked;
  return dialog.message();
}

/** Makes the paper's run, and works out the number from the figures that the question then shows. */
export async function workOutRate(page) {
  await page.locator('run-card form button').click();
  await see(question(page, 'number')).toContainText('GT/s');
  const [lanes, speed] = await question(page, 'number').locator('lab-value').allInnerTexts();
  return (Number.parseFloat(lanes) * Number.parseFloat(speed)) / 8;
}

export async function giveNumber(page, value) {
  await question(page, 'number').getByRole('textbox').fill(`${value}`);
  await page.keyboard.press('Enter');
}

export async function giveChoice(page, choice) {
  await question(page, 'choice').getByRole('radio', { name: choice }).check();
  await question(page, 'choice').locator('.button.primary').click();
}

export async function writeProgram(page, text) {
  await page.getByRole('textbox', { name: 'Your program' }).press('Control+a');
  await page.keyboard.insertText(text);
}

/** A busy server may give up on compiling. That costs no try, so the student presses again. */
export async function submitProgram(page, text) {
  await writeProgram(page, text);
  const card = question(page, 'program');
  do {
    const replied = page.waitForResponse(/\/answer$/, COMPILING);
    await card.getByRole('button', { name: /submit$/i }).click();
    await replied;
    await see(card.locator('.reply, [role=alert]')).toBeVisible();
  } while (await card.getByText('the try was not counted').count());
}
