// What each outcome, and each sentence of a summary, claims about a run's measurements. It is written from the words,
// as a reader takes them, and uses no fact and none of the code that concludes.
import { CLAIMS as browser } from './browser';
import { CLAIMS as memory } from './memory';
import { CLAIMS as oneGpu } from './one-gpu';
import { CLAIMS as peers } from './peers';
import { CLAIMS as scaling } from './scaling';

/** Each entry has `figures`, and a test of them for each outcome and for each pattern of words. */
const CLAIMS = { ...browser, ...memory, ...oneGpu, ...peers, ...scaling };

/** What is left of a summary once its true sentences are taken out. */
function withoutTrueSentences(summary, words, figures) {
  let left = summary;
  for (const [pattern, holds] of words) {
    const [sentence, ...printed] = pattern.exec(left) ?? [];
    if (sentence && holds(figures, ...printed)) left = left.replace(sentence, '');
  }
  return left.trim();
}

/** The outcome if it is false, and every sentence that is false or that no claim here covers. */
export function untruthsOf(result, machine) {
  if (!CLAIMS[result.experiment])
    throw new Error(`tests/support/claims has nothing for ${result.experiment}.`);
  const { figures, outcomes, words } = CLAIMS[result.experiment];
  const { outcome, summary, params } = result;
  // A summary that names no direction speaks for all of them.
  const [, upload = summary, download = summary] = /^Upload: (.*) Download: (.*)$/.exec(summary) ?? [];
  const sentences = (params.directions ?? [undefined]).map((direction) =>
    withoutTrueSentences(
      direction === 'download' ? download : upload,
      words,
      figures(result, machine, direction),
    ),
  );
  return [outcomes[outcome](figures(result, machine)) ? '' : outcome, ...sentences].filter(Boolean);
}
