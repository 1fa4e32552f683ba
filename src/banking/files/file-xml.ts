import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { endToEndIdOf, toBankId, toBatchId } from '../../payments/bank-ids.js';
import { instructedOf } from '../../payments/instructed.js';
import type { Payment } from '../../payments/payment.entity.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import type { BankAccount } from '../accounts/bank-account.entity.js';
import { readBankAccounts } from '../accounts/bank-accounts.js';
import { type Batch, writePain001 } from '../formats/iso20022/writing/pain001.js';
import { BankFile } from './bank-file.entity.js';
import { mayStillBeSent } from './sending/outgoing-files.js';
import type { WorkingFile } from './working-file.js';

const READ = statement<BankFile>(
  'SELECT status, xml FROM bank_files WHERE tenant_id = $1 AND id = $2',
);

const WRITE = statement('UPDATE bank_files SET xml = $3 WHERE tenant_id = $1 AND id = $2');

const NOTE_DOWNLOAD = statement(
  'UPDATE bank_files SET was_downloaded = true WHERE tenant_id = $1 AND id = $2 AND NOT was_downloaded',
);

/** Fixes the bytes of a file that is being submitted for the first time. */
export async function writeFileXml(tx: Transaction, working: WorkingFile): Promise<void> {
  const { tenantId, id, executionDate, categoryPurpose, batchBooking } = working.file;
  const payments = working.paymentsIn();
  const payerIds = new Set(payments.map(({ bankAccountId }) => bankAccountId));
  const xml = await writePain001({
    messageId: toBankId(id),
    createdAt: working.lockedAt,
    executionDate,
    categoryPurpose,
    batchBooking,
    batches: batchesOf(payments, await readBankAccounts(tx, tenantId, [...payerIds])),
  });
  tx.send(WRITE, [tenantId, id, xml]);
}

/** Only once the file is submitted: a copy of a queued one could be uploaded after an abort. */
export async function readFileXml(
  db: Queryable,
  tenantId: string,
  fileId: string,
): Promise<string> {
  const [file] = await db.query(READ, [tenantId, fileId]);
  if (!file) throw notFound('bank file');
  if (file.status === 'submitted' && file.xml !== null) return file.xml;
  throw new Refusal(
    'file_not_submitted',
    `The file is ${file.status}. Only a submitted one can be downloaded.`,
  );
}

/** Not while a connection may send it, or it could reach the bank both by that and by hand. */
export async function downloadFileXml(
  tx: Transaction,
  author: Author,
  fileId: string,
): Promise<string> {
  const { tenantId } = author;
  const [file] = await tx.find(BankFile, { where: { tenantId, id: fileId } });
  if (!file?.connection || !mayStillBeSent(file)) {
    const xml = await readFileXml(tx, tenantId, fileId);
    tx.send(NOTE_DOWNLOAD, [tenantId, fileId]);
    recordHistory(tx, author, { action: 'file.downloaded', subject: fileId });
    return xml;
  }
  const advice = file.status === 'queued' ? ' To upload it by hand, release it.' : '';
  throw new Refusal(
    'send_in_progress',
    `The connection "${file.connection}" may still send the file.${advice}`,
  );
}

/** A file that an earlier version queued may have several. */
export function batchesOf(payments: Payment[], payers: BankAccount[]): Batch[] {
  const debtors = new Map(payers.map(({ id, holder }) => [id, holder]));

  const batches = new Map<string, Batch>();
  for (const payment of payments) {
    const [{ uetr, scheme, instruction }, { asset: currency, units }] = [
      payment,
      instructedOf(payment),
    ];
    const debtor = debtors.get(payment.bankAccountId);
    if (!debtor) throw new Error("A payment's bank account is gone");
    const batchId = toBatchId(payment.fileId, payment.batch);
    const priority = instruction.priority ?? 'normal';
    const batch = batches.get(batchId) ?? {
      batchId,
      currency,
      accountCurrency: payment.asset,
      debtor,
      scheme,
      priority,
      transfers: [],
    };
    batch.transfers.push({
      ...instruction,
      endToEndId: endToEndIdOf(payment),
      uetr,
      units,
    });
    batches.set(batchId, batch);
  }
  return [...batches.values()];
}
