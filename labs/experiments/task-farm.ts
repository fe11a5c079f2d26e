import { at, range } from '../basics/lists';
import { KiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { threadPerItem } from '../kernels/grids';
import { churnAsOneStep, foldWords } from '../kernels/churn';
import { splitEvenly } from '../measure/split';
import { subrangeOfItems, WORD } from '../runtime/memory';
import { addPatterns, advancePattern, mapPattern, POISON } from '../runtime/pattern';
import { concludeScaling, SCALING_FACTS, SCALING_OUTCOMES, scalingOutcomes } from '../scaling/conclude';
import { measureScaling, scalingParams, type Problem } from '../scaling/measure';
import { queueChurn } from '../team/churn';
import type { Team } from '../team/team';

export default defineExperiment({
  id: 'task-farm',
  version: 1,
  title: 'Farm out independent tasks',
  summary:
    'Splits tasks that never talk to each other over the devices, and brings their results back: all of them, or after adding them up on the GPU.',
  params: {
    ...scalingParams([1, 2, 4, 6, 8]),
    size: param.size('Results, at 4 bytes a task', { min: 64 * KiB, max: 256 * MiB, initial: 3 * MiB }),
    work: param.integer('Steps in a task', { min: 1, max: 200_000, initial: 80_000 }),
    reduceOn: param.choice('Reduce on', ['cpu', 'gpu'], 'cpu'),
    shrink: param.integer('Results added into one', { min: 2, max: 256, initial: 64 }),
  },
  needs: { team: true },
  facts: { ...SCALING_FACTS, readBack: fact('B', 'What crosses the bus, for the usual amount of work') },
  outcomes: SCALING_OUTCOMES,
  outcomesFor: scalingOutcomes,

  measure(lab, params) {
    const { work, reduceOn } = params;
    const rows = reduceOn === 'gpu' ? params.shrink : 1;

    async function large(team: Team, growth: number): Promise<Problem> {
      const answers = splitEvenly(Math.floor((growth * params.size) / WORD / rows), team.size);
      const onHost = team.allocate(
        'onHost',
        (at(answers, -1).start + at(answers, -1).count) * WORD,
        team.leader,
        'pinned',
      );
      const farms = team.members.map((member) => {
        const share = at(answers, member.index);
        const input = team.allocate(`input${member.index}`, share.count * rows * WORD, member);
        const results = team.allocate(`results${member.index}`, input.bytes, member);
        const answer = rows > 1 ? team.allocate(`sums${member.index}`, share.count * WORD, member) : results;
        const pattern = lab.verifier.newPattern();
        const done = mapPattern(pattern, ...churnAsOneStep(work));
        const wanted = range(rows)
          .map((row) => advancePattern(done, row * share.count))
          .reduce(addPatterns);
        return { member, input, results, answer, pattern, wanted, home: subrangeOfItems(onHost, share) };
      });
      for (const { member, input, pattern } of farms) await lab.verifier.fill(input, member.stream, pattern);
      await lab.verifier.poison(onHost, team.leader.stream);
      return {
        reset: () => farms.forEach(({ member, answer }) => team.memset(member, answer, POISON)),
        run() {
          for (const { member, input, results } of farms) queueChurn(team, member, results, input, work);
          for (const { member, results, answer, home } of farms) {
            const words = answer.bytes / WORD;
            if (rows > 1)
              team.launch(member, foldWords, threadPerItem(words), {
                output: answer,
                input: results,
                words,
                rows,
              });
            team.copy(member, home, answer);
          }
        },
        async check() {
          const verdicts = [];
          for (const { member, home, wanted } of farms)
            verdicts.push(await lab.verifier.check(home, wanted, member.stream));
          return verdicts.find(Boolean);
        },
      };
    }
    return measureScaling(lab, params, { large });
  },

  conclude: (readings, params, topology) =>
    concludeScaling(readings, params, topology, () => ({
      readBack: params.size / (params.reduceOn === 'gpu' ? params.shrink : 1),
    })),
});
