import { filesUnder, fingerprintOf } from './folder-tree';

const EVERY_MS = 500;
/** Of any other file only the name is watched, since it may be the server's own log. */
const CONTENT_FILE = /\.(md|ya?ml|json|svg|cu)$/i;

/** A text that changes whenever a content file is added, saved or removed. */
function snapshotOf(folder: string): string {
  return filesUnder(folder)
    .map((file) => (CONTENT_FILE.test(file) ? `${file} ${fingerprintOf(file)}` : file))
    .join();
}

/**
 * Gives a function that stops watching. It polls, since editors save by renaming, and a cluster's file system
 * reports no changes.
 */
export function watchContent(folder: string, onChange: () => void): () => void {
  let seen = snapshotOf(folder);
  const timer = setInterval(() => {
    const now = snapshotOf(folder);
    if (now === seen) return;
    seen = now;
    onChange();
  }, EVERY_MS);
  return () => clearInterval(timer);
}
