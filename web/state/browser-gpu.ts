import { signal } from '@lit-labs/signals';
import { messageOf } from '../../labs/basics/errors';
import type { Adapter } from '../../labs/result/result';
import { findAdapter } from '../webgpu/device/adapter';

/** The browser's own GPU, or the sentence that says why it has none. It has neither until the browser has answered. */
interface BrowserGpu {
  adapter?: Adapter;
  missing?: string;
}

const answer = signal<BrowserGpu>({});
let asked = false;

/** The browser is first asked when a page needs to know. */
export function browserGpu(): BrowserGpu {
  if (!asked) {
    asked = true;
    findAdapter(navigator.gpu).then(
      (adapter) => answer.set({ adapter }),
      (error: unknown) => answer.set({ missing: messageOf(error) }),
    );
  }
  return answer.get();
}
