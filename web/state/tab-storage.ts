// Text that lasts as long as the tab, through reloads. A browser may refuse to keep any, and the pages work without it.

const nameOf = (key: string) => `lanelab-${key}`;

export function readFromTab(key: string): string | undefined {
  try {
    return sessionStorage.getItem(nameOf(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** No text removes the entry. Gives whether the browser did as asked. */
export function writeToTab(key: string, text: string | undefined): boolean {
  try {
    if (text === undefined) sessionStorage.removeItem(nameOf(key));
    else sessionStorage.setItem(nameOf(key), text);
    return true;
  } catch {
    return false;
  }
}
