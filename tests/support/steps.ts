// A lesson's steps in a browser, each by what the learner does there.
import { currentCard, see, takeStep } from './browser';

export const runCard = (page, title) =>
  page.locator('run-card').filter({ has: page.getByRole('heading', { name: title }) });

export const cardWith = (page, words) =>
  page.locator('predict-card, curve-card, question-card').filter({ hasText: words });

/** What a card says, without the marks that follow its values, and with ordinary spaces. */
export async function wordsOf(locator) {
  const text = await locator.innerText();
  return text.replace(/(sim|rec|live)\s*\((simulated|recorded|measured)\)/g, '').replace(/\s+/g, ' ');
}

/** Locks a guess, or checks a typed answer, in the lesson's last card. */
export async function typeIn(page, text) {
  const replied = page.waitForResponse(/\/(guess|answer)$/);
  await currentCard(page).getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
  await replied;
}

/** Presses a run's button, and waits until its result is on the page. */
export async function pressRun(card) {
  const refreshed = card.page().waitForResponse(/\/api\/lessons\/[\w-]+$/);
  await card.locator('form button').last().click();
  await refreshed;
  await see(card.locator('result-view')).toBeAttached();
}

export async function chooseMachine(page, id) {
  const chosen = page.waitForResponse(/\/machines\/selected$/);
  await page.getByLabel('Run on').selectOption(id);
  await (await chosen).finished();
}

/** Takes steps until this is on the page. */
export async function goOnUntil(page, locator) {
  await see(page.locator('.ahead, .finish')).toBeVisible();
  while ((await locator.count()) === 0) await takeStep(page);
}
