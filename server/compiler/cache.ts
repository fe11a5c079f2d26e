// What the compiler has made before, in a folder, under the hash of all that went into it.
import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { MiB } from '../../labs/basics/units';
import { Recent } from '../basics/recent';

const MAX_BYTES_ON_DISK = 400 * MiB;
const KEPT_IN_MEMORY = 24;

export class Cache {
  private readonly recent = new Recent<unknown>(KEPT_IN_MEMORY);

  /** `version` names the compiler's own code, so that a new lab never uses what an old one made. */
  constructor(
    private readonly folder: string,
    private readonly version: string,
  ) {}

  async remember<T>(inputs: unknown, make: () => Promise<T>): Promise<T> {
    const key = createHash('sha256')
      .update(JSON.stringify([this.version, inputs]))
      .digest('hex');
    const known = this.recent.get(key) ?? this.read(key);
    if (known !== undefined) return this.recent.set(key, known) as T;
    const made = await make();
    this.recent.set(key, made);
    this.write(key, made);
    return made;
  }

  private read(key: string): unknown {
    const path = join(this.folder, key);
    if (!existsSync(path)) return undefined;
    try {
      const now = new Date();
      utimesSync(path, now, now);
      return deserialize(readFileSync(path));
    } catch {
      // Damaged, or just removed by another lab. It is made again.
      return undefined;
    }
  }

  private write(key: string, value: unknown): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const unfinished = join(this.folder, randomUUID());
      writeFileSync(unfinished, serialize(value));
      renameSync(unfinished, join(this.folder, key));
      this.removeOldest();
    } catch {
      // A full or read-only disk only makes the next compilation slower.
    }
  }

  private removeOldest(): void {
    const newestFirst = readdirSync(this.folder)
      .map((name) => ({ path: join(this.folder, name), stats: statSync(join(this.folder, name)) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let bytes = 0;
    for (const { path, stats } of newestFirst) {
      bytes += stats.size;
      if (bytes > MAX_BYTES_ON_DISK) rmSync(path);
    }
  }
}
