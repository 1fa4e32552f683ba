import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { addTo } from '../../platform/group-by.js';
import { versionOf } from '../../platform/http/version.js';
import type { Debtor } from '../formats/iso20022/writing/pain001-parties.js';
import type { BankFile } from './bank-file.entity.js';

export type Payers = Map<string, Debtor[]>;

// A file that an earlier version queued may have several payers.
const PAYERS = `
  SELECT f.id, b.holder FROM bank_files f JOIN bank_accounts b ON b.tenant_id = f.tenant_id AND (b.id = f.bank_account_id
    OR f.bank_account_id IS NULL AND b.id IN (SELECT bank_account_id FROM payments WHERE plan_id = f.plan_id AND file_id = f.id))
  WHERE f.tenant_id = $1 AND f.id = ANY ($2) AND f.status = 'queued' ORDER BY b.id`;
const READ = statement<{ id: string; holder: Debtor }>(PAYERS);
const LOCK = statement<{ id: string; holder: Debtor }>(`${PAYERS} FOR SHARE OF b`);

/** By file, the payers' details that it would be written with. A file that has left has its bytes already. */
export function payersOfFiles(db: Queryable, tenantId: string, fileIds: string[]): Promise<Payers> {
  return read(db, READ, tenantId, fileIds);
}

/** The same, and they stay so until the transaction ends. */
export function lockPayersOfFile(
  tx: Transaction,
  tenantId: string,
  fileId: string,
): Promise<Payers> {
  return read(tx, LOCK, tenantId, [fileId]);
}

/** Payments only ever leave a file, so their number stands for them. */
export function versionOfFile(
  { id, status, count }: BankFile,
  isHeld: boolean,
  payers: Payers,
): string {
  return versionOf([id, status, count, isHeld, payers.get(id) ?? []]);
}

async function read(
  db: Queryable,
  sql: typeof READ,
  tenantId: string,
  fileIds: string[],
): Promise<Payers> {
  const payers: Payers = new Map();
  for (const { id, holder } of await db.query(sql, [tenantId, fileIds])) addTo(payers, id, holder);
  return payers;
}
