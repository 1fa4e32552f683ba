import { type Queryable, statement } from '../../platform/database/statement.js';
import { AFTER_EVERY_ID, type Page, toPage, withinPageSize } from '../../platform/http/paging.js';
import { type UnmatchedView, viewUnmatched } from '../messages/messages.views.js';
import { KEPT_ITEM_COLUMNS, type KeptItem } from '../messages/unmatched-items.js';
import type { UnmatchedQuery } from '../messages/unmatched.dto.js';

const LIST = statement<KeptItem>(
  withinPageSize(`
  SELECT ${KEPT_ITEM_COLUMNS} FROM unmatched_items
  WHERE tenant_id = $1 AND id < $2 AND matched_payment_id IS NULL AND NOT is_line
    AND (dismissed_at IS NOT NULL) = $4
  ORDER BY id DESC LIMIT $3`),
);

export async function listUnmatched(
  db: Queryable,
  tenantId: string,
  query: UnmatchedQuery,
): Promise<Page<UnmatchedView>> {
  const { cursor = AFTER_EVERY_ID, limit, dismissed } = query;
  const rows = await db.query(LIST, [tenantId, cursor, limit + 1, dismissed === 'true']);
  return toPage(rows, query, viewUnmatched);
}
