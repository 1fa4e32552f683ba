import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { changedMeanwhile } from '../../platform/http/version.js';
import { BankFile } from './bank-file.entity.js';
import { lockPayersOfFile, versionOfFile } from './file-versions.js';
import { FileWriter } from './file-writer.js';
import { readFileXml } from './file-xml.js';
import type { ReleasedFileView } from './files.views.js';
import { letGo } from './held-file-rules.js';
import { lockFile, lockFiles } from './lock-files.js';

/** What people do to whole files, as opposed to what the bank and the worker do. */
@Injectable()
export class FileActions {
  constructor(private readonly writer: FileWriter) {}

  async release(
    tx: Transaction,
    tenantId: string,
    fileId: string,
    seen: string | undefined,
  ): Promise<ReleasedFileView> {
    const working = await lockFile(tx, tenantId, fileId);
    if (seen !== undefined && working.file.stoppedBy !== 'release') {
      const payers = await lockPayersOfFile(tx, tenantId, fileId);
      if (seen !== versionOfFile(working.file, working.isHeld, payers))
        throw changedMeanwhile('The file');
    }
    if (working.file.status !== 'queued' && !working.isHeld) {
      throw new Refusal(
        'file_not_queued',
        `The file is ${working.file.status}, so it cannot be released.`,
      );
    }
    if (working.isBeingSent) throw new Refusal('send_in_progress', 'The file is being sent.');
    if (working.isHeld) letGo(working);
    working.submit();
    working.stopSending('release');
    await this.writer.save(tx, tenantId, [working]);
    return { fileId, xml: await readFileXml(tx, tenantId, fileId) };
  }

  /** Cancels and refunds the plan's payments, unless the bank may have them. False if it did not. */
  async cancelIfQueued(tx: Transaction, tenantId: string, planId: string): Promise<boolean> {
    const fileIds = (await tx.find(BankFile, { where: { tenantId, planId } })).map(({ id }) => id);
    const files = await lockFiles(tx, tenantId, fileIds);
    const statuses = files.map(({ file }) => file.status);
    if (statuses.includes('submitted') || !statuses.includes('queued')) return false;
    for (const working of files) working.cancel(working.paymentsIn().map(({ id }) => id));
    await this.writer.save(tx, tenantId, files);
    return true;
  }
}
