// Has a release make its fixtures, and saves what it answers about them. pin.js runs this.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'libsql';
import { serveClass } from '../../support/class';
import { lanelab, scratchFolder, serve } from '../../support/lab';
import { setup as buildStandIn } from '../../support/stand-in';
import { GROUPS, namesIn } from '../names/groups';
import { openAlone, openClass, readClass, readMember } from '../read-class';
import { openContent, readContent } from '../read-content';
import { OWN_LESSON, releaseOf } from '../releases';
import { whileServing } from '../requests';
import { standInComputer } from '../stand-in-computer';
import { playAlone, playClass } from './play-class';

async function onStandIn(args, release) {
  const all = [...args, '--lesson', OWN_LESSON, '--content', release.content];
  const { code, stderr } = await lanelab(all, standInComputer());
  if (code !== 0) throw new Error(stderr);
}

async function makeRecording(release) {
  mkdirSync(dirname(release.recording), { recursive: true });
  await onStandIn(['record', release.recording, '--name', 'The stand-in driver, which is no GPU'], release);
}

/** Gives the members' codes. */
async function makeClass(release) {
  const data = scratchFolder();
  await onStandIn(['rehearse', '--data', data], release);
  const starting = serveClass({ data, args: ['--content', release.content], env: standInComputer() });
  const codes = await whileServing(starting, (lab) => playClass(lab, release));
  await whileServing(serve({ data }), playAlone);

  // One file must hold it all, with nothing left in the write-ahead log.
  const database = new Sqlite(join(data, 'lanelab.db'));
  database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
  mkdirSync(release.data);
  for (const file of ['lanelab.db', 'rehearsal.json'])
    copyFileSync(join(data, file), join(release.data, file));
  return codes;
}

/** Spreads only the outer levels over lines, which keeps a file of results both small and searchable. */
function formatJson(value, levels, indent = '') {
  if (levels === 0 || typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const lines = Object.entries(value).map(([key, item]) => {
    const label = isList ? '' : `${JSON.stringify(key)}: `;
    return `\n${inner}${label}${formatJson(item, levels - 1, inner)}`;
  });
  return isList ? `[${lines.join()}\n${indent}]` : `{${lines.join()}\n${indent}}`;
}

function save(file, value, levels) {
  const withoutUndefined = JSON.parse(JSON.stringify(value));
  writeFileSync(file, `${formatJson(withoutUndefined, levels)}\n`);
}

export async function pinRelease(commit) {
  const release = releaseOf(commit);
  if (!existsSync(release.lesson))
    throw new Error(`First copy the last content folder to ${release.content}.`);
  if (existsSync(release.data)) throw new Error(`${commit} is already pinned.`);

  buildStandIn();
  await makeRecording(release);
  const codes = await makeClass(release);
  const answers = await whileServing(openClass(release), (lab) => readClass(lab, codes));
  answers.alone = await whileServing(openAlone(release), readMember);
  save(release.classAnswers, { codes, answers }, 4);
  save(release.contentAnswers, await whileServing(openContent(release), readContent), 3);

  const names = {};
  for (const group of Object.keys(GROUPS)) names[group] = await namesIn(group, release);
  save(release.names, names, 3);
}
