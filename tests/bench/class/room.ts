// One class in progress: its clock, its members' requests, and what is measured of them.
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { seededRandom } from '../../../labs/simulator/random';
import { Ledger } from './ledger';

export class Room {
  random = seededRandom(1);
  /** In ms, of every request but the flooder's and those that wait for a simulation or a marking. */
  replyTimes = [];
  /** In ms, from asking for a lesson's simulated run to its result. */
  runTimes = [];
  errors = [];
  ledgers = [];
  ending = new AbortController();
  over = this.ending.signal;

  /** `exercises` are those of the class's assignment. */
  constructor(
    readonly lab,
    readonly exercises,
  ) {
    setMaxListeners(0, this.over);
  }

  pause(least, most = least, signal = this.over) {
    return setTimeout(least + this.random() * (most - least), undefined, { signal });
  }

  /** The end of the class aborts every pause and breaks every request, which is no error. */
  carryOn(activity) {
    return activity.catch((error) => {
      if (!this.over.aborted) this.errors.push(error.message);
    });
  }

  /** An ordinary request, whose time counts. */
  async send(client, ...request) {
    const start = performance.now();
    const { status, body } = await client.send(...request);
    this.replyTimes.push(performance.now() - start);
    if (status >= 400) throw new Error(`${request[1]}: ${body.error.message}`);
    return body;
  }

  /** Joins, and asks for what a page does as it loads. */
  async enter(nickname) {
    const start = performance.now();
    const client = await this.lab.student(nickname);
    this.replyTimes.push(performance.now() - start);
    client
      .stream('/news', this.over)
      .next()
      .catch(() => undefined);
    for (const path of ['/course', '/me', '/machines', '/assignments']) await this.send(client, 'GET', path);
    const ledger = new Ledger(client);
    this.ledgers.push(ledger);
    return ledger;
  }
}
