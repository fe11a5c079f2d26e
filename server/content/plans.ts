import { z } from 'zod';
import type { WorkshopPlan } from '../../labs/api/class';
import { parseYaml } from '../files/yaml';

/** A workshop's timetable. */
export function parsePlan(
  id: string,
  text: string,
  file: string,
  lessons: ReadonlySet<string>,
): WorkshopPlan {
  const slot = z
    .strictObject({
      minutes: z.int().min(1).max(600),
      lesson: z
        .string()
        .refine((lesson) => lessons.has(lesson), 'there is no such lesson')
        .optional(),
      activity: z.string().optional(),
      note: z.string().optional(),
    })
    .refine(({ lesson, activity }) => !lesson !== !activity, 'give either a "lesson" or an "activity"');
  const plan = z.strictObject({
    version: z.literal(1, 'this lab reads plans of "version: 1"'),
    title: z.string().min(1),
    summary: z.string().default(''),
    steps: z.array(slot).min(1).max(100),
  });
  const { title, summary, steps } = parseYaml(plan, text, file);
  return { id, title, summary, steps };
}
