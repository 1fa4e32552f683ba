import { posix } from 'node:path';
import { type Parcel, type Receipt, type Transport, TransportError } from '../transport.js';
import type { Pgp } from './pgp.js';
import type { SftpSession } from './sftp-session.js';

// Each attempt clears up after the one before, unless it too is cut off first.
const EARLIER_UPLOADS_CLEARED = 5;

export interface Folders {
  outbox: string;
  staging: string | null;
}

/**
 * Puts a file's name in the outbox at most once. A bank takes files away, so a missing one proves
 * nothing. Hence only one upload is ever staged, and a rename can use it up only once.
 */
export class SftpTransport implements Transport {
  readonly mayRepeat = false;
  private readonly staging: string;

  constructor(
    private readonly session: SftpSession,
    private readonly folders: Folders,
    private readonly pgp: Pgp | undefined,
  ) {
    this.staging = folders.staging ?? folders.outbox;
  }

  async deliver(parcel: Parcel): Promise<Receipt> {
    const part = this.pathOf(parcel.messageId, parcel.upload);
    try {
      if (!parcel.isStaged) await this.upload(parcel, part);
      if (await parcel.stage()) return await this.handOver(parcel, part);
      await this.session.remove(part);
      return { failure: 'The attempt was called off before the file was handed over.' };
    } catch (error) {
      if (error instanceof TransportError) return { failure: error.message };
      throw error;
    }
  }

  /** Removes the uploads up to this one, so that a worker which wakes from a freeze has none to rename. */
  async discard(messageId: string, lastUpload: number): Promise<void> {
    const first = Math.max(lastUpload - EARLIER_UPLOADS_CLEARED, 0) + 1;
    for (let upload = lastUpload; upload >= first; upload -= 1) {
      await this.session.remove(this.pathOf(messageId, upload));
    }
  }

  private async upload({ messageId, xml, upload }: Parcel, part: string): Promise<void> {
    // No earlier upload can be staged any more, so one that cannot be removed is only litter.
    await this.discard(messageId, upload - 1).catch(() => undefined);
    const bytes = Buffer.from(xml);
    await this.session.write(part, this.pgp ? await this.pgp.seal(bytes) : bytes);
  }

  private async handOver({ messageId }: Parcel, part: string): Promise<Receipt> {
    const name = `${messageId}.xml${this.pgp ? '.pgp' : ''}`;
    try {
      await this.session.rename(part, posix.join(this.folders.outbox, name));
      return {};
    } catch (error) {
      if (!(await this.isGone(part).catch(() => false))) throw error;
      return {
        isGone: true,
        failure:
          'The uploaded file is gone from the server, and its rename was never acknowledged. Only the bank can say whether it has the file.',
      };
    }
  }

  /** A server gives one answer for a missing file and a missing folder, and a folder may come back. */
  private async isGone(part: string): Promise<boolean> {
    const isMissing = async (path: string): Promise<boolean> => !(await this.session.stat(path));
    return !(await isMissing(this.staging)) && (await isMissing(part));
  }

  private pathOf(messageId: string, upload: number): string {
    return posix.join(this.staging, `${messageId}.${upload}.part`);
  }
}
