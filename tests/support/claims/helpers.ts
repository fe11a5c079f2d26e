// The terms in which claims are written.

export const rows = ({ measurements }, name, labels = {}) =>
  measurements.filter(
    (row) => row.name === name && Object.entries(labels).every(([key, value]) => row.labels[key] === value),
  );
export const values = (run, name, labels) => rows(run, name, labels).map(({ value }) => value);
export const value = (run, name, labels) => values(run, name, labels)[0];
export const within = (number, least, most) => number >= least && number <= most;
/** Whether a printed figure, of three digits, is this number. */
export const prints = (text, number) => Math.abs(Number(text.replaceAll(',', '')) / number - 1) < 0.006;
export const always = () => true;

export const smallGain = (gainOf) => [
  [/gained little or nothing on [^.]*\./, (figures) => within(gainOf(figures), 0.95, 1.25)],
  [
    /was slower than [^:]*: it took (\S+)× as long\./,
    (figures, times) => gainOf(figures) < 1 && prints(times, 1 / gainOf(figures)),
  ],
];
export const ofSubject = (subject, claims) =>
  claims.map(([pattern, holds]) => [new RegExp(`${subject} ${pattern.source}`), holds]);

export function comparison(subject, gainOf, wins, loses, winning) {
  return {
    figures: (run) => ({ gain: gainOf(run) }),
    outcomes: { [wins]: ({ gain }) => gain > 1.1, [loses]: ({ gain }) => gain <= 1.5 },
    words: [
      [winning, ({ gain }) => gain > 1.1],
      ...ofSubject(
        subject,
        smallGain(({ gain }) => gain),
      ),
    ],
  };
}

/** For an experiment whose every outcome has one sentence. */
export function plain(figures, claims) {
  return {
    figures,
    outcomes: Object.fromEntries(claims.map(([outcome, , holds]) => [outcome, holds])),
    words: claims.map(([, pattern, holds]) => [pattern, holds]),
  };
}

export const quicker = (gain) => gain > 1.05;
export const alike = (gain) => within(gain, 0.9, 1.1);
export const slower = (gain) => gain < 0.95;

export const allRight = ({ measurements }) => measurements.every((row) => row.value !== null);
