import { signal, type Signal } from '@lit-labs/signals';

/**
 * Keeps a field in a signal, so that a component which reads it while rendering renders again when it is assigned.
 * Only assignment is noticed: replace a list, map or object, and never change it in place.
 */
export function tracked(prototype: object, name: string): void {
  const signals = new WeakMap<object, Signal.State<unknown>>();
  function signalOf(owner: object): Signal.State<unknown> {
    const state = signals.get(owner) ?? signal<unknown>(undefined);
    signals.set(owner, state);
    return state;
  }
  Object.defineProperty(prototype, name, {
    get(this: object) {
      return signalOf(this).get();
    },
    set(this: object, value: unknown) {
      signalOf(this).set(value);
    },
  });
}
