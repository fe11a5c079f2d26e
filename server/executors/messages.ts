// What passes between the server and whatever carries out a run: a child process or a worker thread.
import type { Machine } from '../../labs/machine/schema';
import type { Ending, Progress } from '../../labs/result/events';
import type { Result } from '../../labs/result/result';
import type { PhaseRequest } from '../../labs/run/executor';
import type { ExperimentRequest } from '../../labs/run/request';
import type { Missing } from '../../labs/run/target';

/** A child ends after one phase. After a survey it waits, for a phase or for the end of its input. A whole `run` is for a cluster's agent. */
export type ToChild =
  | { type: 'survey'; runFollows?: boolean }
  | { type: 'phase'; request: PhaseRequest }
  | { type: 'run'; request: ExperimentRequest };

export type Reply =
  | Progress
  | { type: 'machine'; machine: Machine; uuids: string[] }
  | { type: 'missing'; missing: Missing }
  | { type: 'started' }
  | { type: 'result'; result: Result }
  | { type: 'end'; ending: Ending };

export const isProgress = (reply: Reply): reply is Progress =>
  ['step', 'sample', 'measurement'].includes(reply.type);

/** The leading newline parts a reply from anything that a library has printed. */
export const replyLine = (reply: Reply) => `\n${JSON.stringify(reply)}\n`;
