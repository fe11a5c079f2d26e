import type { Lesson } from '../../labs/lesson/lesson';
import { pacer } from '../basics/pace';
import type { OverviewStore } from '../store/overview-store';

interface Entry<Value> {
  stamp: string | undefined;
  lesson: Lesson | undefined;
  value: Value;
}

/**
 * Something that is worked out from each student's work in one lesson. The dashboard asks for a whole class every few
 * seconds, so a student is read again only once their work, or the lesson, has changed.
 */
export class WorkCache<Value> {
  private readonly entries = new Map<string, Entry<Value>>();

  constructor(private readonly store: Pick<OverviewStore, 'stamps'>) {}

  /** In the order of `wanted`. Other requests are let in while it reads. */
  async all<Wanted extends { learner: string; lesson?: Lesson }>(
    wanted: Wanted[],
    read: (one: Wanted) => Value,
  ): Promise<Value[]> {
    const pace = pacer();
    const stamps = this.store.stamps(wanted.map(({ learner, lesson }) => [learner, lesson?.id ?? '']));
    const values: Value[] = [];
    for (const [index, one] of wanted.entries()) {
      const { learner, lesson } = one;
      const stamp = stamps[index];
      let entry = this.entries.get(learner);
      if (!entry || entry.stamp !== stamp || entry.lesson !== lesson) {
        await pace();
        entry = { stamp, lesson, value: read(one) };
        this.entries.set(learner, entry);
      }
      values.push(entry.value);
    }
    return values;
  }
}
