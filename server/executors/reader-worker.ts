// A worker thread that reads pastes and machine files, one after another.
import { parentPort } from 'node:worker_threads';
import { InputError } from '../../labs/basics/errors';
import type { Complaint } from '../../labs/diagnosis/definition/complaints';
import { importText } from '../../labs/import';
import { giveWayIfAsked } from '../basics/thread-priority';
import { readOwnMachine } from '../files/machine-file';

export type Reading =
  { type: 'paste'; text: string; complaint?: Complaint } | { type: 'machine'; text: string; file: string };

/** An error loses its class between threads, so bad input is a reply. Any other error ends the thread. */
export type ReaderReply = { answer: unknown } | { refusal: { code: string; message: string } };

function read(reading: Reading): ReaderReply {
  try {
    if (reading.type === 'machine') return { answer: readOwnMachine(reading.text, reading.file) };
    return { answer: JSON.stringify(importText(reading.text, reading.complaint)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { refusal: { code: error.code, message: error.message } };
  }
}

giveWayIfAsked();
parentPort?.on('message', (reading: Reading) => parentPort?.postMessage(read(reading)));
