import fc from 'fast-check';

function anyValue(control, gpus, largestSize) {
  if (control.kind === 'size')
    return fc
      .integer({ min: control.min / 4, max: Math.min(control.max, largestSize) / 4 })
      .map((words) => 4 * words);
  if (control.kind === 'integer') return fc.integer({ min: control.min, max: control.max });
  if (control.kind === 'counts') return fc.array(fc.integer({ min: 1, max: 16 }), { maxLength: 2 });
  if (control.kind === 'gpu') return fc.nat(gpus.length - 1);
  if (control.kind === 'gpus') {
    if (gpus.length < control.least) return fc.constant('all');
    return fc.shuffledSubarray([...gpus.keys()], {
      minLength: control.least,
      maxLength: Math.min(control.most, gpus.length),
    });
  }
  if (control.kind === 'choice') return fc.constantFrom(...control.options);
  return control.kind === 'choices' ? fc.subarray([...control.options], { minLength: 1 }) : fc.boolean();
}

/** Any settings that an experiment's controls offer on a machine. */
export const anySettings = ({ params }, { gpus }, largestSize = Infinity) =>
  fc.record(
    Object.fromEntries(
      Object.entries(params).map(([name, { control }]) => [name, anyValue(control, gpus, largestSize)]),
    ),
  );
