import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { importedMachine, parseMachineFile } from '../../server/files/machine-file';

const CLEAN = readFileSync('content/machines/starter-box.yaml', 'utf8');
const read = (text) => parseMachineFile('mine', importedMachine(text) ?? text, 'mine.yaml').machine;
const fenced = (text) => `\`\`\`yaml\n${text}\`\`\`\n`;
const lineOf = (text, words) => text.split('\n').findIndex((line) => line.includes(words)) + 1;

describe('a pasted machine file', () => {
  it.each([
    ['in a fence', fenced(CLEAN)],
    [
      'in a fence among other words and fences',
      `I ran:\n${fenced('lanelab run\n')}on this:\n${fenced(CLEAN)}Why?`,
    ],
    ['in a fence with Windows line ends', fenced(CLEAN).replaceAll('\n', '\r\n')],
    ['with only the opening fence', `~~~\n${CLEAN}`],
    ['with only the closing fence', `${CLEAN}\`\`\`\n`],
    ['indented with tabs', CLEAN.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2))],
    ['with its numbers in quotes', CLEAN.replace(/: ([\d.]+)(?=[,\s])/g, ': "$1"')],
  ])('reads as the clean one does when it is %s', (_, text) => {
    expect(text).not.toBe(CLEAN);
    expect(read(text)).toEqual(read(CLEAN));
  });

  it('keeps as text a quoted number that is meant as text', () => {
    const text = CLEAN.replace('name: Starter box', 'name: "4090"').replace('cpus: 32', 'cpus: "32"');
    expect(read(text)).toMatchObject({ name: '4090', nodes: [{ cpus: 32 }] });
  });

  it('names the line of a tab among spaces', () => {
    const text = CLEAN.replace('      clock', '\tclock');
    expect(() => read(text)).toThrow(`mine.yaml:${lineOf(text, 'clock')}: this line is indented with a tab`);
  });

  it('guesses nothing of "1,234", and counts the fence among the lines', () => {
    const text = fenced(CLEAN.replace('cpus: 32', 'cpus: "1,234"'));
    expect(() => read(text)).toThrow(
      `mine.yaml:${lineOf(text, 'cpus')}: nodes[0].cpus: must be a number, not the text "1,234"`,
    );
  });
});
