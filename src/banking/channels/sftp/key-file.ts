import { readFile, stat } from 'node:fs/promises';
import { TransportError } from '../transport.js';

// Far more than any key takes.
const MAX_KEY_BYTES = 1024 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
};

/** Keys are read at each use, so that replacing a file needs no restart. */
export async function readKeyFile(path: string): Promise<Buffer> {
  try {
    const file = await stat(path);
    if (file.isFile() && file.size <= MAX_KEY_BYTES) return await readFile(path);
  } catch (error) {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    throw keyFault(path, `cannot be read: ${CAUSES[code] ?? code}`);
  }
  throw keyFault(path, 'cannot be read: it is not a file of at most 1 MiB');
}

export function keyFault(path: string, fault: string): TransportError {
  return new TransportError(`The key file ${path} ${fault}.`);
}

export const NEEDS_PASSPHRASE = 'is protected by a passphrase, which a worker cannot type';
