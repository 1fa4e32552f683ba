import type { Queryable } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Refusal, type RefusalFields, notFound } from '../../../platform/errors/refusal.js';
import { changedMeanwhile } from '../../../platform/http/version.js';
import { wasEverKept } from '../../accounts/kept-accounts.js';
import { type Line, readLines } from '../../statements/lines/line-store.js';
import { lockReconciliation } from '../reconciliation-lock.js';
import { periodClosed } from '../ties/closed-lines.js';
import { viewLine } from './line-list.js';

export const mismatch = (detail: string, fields?: RefusalFields): Refusal =>
  new Refusal('item_mismatch', detail, fields);

export async function findLine(db: Queryable, tenantId: string, id: string): Promise<Line> {
  const [line] = await readLines(db, tenantId, [id]);
  if (!line) throw notFound('line');
  return line;
}

export async function requireAsSeen(
  tx: Transaction,
  tenantId: string,
  id: string,
  version: string | undefined,
): Promise<void> {
  if (version !== undefined && version !== (await viewLine(tx, tenantId, id)).version)
    throw changedMeanwhile('The line');
}

/** For any action on it, which a closed day allows none of. */
export async function lockLine(tx: Transaction, tenantId: string, id: string): Promise<Line> {
  lockReconciliation(tx, tenantId);
  const line = await findLine(tx, tenantId, id);
  if (line.isClosed) throw periodClosed(id);
  return line;
}

/** Operators who race take turns here, so the second finds nothing open. */
export async function lockOpenLine(
  tx: Transaction,
  tenantId: string,
  id: string,
  version: string | undefined,
): Promise<Line> {
  const line = await lockLine(tx, tenantId, id);
  await requireAsSeen(tx, tenantId, id, version);
  if (line.open !== '0') return line;
  throw new Refusal(
    'line_not_open',
    `The line is ${line.dismissed ? 'dismissed' : 'explained'} already. Reopen it to change that.`,
  );
}

export function bankAccountOfLine({ bankAccountId }: Line): string {
  if (bankAccountId) return bankAccountId;
  throw mismatch(
    "The line's statement belongs to no bank account. Add that, or assign the statement, first.",
  );
}

export async function requireKept(
  db: Queryable,
  tenantId: string,
  bankAccountId: string,
  account: string,
): Promise<void> {
  if (await wasEverKept(db, tenantId, bankAccountId, account)) return;
  throw mismatch(`No account named "${account}" is, or has been, kept at this bank account.`);
}
