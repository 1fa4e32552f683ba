import { newId } from '../../platform/database/ids.js';
import { prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { inPieces } from '../../platform/threads/packed.js';
import type { BankReport, ReportItem } from '../formats/bank-report.js';
import { UnmatchedItem } from './unmatched-item.entity.js';

const INSERT = prepared(`
  INSERT INTO unmatched_items (tenant_id, bank_message_id, type, message_id, id, item)
  SELECT $1, $2, $3, $4, u.* FROM json_to_recordset($5) AS u (id uuid, item json)`);

const CLAIM = prepared<Pick<UnmatchedItem, 'type' | 'item'>>(`
  UPDATE unmatched_items SET matched_payment_id = $3
  WHERE tenant_id = $1 AND id = $2 AND matched_payment_id IS NULL AND NOT is_line RETURNING type, item`);

export type ListedEntry = Pick<UnmatchedItem, 'id' | 'item' | 'matchedPaymentId'>;

const HAND_OVER = statement<ListedEntry>(`
  WITH lines AS (
    UPDATE unmatched_items SET is_line = true
    WHERE tenant_id = $1 AND bank_message_id = $2 AND type = 'camt.053' RETURNING *)
  SELECT id, item, matched_payment_id AS "matchedPaymentId" FROM lines ORDER BY id`);

const FORGET = statement(`
  DELETE FROM unmatched_items WHERE tenant_id = $1 AND matched_payment_id IS NULL AND item::jsonb = $2::jsonb`);

/** For a batch's debit that has come to fit. */
export function forgetUnmatched(tx: Transaction, tenantId: string, item: ReportItem): void {
  tx.send(FORGET, [tenantId, JSON.stringify(item)]);
}

export async function keepUnmatched(
  tx: Transaction,
  tenantId: string,
  bankMessageId: string,
  { type, messageId }: BankReport,
  items: ReportItem[],
): Promise<void> {
  for (const piece of inPieces(items)) {
    const rows = JSON.stringify(piece.map((item) => ({ id: newId(), item })));
    await tx.query(INSERT, [tenantId, bankMessageId, type, messageId ?? null, rows]);
  }
}

/** From now on an earlier message's statement entries are listed through their lines. Returns them. */
export function handOverToLines(
  tx: Transaction,
  tenantId: string,
  bankMessageId: string,
): Promise<ListedEntry[]> {
  return tx.query(HAND_OVER, [tenantId, bankMessageId]);
}

/** Takes the item off the list. It goes back if the transaction rolls back. */
export async function claimUnmatched(
  tx: Transaction,
  tenantId: string,
  id: string,
  paymentId: string,
): Promise<Pick<UnmatchedItem, 'type' | 'item'>> {
  const [claimed] = await tx.query(CLAIM, [tenantId, id, paymentId]);
  if (claimed) return claimed;
  const [found] = await tx.find(UnmatchedItem, { where: { tenantId, id } });
  if (!found?.matchedPaymentId) throw notFound('unmatched item');
  throw new Refusal(
    'already_matched',
    `The item was matched to payment ${found.matchedPaymentId}.`,
  );
}
