/** Fields whose own keys are data, such as a fact's name or a step's id. */
const RECORDS = [
  'attempts',
  'causes',
  'changes',
  'controls',
  'defaults',
  'drafts',
  'facts',
  'guesses',
  'hints',
  'labels',
  'params',
  'runs',
  'unverified',
];

/** Results and machines are in many replies, so their fields are listed once. */
function sharedShape(value) {
  if ('experimentVersion' in value && 'facts' in value) return 'result';
  if ('gpus' in value && 'bridges' in value) return 'machine';
  return undefined;
}

const below = (path, key) => (path ? `${path}.${key}` : key);

/** Public names, gathered under headings such as "flags of run". */
export class Names {
  headings = new Map();

  add(heading, ...names) {
    const known = this.headings.get(heading) ?? new Set();
    for (const name of names) known.add(name);
    this.headings.set(heading, known);
  }

  /** Adds the path of every field, such as `lesson.blocks[].<run>.params.*`. */
  addFields(subject, value, path = '', field = '') {
    const heading = `fields of ${subject}`;
    // A null may later give way to a value with fields of its own.
    if (value === null) return;
    // What a machine's change sets is data of any shape.
    if (typeof value !== 'object' || field === 'set') return this.add(heading, path);
    if (Array.isArray(value)) {
      this.add(heading, `${path}[]`);
      for (const item of value) this.addFields(subject, item, `${path}[]`);
      return;
    }
    const shape = sharedShape(value);
    if (shape && subject !== `a ${shape}`) {
      this.add(heading, below(path, `<${shape}>`));
      return this.addFields(`a ${shape}`, value);
    }
    // Blocks, forms, controls and events have other fields for each kind.
    const kind = value.kind ?? value.type;
    const own = typeof kind === 'string' ? below(path, `<${kind}>`) : path;
    const isRecord = RECORDS.includes(field);
    for (const [key, item] of Object.entries(value)) {
      const name = isRecord ? '*' : key;
      this.addFields(subject, item, below(own, name), name);
    }
  }

  toJSON() {
    return Object.fromEntries([...this.headings].map(([heading, names]) => [heading, [...names].sort()]));
  }
}
