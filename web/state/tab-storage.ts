// Text that lasts through reloads: as long as the tab, or as long as the browser keeps it. A browser may refuse to keep
// any, and the pages work without it.

type Store = 'sessionStorage' | 'localStorage';

const nameOf = (key: string) => `lanelab-${key}`;

function read(store: Store, key: string): string | undefined {
  try {
    return window[store].getItem(nameOf(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** No text removes the entry. Gives whether the browser did as asked. */
function write(store: Store, key: string, text: string | undefined): boolean {
  try {
    if (text === undefined) window[store].removeItem(nameOf(key));
    else window[store].setItem(nameOf(key), text);
    return true;
  } catch {
    return false;
  }
}

/** Drops all that the tab keeps. */
export function clearTab(): void {
  try {
    sessionStorage.clear();
  } catch {
    // Then it has kept nothing.
  }
}

export const readFromTab = (key: string) => read('sessionStorage', key);
export const writeToTab = (key: string, text: string | undefined) => write('sessionStorage', key, text);
export const readFromBrowser = (key: string) => read('localStorage', key);
export const writeToBrowser = (key: string, text: string | undefined) => write('localStorage', key, text);
