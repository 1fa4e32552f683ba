import type { StreamableFile } from '@nestjs/common';
import { formatUnits } from '../../money/amounts.js';
import { asDay } from '../../platform/database/columns.js';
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
  'paymentId',
  'counterparty',
  'bookedOn',
];

type EntryRow = Entry &
  Pick<EntryView, 'planReference' | 'paymentId' | 'lineId' | 'counterparty' | 'bookedOn'>;

// A `pay` entry finds its payment by its step, and a payment's later entries have its end-to-end id.
const pageOfEntries = (filter: string): string => `
  WITH page AS MATERIALIZED (
    SELECT * FROM entries
    WHERE tenant_id = $1 AND account = $2 AND bucket = 'available' ${filter}
      AND created_at >= $3 AND (created_at, id) < ($4, $5)
    ORDER BY created_at DESC, id DESC LIMIT $6),
  steps AS MATERIALIZED (
    SELECT s.* FROM (SELECT DISTINCT plan_id FROM page WHERE kind = 'pay') AS paying, LATERAL (
      SELECT id AS booking_id, part::int AS step FROM bookings
      WHERE (tenant_id, cause, cause_id) = ($1, 'step', paying.plan_id::text) OFFSET 0) AS s)
  SELECT e.id, e.created_at AS "createdAt", e.kind, e.asset, e.amount, balance_after AS "balanceAfter",
         e.plan_id AS "planId", e.reference, e.booking_id AS "bookingId",
         (SELECT reference FROM plans WHERE tenant_id = $1 AND id = e.plan_id) AS "planReference",
         p.id AS "paymentId", l.id AS "lineId", ${asDay('l.booked_on')} AS "bookedOn",
         coalesce(p.instruction #>> '{beneficiary,name}', l.counterparty) AS counterparty
  FROM page e LEFT JOIN steps s ON s.booking_id = e.booking_id
  LEFT JOIN LATERAL (
    SELECT id, instruction FROM payments WHERE plan_id = e.plan_id AND step = s.step
    UNION ALL SELECT id, instruction FROM payments WHERE e.plan_id IS NOT NULL AND short_id = e.reference
    UNION ALL SELECT id, instruction FROM payments
    WHERE tenant_id = $1 AND id = CASE WHEN e.plan_id IS NOT NULL AND length(e.reference) = 32 THEN e.reference::uuid END
    LIMIT 1) AS p ON true
  LEFT JOIN LATERAL (
    SELECT id, booked_on, counterparty FROM bank_lines WHERE id = ANY (ARRAY(
      SELECT line_id FROM ties WHERE (booking_id, account, asset) = (e.booking_id, e.account, e.asset) AND kind <> 'return'
      UNION ALL SELECT line_id FROM ties
      WHERE payment_id = p.id AND (booking_id = e.booking_id OR e.kind = 'pay' AND kind = 'settlement')))
    ORDER BY booked_on DESC LIMIT 1) AS l ON true
  ORDER BY e.created_at DESC, e.id DESC`;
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
    paymentId: entry.paymentId,
    lineId: entry.lineId,
    counterparty: entry.counterparty,
    bookedOn: entry.bookedOn,
  };
}
