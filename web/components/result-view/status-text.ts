import type { Status } from '../../../labs/result/result';

/** What every lesson says about a run that did not end well. The run's own reason stands between the two. */
export const STATUS_TEXT: Record<Exclude<Status, 'ok'>, { title: string; meaning: string }> = {
  corrupt: {
    title: 'The data arrived wrong.',
    meaning:
      'CUDA reported no error, but the check after the copy failed. A speed means nothing when the bytes are ' +
      'wrong, so the lab reports none. If this repeats, suspect the card’s seating, a riser, or overclocked memory.',
  },
  hung: {
    title: 'The run hung.',
    meaning:
      'Some work never finished. Each run has a process of its own, which has now been ended, so the lab is ' +
      'unharmed and you can try again. If it repeats, check that nvidia-smi still answers.',
  },
  failed: {
    title: 'The run failed.',
    meaning: 'Nothing is lost, and the next run starts afresh.',
  },
  unsupported: { title: 'This machine cannot run that.', meaning: '' },
  cancelled: { title: 'Stopped.', meaning: '' },
};
