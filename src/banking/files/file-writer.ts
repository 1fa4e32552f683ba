import { Injectable } from '@nestjs/common';
import { PaymentsWriter } from '../../payments/payments-writer.js';
import { Hook } from '../../platform/database/hook.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { dequeue } from '../../platform/jobs/enqueue.js';
import { BankFile } from './bank-file.entity.js';
import { writeFileXml } from './file-xml.js';
import { wakeConnection } from './sending/send-job.js';
import type { WorkingFile } from './working-file.js';

// An upgraded database has XML for queued files, which is wrong once a payment is taken out.
const UPDATE_FILES = prepared(`
  UPDATE bank_files SET status = f.status, attempts = f.attempts, sending_until = f."sendingUntil",
    stopped_by = f."stoppedBy", last_error = f."lastError", submitted_at = f."submittedAt",
    uploads = f.uploads, upload_state = f."uploadState", retry_at = f."retryAt",
    execution_date = f."executionDate", count = f.count, totals = f.totals, is_held = f."isHeld",
    cancelled_while_held = f."cancelledWhileHeld",
    xml = CASE WHEN f.count = bank_files.count THEN xml END
  FROM json_to_recordset($1) AS f ("tenantId" uuid, id uuid, status text, attempts int,
    "sendingUntil" timestamptz, "stoppedBy" text, "lastError" text, "submittedAt" timestamptz,
    uploads int, "uploadState" text, "retryAt" timestamptz,
    "executionDate" date, count int, totals jsonb, "isHeld" boolean, "cancelledWhileHeld" uuid[])
  WHERE (bank_files.tenant_id, bank_files.id) = (f."tenantId", f.id)`);

/** By itself, only for a change that touches no payment. */
export function saveFiles(tx: Transaction, files: BankFile[]): void {
  tx.send(UPDATE_FILES, [JSON.stringify(files)]);
}

/** Saves locked files with their payments, and tells their plans. */
@Injectable()
export class FileWriter {
  readonly paymentsChanged = new Hook<[tenantId: string, files: WorkingFile[]]>();

  constructor(private readonly payments: PaymentsWriter) {}

  /** A fixed number of statements, and two more for each file that is submitted for the first time. */
  async save(tx: Transaction, tenantId: string, files: WorkingFile[]): Promise<void> {
    const changedFiles = files.filter(({ file, original }) => file !== original);
    if (changedFiles.length > 0) {
      saveFiles(
        tx,
        changedFiles.map(({ file }) => file),
      );
      const stopped = changedFiles.filter(
        ({ file, original }) => file.stoppedBy !== original.stoppedBy,
      );
      dequeue(
        tx,
        stopped.map(({ file }) => file.id),
      );
      // An upload that is still on a bank's server is removed at once.
      for (const { file } of stopped) if (file.uploadState !== null) wakeConnection(tx, file);
    }

    for (const working of changedFiles) {
      if (working.original.status === 'queued' && working.file.status === 'submitted')
        await writeFileXml(tx, working);
    }

    const changes = files.flatMap((file) => file.changes);
    if (changes.length === 0) return;
    await this.payments.save(tx, tenantId, changes);
    const affected = files.filter((file) => file.changes.length > 0);
    await this.paymentsChanged.run(tx, tenantId, affected);
  }
}
