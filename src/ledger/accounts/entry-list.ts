import type { StreamableFile } from '@nestjs/common';
import { formatUnits } from '../../money/amounts.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import { type Page, toPage } from '../../platform/http/paging.js';
import { exportCsv } from '../../rights/csv-export.js';
import type { Rights } from '../../rights/rights.js';
import type { Entry } from '../book/entry.entity.js';
import type { EntriesQuery } from '../ledger.dto.js';
import type { EntryView } from '../ledger.views.js';
import type { Account } from './account.entity.js';

const CSV_COLUMNS: (keyof EntryView)[] = [
  'entryId',
  'createdAt',
  'kind',
  'asset',
  'amount',
  'balanceAfter',
  'planId',
  'reference',
  'bookingId',
];

type EntryRow = Entry & Pick<EntryView, 'planReference'>;

const pageOfEntries = (filter: string): string => `
  SELECT id, created_at AS "createdAt", kind, asset, amount, balance_after AS "balanceAfter",
         plan_id AS "planId", reference, booking_id AS "bookingId",
         (SELECT reference FROM plans WHERE tenant_id = $1 AND id = plan_id) AS "planReference"
  FROM entries
  WHERE tenant_id = $1 AND account = $2 AND bucket = 'available' ${filter}
    AND created_at >= $3 AND (created_at, id) < ($4, $5)
  ORDER BY created_at DESC, id DESC LIMIT $6`;

const ALL_ASSETS = statement<EntryRow>(pageOfEntries(''));
const ONE_ASSET = statement<EntryRow>(pageOfEntries('AND asset = $7'));

/** Changes to `available`, newest first. */
export async function listEntries(
  db: Queryable,
  { tenantId, name }: Account,
  query: EntriesQuery,
): Promise<Page<EntryView>> {
  const { asset, from, limit } = query;
  const values = [tenantId, name, from ?? '-infinity', ...upperBound(query), limit + 1];
  const rows = await (asset
    ? db.query(ONE_ASSET, [...values, asset])
    : db.query(ALL_ASSETS, values));
  return toPage(rows, query, toView, (entry) => `${entry.createdAt.getTime()}_${entry.id}`);
}

/** The time and id below which the page starts. */
function upperBound({ cursor, to }: EntriesQuery): [Date | string, string] {
  const [timeMs, id] = cursor?.split('_') ?? [];
  const cursorTime = new Date(Number(timeMs));
  return id !== undefined && (!to || cursorTime < to) ? [cursorTime, id] : [to ?? 'infinity', '0'];
}

export function entriesAsCsv(
  db: Queryable,
  rights: Rights,
  account: Account,
  query: EntriesQuery,
): Promise<StreamableFile> {
  return exportCsv(db, rights, {
    name: account.name,
    bom: query.bom,
    columns: CSV_COLUMNS,
    amounts: ['amount', 'balanceAfter'],
    readPage: (paging) => listEntries(db, account, { ...query, ...paging }),
    rowOf: (entry) => ({ ...entry, reference: entry.reference ?? entry.planReference }),
  });
}

function toView(entry: EntryRow): EntryView {
  const { id, createdAt, kind, asset, planId, reference, bookingId, planReference } = entry;
  const amount = formatUnits(entry.amount, asset);
  const balanceAfter = formatUnits(entry.balanceAfter ?? 0n, asset);
  return {
    entryId: id,
    createdAt,
    kind,
    asset,
    amount,
    balanceAfter,
    planId,
    reference,
    bookingId,
    planReference,
  };
}
