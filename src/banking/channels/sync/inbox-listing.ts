import { posix } from 'node:path';
import type { Stats } from 'ssh2';
import { ON_SERVER } from '../connections/inbox-file.entity.js';
import type { Reading } from '../connections/inbox-files.js';
import type { SftpSession } from '../sftp/sftp-session.js';

export interface ListedFile {
  name: string;
  path: string;
  size: number;
  /** In whole seconds, by the server's clock. */
  modifiedAt: number;
  version: string;
}

/** The inbox's files in name order, without folders and files that are still being put there. */
export async function listInbox(
  session: SftpSession,
  inbox: string,
): Promise<Map<string, ListedFile>> {
  const files: ListedFile[] = [];
  for (const { filename: name, attrs } of await session.list(inbox)) {
    if (name.endsWith('.part') || name.includes('\0')) continue;
    const path = posix.join(inbox, name);
    const stats = attrs.isSymbolicLink() ? await session.stat(path).catch(() => undefined) : attrs;
    if (!stats || isSpecial(stats)) continue;
    const { size = 0, mtime: modifiedAt = 0 } = stats;
    files.push({ name, path, size, modifiedAt, version: `${size}@${modifiedAt}` });
  }
  files.sort((a, b) => (a.name < b.name ? -1 : 1));
  return new Map(files.map((file) => [file.name, file]));
}

/** Not simply "no regular file", as some servers do not say what an entry is. */
function isSpecial(stats: Stats): boolean {
  return stats.isDirectory() || stats.isFIFO() || stats.isSocket() || stats.isCharacterDevice();
}

/**
 * New and changed files, then those that could not be fetched before. These take turns, so that one
 * on which the server hangs holds up no other.
 */
export function filesToFetch(listed: Map<string, ListedFile>, readings: Reading[]): ListedFile[] {
  const onServer = readings.filter(({ goneId }) => goneId === ON_SERVER);
  const known = new Map(onServer.map((reading) => [reading.name, reading]));
  const changed = [...listed.values()].filter(({ name, version }) => {
    const reading = known.get(name);
    return !reading || (reading.version !== null && reading.version !== version);
  });
  const retried = onServer.filter(({ version }) => version === null);
  return [...changed, ...retried.flatMap(({ name }) => listed.get(name) ?? [])];
}
