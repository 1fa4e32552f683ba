import type { FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';
import { TransportError } from '../transport.js';
import { type Done, NO_SUCH_FILE, SftpError, type SshLink } from './ssh-link.js';

// Every server must take packets of this size. Several are in flight, so that distance costs little.
const CHUNK_BYTES = 30 * 1024;
const CHUNKS_IN_FLIGHT = 16;
const MAX_LISTED_FILES = 200_000;
const END_OF_FILE = 1;

/** A signed-in SFTP session. Each request has a deadline, and fails with a `TransportError`. */
export class SftpSession {
  constructor(
    private readonly link: SshLink,
    private readonly sftp: SFTPWrapper,
  ) {
    sftp.on('error', (error: Error) => link.fail(error));
  }

  get isOpen(): boolean {
    return this.link.isOpen;
  }

  /** Throws the reason why the session ended, if it has. */
  requireOpen(): Promise<void> {
    return this.link.step('stay connected', (done) => done());
  }

  close(): Promise<void> {
    return this.link.close();
  }

  async list(folder: string): Promise<FileEntryWithStats[]> {
    const action = `list the folder ${folder}`;
    const open = (done: Done<Buffer>): void => this.sftp.opendir(folder, done);
    return this.withHandle(action, open, async (handle) => {
      const entries: FileEntryWithStats[] = [];
      for (let pages = 0; Math.max(entries.length, pages) <= MAX_LISTED_FILES; pages += 1) {
        const page = await unless(
          END_OF_FILE,
          this.link.step<FileEntryWithStats[]>(action, (done) => this.sftp.readdir(handle, done)),
        );
        if (!page) return entries;
        entries.push(...page);
      }
      throw new TransportError(`Cannot ${action}: it holds over ${MAX_LISTED_FILES} files.`);
    });
  }

  /** Undefined if nothing is there. */
  stat(path: string): Promise<Stats | undefined> {
    return unless(
      NO_SUCH_FILE,
      this.link.step<Stats>(`look up ${path}`, (done) => this.sftp.stat(path, done)),
    );
  }

  /** Reads to the end, or to just past `maxBytes`. The listed size is only a hint. */
  read(path: string, listedBytes: number, maxBytes: number): Promise<Buffer> {
    const action = `read ${path}`;
    const open = (done: Done<Buffer>): void => this.sftp.open(path, 'r', done);
    return this.withHandle(action, open, async (handle) => {
      const chunks: Buffer[] = [];
      for (let offset = 0; offset <= maxBytes;) {
        const offsets = windowFrom(offset, Math.max(listedBytes, offset) + 1);
        const window = await Promise.all(offsets.map((at) => this.readChunk(action, handle, at)));
        for (const chunk of window) {
          chunks.push(chunk);
          offset += chunk.length;
          if (chunk.length < CHUNK_BYTES) return Buffer.concat(chunks);
        }
      }
      return Buffer.concat(chunks);
    });
  }

  /** Resolves once the server has acknowledged every byte, and the closing of the file. */
  write(path: string, bytes: Buffer): Promise<void> {
    const action = `write ${path}`;
    const open = (done: Done<Buffer>): void => this.sftp.open(path, 'w', done);
    return this.withHandle(action, open, async (handle) => {
      for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES * CHUNKS_IN_FLIGHT) {
        const writes = windowFrom(offset, bytes.length).map((at) => {
          const length = Math.min(CHUNK_BYTES, bytes.length - at);
          return this.link.step(action, (done) =>
            this.sftp.write(handle, bytes, at, length, at, done),
          );
        });
        await Promise.all(writes);
      }
    });
  }

  /** OpenSSH's plain rename links and then unlinks, so two sessions that race can both succeed. */
  rename(from: string, to: string): Promise<void> {
    return this.link.step(`rename ${from} to ${to}`, (done) => {
      try {
        this.sftp.ext_openssh_rename(from, to, done);
      } catch {
        // ssh2 throws, having sent nothing, if the server does not offer the extension.
        this.sftp.rename(from, to, done);
      }
    });
  }

  /** A file that is not there counts as removed. */
  async remove(path: string): Promise<void> {
    await unless(
      NO_SUCH_FILE,
      this.link.step(`remove ${path}`, (done) => this.sftp.unlink(path, done)),
    );
  }

  /** Short only at the end of the file, though a server may answer any read with fewer bytes. */
  private async readChunk(action: string, handle: Buffer, offset: number): Promise<Buffer> {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let filled = 0;
    while (filled < CHUNK_BYTES) {
      const count = await this.link.step<number>(action, (done) =>
        this.sftp.read(handle, chunk, filled, CHUNK_BYTES - filled, offset + filled, done),
      );
      if (count === 0) break;
      filled += count;
    }
    return chunk.subarray(0, filled);
  }

  private async withHandle<Result>(
    action: string,
    open: (done: Done<Buffer>) => void,
    work: (handle: Buffer) => Promise<Result>,
  ): Promise<Result> {
    const handle = await this.link.step(action, open);
    const close = (): Promise<void> =>
      this.link.step(action, (done) => this.sftp.close(handle, done));
    const result = await work(handle).catch(async (error: unknown) => {
      await close().catch(() => undefined);
      throw error;
    });
    await close();
    return result;
  }
}

/** The offsets of the chunks that are asked for together. */
function windowFrom(start: number, end: number): number[] {
  const length = Math.min(Math.ceil((end - start) / CHUNK_BYTES), CHUNKS_IN_FLIGHT);
  return Array.from({ length }, (_, index) => start + index * CHUNK_BYTES);
}

/** Turns one status of the server's into undefined. */
async function unless<Result>(status: number, step: Promise<Result>): Promise<Result | undefined> {
  try {
    return await step;
  } catch (error) {
    if (error instanceof SftpError && error.status === status) return undefined;
    throw error;
  }
}
