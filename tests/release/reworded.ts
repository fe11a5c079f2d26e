// An `answer` is words for people, and may be put better than a release put it. What it said must still be there.

/** The dashboard of 51230c7 gave links and matrices by their ids. */
const IN_WORDS = {
  'NV,SYS,PIX': 'GPUs 0 and 1: NV, GPUs 0 and 2: SYS, GPUs 1 and 2: PIX',
  'PIX,PIX,PIX': 'GPUs 0 and 1: PIX, GPUs 0 and 2: PIX, GPUs 1 and 2: PIX',
  'gpu3; gpu2': 'The link from Chipset to GPU 3; The link from Chipset to GPU 2',
  'gpu0; gpu1; gpu2':
    'The link from Switch 0 to GPU 0; The link from Switch 0 to GPU 1; The link from Chipset to GPU 2',
};

/** A report's entry has its runs as a list, and a row of the CSV has them as text. */
function stillSays(entry, answer) {
  const runs = [entry.runs ?? []].flat().map((run) => run.text ?? run);
  return entry.response === answer || runs.some((run) => run.includes(answer));
}

/** What a release gave, with today's words in place of each answer whose content today's reply still has. */
export function reworded(released, present) {
  if (Array.isArray(released)) return released.map((item, index) => reworded(item, present?.[index]));
  if (typeof released !== 'object' || released === null) return released;
  const entry = {};
  for (const [key, value] of Object.entries(released)) entry[key] = reworded(value, present?.[key]);
  if (typeof entry.answer !== 'string' || !present) return entry;
  return {
    ...entry,
    answer: stillSays(present, entry.answer) ? present.answer : (IN_WORDS[entry.answer] ?? entry.answer),
  };
}
