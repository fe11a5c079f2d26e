// All that is sound in the content folders, and what is wrong with the rest.
import { isDeepStrictEqual } from 'node:util';
import type { Term } from '../../labs/api';
import type { WorkshopPlan } from '../../labs/api/class';
import type { KnownMachine } from '../../labs/run/target';
import { parseMachineFile } from '../files/machine-file';
import { readText } from '../files/read-text';
import { readGlossary, readModules, type Module } from './course-files';
import { EXTENSIONS, isBuiltInFile, machineFiles, readerFor, type ContentReader } from './folders';
import { parsePlan } from './plans';
import { readLessons, type LoadedLesson, type Render } from './read-lessons';

type Machines = ReadonlyMap<string, KnownMachine>;

export interface Content {
  modules: Module[];
  glossary: Term[];
  machines: Machines;
  plans: ReadonlyMap<string, WorkshopPlan>;
  /** In course order. */
  lessons: ReadonlyMap<string, LoadedLesson>;
  /** The ids of the lessons that are broken, and have no last good version. */
  leftOut: ReadonlySet<string>;
  /** Each as "file:line: cause". */
  problems: string[];
  /** Likewise, of files that are served all the same. A lesson's are here only if it was rendered. */
  warnings: string[];
  /** What is served in place of each broken file, as sentences. */
  consequences: string[];
}

/** Most of the course needs the built-in machines, so one stands in for a broken file that would replace it. */
function inPlaceOfMachine(reader: ContentReader, id: string, broken: string, lastGood?: KnownMachine) {
  const file = isBuiltInFile(broken) ? undefined : machineFiles(readerFor()).get(id);
  const builtIn = file ? parseMachineFile(id, readText(file), file) : undefined;
  if (!builtIn || (lastGood && !isDeepStrictEqual(lastGood, builtIn)))
    return reader.fallBack(`The machine "${id}"`, lastGood, 'So is any lesson that needs it.');
  reader.consequences.push(`The built-in machine "${id}" stands in for yours.`);
  return builtIn;
}

function readMachines(reader: ContentReader, lastGood?: Machines): Machines {
  const machines = new Map<string, KnownMachine>();
  for (const [id, file] of machineFiles(reader)) {
    const machine =
      reader.read(file, (text) => parseMachineFile(id, text, file)) ??
      inPlaceOfMachine(reader, id, file, lastGood?.get(id));
    if (machine) machines.set(id, machine);
  }
  // The same map tells a lesson that it need not be rendered again.
  return lastGood && isDeepStrictEqual(machines, lastGood) ? lastGood : machines;
}

/** A lesson's last good version may name a machine whose file has gone. */
function withMachinesOf(lessons: LoadedLesson[], machines: Machines): Machines {
  const stillNeeded = lessons.flatMap(({ copy, machines: compiledWith }) =>
    [...compiledWith].filter(([id]) => !machines.has(id) && copy.text.includes(id)),
  );
  return stillNeeded.length > 0 ? new Map([...machines, ...stillNeeded]) : machines;
}

/** While course.yaml is broken, a module that only it describes goes by its id. */
function withModulesOf(lessons: LoadedLesson[], modules: Module[], lastGood: Module[] = []): Module[] {
  const all = [...modules];
  for (const { outline } of lessons) {
    const id = outline.lesson.module;
    if (all.some((module) => module.id === id)) continue;
    all.push(lastGood.find((module) => module.id === id) ?? { id, title: id, summary: '' });
  }
  return all;
}

/** The timetable keeps the time of a lesson that cannot be served, and links to nothing there. */
function withOnlyLessonsOf(plan: WorkshopPlan, served: ReadonlyMap<string, unknown>): WorkshopPlan {
  const steps = plan.steps.map((step) => {
    const { lesson, ...rest } = step;
    return !lesson || served.has(lesson) ? step : { ...rest, activity: `${lesson} (not available)` };
  });
  return { ...plan, steps };
}

function readPlans(reader: ContentReader, lessons: ReadonlySet<string>, lastGood?: Content['plans']) {
  return [...reader.find('plans', ...EXTENSIONS.plans)].flatMap(
    ([id, file]) =>
      reader.read(file, (text) => parsePlan(id, text, file, lessons)) ??
      reader.fallBack(`The plan "${id}"`, lastGood?.get(id)) ??
      [],
  );
}

/** What is broken now is taken from `lastGood`, if that has it. */
export function readContent(ownFolder?: string, render?: Render, lastGood?: Content): Content {
  const reader = readerFor(ownFolder);
  const lessonFiles = reader.find('lessons', ...EXTENSIONS.lessons);
  const lessonIds = new Set(lessonFiles.keys());
  const listed = readModules(reader, lastGood?.modules);
  const glossary = readGlossary(reader, lessonIds, lastGood?.glossary);
  const machines = readMachines(reader, lastGood?.machines);
  const surroundings = { modules: listed, glossary, machines, lastGood: lastGood?.lessons, render };
  const lessons = readLessons(reader, lessonFiles, surroundings);
  const plans = readPlans(reader, lessonIds, lastGood?.plans);

  const loaded = [...lessons.values()];
  const modules = withModulesOf(loaded, listed.items, lastGood?.modules);
  const moduleIndex = ({ outline }: LoadedLesson) =>
    modules.findIndex(({ id }) => id === outline.lesson.module);
  loaded.sort((a, b) => moduleIndex(a) - moduleIndex(b) || a.outline.order - b.outline.order);
  return {
    modules,
    glossary: glossary.items,
    machines: withMachinesOf(loaded, machines),
    plans: new Map(plans.map((plan) => [plan.id, withOnlyLessonsOf(plan, lessons)])),
    lessons: new Map(loaded.map((lesson) => [lesson.outline.lesson.id, lesson])),
    leftOut: new Set([...lessonIds].filter((id) => !lessons.has(id))),
    problems: reader.problems,
    warnings: reader.warnings,
    consequences: reader.consequences,
  };
}
