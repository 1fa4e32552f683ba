import { timeOfId } from '../../platform/database/ids.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import {
  AFTER_EVERY_ID,
  type Page,
  type PageQuery,
  toPage,
  withinPageSize,
} from '../../platform/http/paging.js';
import { amountOf } from '../messages/lines/line-store.js';
import { type UnmatchedView, factsOf } from '../messages/messages.views.js';
import type { UnmatchedItem } from '../messages/unmatched-item.entity.js';

type Row = Pick<UnmatchedItem, 'id' | 'type' | 'messageId' | 'item'> &
  (
    | { createdAt: Date; units: null; asset: null }
    | { createdAt: Date | null; units: string; asset: string }
  );

// A statement's entry is listed through its line, under the line's id.
const LIST = statement<Row>(
  withinPageSize(`
  (SELECT id, type, message_id AS "messageId", item, created_at AS "createdAt", NULL::numeric AS units, NULL AS asset
   FROM unmatched_items WHERE tenant_id = $1 AND id < $2 AND matched_payment_id IS NULL AND NOT is_line
   ORDER BY id DESC LIMIT $3)
  UNION ALL
  SELECT l.id, s.type, s.message_id, l.item,
         (SELECT created_at FROM unmatched_items WHERE tenant_id = $1 AND id = l.id), l.amount, a.asset
  FROM statement_accounts a, LATERAL (
    SELECT * FROM (
      SELECT * FROM bank_lines WHERE statement_account_id = a.id AND open <> 0 AND kind = 'entry' OFFSET 0) AS l
    WHERE id < $2 AND NOT EXISTS (SELECT FROM mentions WHERE line_id = l.id AND payment_id IS NOT NULL)
    ORDER BY id DESC LIMIT $3) AS l
  JOIN bank_statements s ON s.id = l.statement_id WHERE a.tenant_id = $1
  ORDER BY id DESC LIMIT $3`),
);

export async function listUnmatched(
  db: Queryable,
  tenantId: string,
  query: PageQuery,
): Promise<Page<UnmatchedView>> {
  const rows = await db.query(LIST, [tenantId, query.cursor ?? AFTER_EVERY_ID, query.limit + 1]);
  return toPage(rows, query, (row: Row) => {
    const { id, type, messageId, item } = row;
    const amount = row.units === null ? item.amount : amountOf(row.units, row.asset);
    const otherId = item.uetr ?? item.instructionId ?? item.batchId ?? item.fileMessageId ?? null;
    const createdAt = row.createdAt ?? timeOfId(id);
    return {
      id,
      type,
      messageId,
      kind: item.kind,
      ...factsOf({ ...item, amount }),
      otherId,
      createdAt,
    };
  });
}
