import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../labs/basics/errors';
import { median, spread } from '../../labs/basics/statistics';
import { convert, formatQuantity, parseQuantity } from '../../labs/basics/units';

describe('reading a quantity', () => {
  it.each([
    ['64MiB', 'B', 67_108_864],
    [' 64 mib ', 'B', 67_108_864],
    ['1.5 GB', 'B', 1.5e9],
    ['2,100\u00a0GB/s', 'GB/s', 2100],
    ['0,250 s', 'ms', 250],
    ['12,5', 'ms', 12.5],
    ['2 µs', 'ns', 2000],
    ['2 TB/s', 'GB/s', 2000],
    ['13×', 'x', 13],
    ['1e3', 'us', 1000],
    ['２５０', 'ms', 250],
  ])('reads %j in %s', (text, unit, value) => {
    expect(convert(parseQuantity(text, unit), unit)).toBeCloseTo(value, 6);
  });

  it.each([
    ['', /not a number/],
    ['fast', /not a number/],
    ['1.2.3', /not a number/],
    ['1e999', /not a number/],
    ['3 furlongs', /"furlongs" is not a unit/],
    ['200 Gb/s', /counts bits/],
    ['3 ms', /Expected GB\/s, not ms/],
  ])('refuses %j', (text, cause) => {
    expect(() => convert(parseQuantity(text, 'GB/s'), 'GB/s')).toThrow(cause);
  });

  it('gives a finite number or names the cause, whatever is typed', () => {
    const typed = fc.oneof(fc.string(), fc.stringMatching(/^[-\d.,e ]{0,8}(MiB|ms|x|constructor)?$/));
    const attempt = (text) => {
      try {
        return Number.isFinite(parseQuantity(text).value);
      } catch (error) {
        return error instanceof InputError;
      }
    };
    fc.assert(fc.property(typed, attempt));
  });

  it('reads back what it prints, to three digits', () => {
    const quantity = fc.record({
      value: fc.double({ min: 0.01, max: 1e9, noNaN: true }),
      unit: fc.constantFrom('B', 'us', 'GB/s', 'x', '%'),
    });
    fc.assert(
      fc.property(quantity, ({ value, unit }) => {
        expect(
          Math.abs(convert(parseQuantity(formatQuantity({ value, unit })), unit) / value - 1),
        ).toBeLessThan(0.0051);
      }),
    );
  });
});

it.each([
  [67_108_864, 'B', '64 MiB'],
  [2013, 'us', '2.01 ms'],
  [0.25, 'us', '250 ns'],
  [0, 'us', '0 µs'],
  [2101.4, 'GB/s', '2,101 GB/s'],
  [3.392, 'x', '3.39×'],
])('prints %d %s as %s', (value, unit, text) => {
  expect(formatQuantity({ value, unit }).replace('\u00a0', ' ')).toBe(text);
});

it('takes medians and spreads that a stray sample does not move', () => {
  expect(median([4, 1, 3, 2])).toBe(2.5);
  expect(median([9, 10, 1000, 11, 8])).toBe(10);
  expect(spread([9, 10, 1000, 11, 8])).toBe(0.1);
});
