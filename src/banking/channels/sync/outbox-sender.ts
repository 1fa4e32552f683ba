import { Inject, Injectable } from '@nestjs/common';
import { toBankId } from '../../../payments/bank-ids.js';
import { Database } from '../../../platform/database/database.js';
import { LOGGER, type Logger } from '../../../platform/observability/logger.js';
import { FileWriter } from '../../files/file-writer.js';
import { lockFile } from '../../files/lock-files.js';
import { type DueFile, dueFiles } from '../../files/sending/outgoing-files.js';
import type { WorkingFile } from '../../files/working-file.js';
import type { Lease } from '../connections/connection-lease.js';
import { Dispatcher } from '../dispatcher.js';
import { SftpTransport } from '../sftp/sftp-transport.js';
import { type Sync, describeFailure } from './sync.js';

const FIRST_RETRY_MS = 1000;

/** Sends a connection's due files one by one, so that a cut leaves at most one in doubt. */
@Injectable()
export class OutboxSender {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly writer: FileWriter,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Takes on some of them. True if that got anything done, and so there may be more. */
  async sendDue(sync: Sync): Promise<boolean> {
    const { lease } = sync;
    let isAnyDone = false;
    for (const file of await dueFiles(this.database.for(lease.tenantId), lease)) {
      if (!sync.isOn()) break;
      try {
        if (await this.attend(sync, file)) isAnyDone = true;
      } catch (error) {
        // Put back with a pause, so that it holds up no other.
        const lastError = describeFailure(error, this.logger);
        await this.change(lease, file, (working) => {
          if (!working.mayStillBeSent && working.file.uploadState === null) return;
          working.update({ lastError });
          retryLater(working, lease);
        });
      }
    }
    return isAnyDone;
  }

  /** Sends the file, or if its sending was stopped, takes its upload off the server. */
  private async attend({ lease, session, pgp }: Sync, file: DueFile): Promise<boolean> {
    const transport = new SftpTransport(session, lease, pgp);
    if (file.stoppedBy !== null) {
      await transport.discard(toBankId(file.id), file.uploads);
      await this.change(lease, file, (working) =>
        working.update({ uploadState: null, lastError: null }),
      );
      return true;
    }
    // Before the file is submitted, so that with an expired key it can still be cancelled.
    if (file.uploadState !== 'staged') await pgp?.requireUsable();
    return this.dispatcher.send({
      tenantId: lease.tenantId,
      fileId: file.id,
      transport,
      retryLater: (_tx, working) => retryLater(working, lease),
    });
  }

  private change(
    { tenantId }: Lease,
    { id }: DueFile,
    edit: (working: WorkingFile) => void,
  ): Promise<void> {
    return this.database.for(tenantId).transaction(async (tx) => {
      const working = await lockFile(tx, tenantId, id);
      edit(working);
      await this.writer.save(tx, tenantId, [working]);
    });
  }
}

/** Waits as long again as the file has been failing, which doubles the pause each time. */
function retryLater(working: WorkingFile, { pollSeconds }: Lease): void {
  const now = working.lockedAt.getTime();
  const failingMs = now - (working.file.submittedAt ?? working.file.createdAt).getTime();
  const pauseMs = Math.min(Math.max(failingMs, FIRST_RETRY_MS), pollSeconds * 1000);
  working.update({ retryAt: new Date(now + pauseMs) });
}
