import { asDay } from '../../platform/database/columns.js';
import { type Queryable, prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { addTo } from '../../platform/group-by.js';
import { inPieces } from '../../platform/threads/packed.js';
import type { KeptEntry, PageEntries, StatementPage } from './statement-page.entity.js';

const PAGES = prepared<StatementPage>(`
  SELECT id, statement_account_id AS "statementAccountId", number, bic, bank_code AS "bankCode", type,
         message_id AS "messageId", name, paging, opening, closing, ${asDay('opening_date')} AS "openingDate",
         ${asDay('closing_date')} AS "closingDate", total, day_totals AS "dayTotals", line_count AS "lineCount",
         ${asDay('first_day')} AS "firstDay", ${asDay('last_day')} AS "lastDay", ${asDay('day')} AS day, sequence,
         fingerprint, digest, is_restated AS "isRestated", is_set_aside AS "isSetAside"
  FROM statement_pages WHERE statement_account_id = $1 AND NOT is_set_aside`);
const TAKE_UP = statement<{ id: string }>(
  'UPDATE statement_pages SET is_set_aside = false WHERE statement_account_id = $1 AND is_set_aside RETURNING id',
);

const INSERT_PAGES = prepared(`
  INSERT INTO statement_pages (id, statement_account_id, number, bic, bank_code, type, message_id, name, paging,
    opening, closing, opening_date, closing_date, total, day_totals, line_count, first_day, last_day, day, sequence,
    fingerprint, digest, is_set_aside)
  SELECT * FROM json_to_recordset($1) AS p (id uuid, "statementAccountId" uuid, number text, bic text, "bankCode" text,
    type text, "messageId" text, name text, paging json, opening numeric, closing numeric, "openingDate" date,
    "closingDate" date, total numeric, "dayTotals" json, "lineCount" int, "firstDay" date, "lastDay" date, day date,
    sequence text, fingerprint uuid, digest uuid, "isSetAside" boolean)`);

const INSERT_ENTRIES = prepared(
  'INSERT INTO page_entries (page_id, day, part, entries, line_ids) VALUES ($1, $2, $3, $4, $5)',
);

const ROW = `page_id AS "pageId", ${asDay('e.day')} AS day, part, line_ids::text[] AS "lineIds"`;

const OF_DAYS = prepared<PageEntries>(`
  SELECT ${ROW}, entries FROM unnest($1::uuid[], $2::date[]) AS wanted (page, day), LATERAL (
    SELECT * FROM page_entries WHERE page_id = wanted.page AND day = wanted.day ORDER BY part OFFSET 0) AS e`);

const OF_PAGES = `unnest($1::uuid[]) AS wanted, LATERAL (
  SELECT * FROM page_entries WHERE page_id = wanted ORDER BY day, part OFFSET 0) AS e`;

const LINE_IDS = prepared<Omit<PageEntries, 'entries'>>(`SELECT ${ROW} FROM ${OF_PAGES}`);

const SET_LINE_IDS = prepared(
  'UPDATE page_entries SET line_ids = $4 WHERE (page_id, day, part) = ($1, $2, $3)',
);

export function pagesOf(db: Queryable, statementAccountId: string): Promise<StatementPage[]> {
  return db.query(PAGES, [statementAccountId]);
}

export function insertPages(tx: Transaction, pages: StatementPage[]): void {
  for (const piece of inPieces(pages)) tx.send(INSERT_PAGES, [JSON.stringify(piece)]);
}

export function insertEntries(
  tx: Transaction,
  { pageId, day, part, entries, lineIds }: PageEntries,
): void {
  tx.send(INSERT_ENTRIES, [pageId, day, part, JSON.stringify(entries), lineIds]);
}

export function setLineIds(
  tx: Transaction,
  { pageId, day, part }: PageEntries,
  lineIds: (string | null)[],
): void {
  tx.send(SET_LINE_IDS, [pageId, day, part, lineIds]);
}

export function entriesOfDays(
  db: Queryable,
  wanted: { pageId: string; day: string }[],
): Promise<PageEntries[]> {
  return db.query(OF_DAYS, [wanted.map(({ pageId }) => pageId), wanted.map(({ day }) => day)]);
}

/** Each entry of the pages with its line, some days at a time. */
export async function* entriesOfPages(
  db: Queryable,
  pages: StatementPage[],
): AsyncGenerator<{ lineId: string; entry: KeptEntry }[]> {
  const wanted = pages.flatMap(({ id, dayTotals }) =>
    Object.keys(dayTotals).map((day) => ({ pageId: id, day })),
  );
  for (const piece of inPieces(wanted)) {
    const rows = await entriesOfDays(db, piece);
    yield* inPieces(
      rows.flatMap(({ entries, lineIds }) =>
        entries.map((entry, index) => ({ entry, lineId: lineIds[index] ?? '' })),
      ),
    );
  }
}

/** By page, and then by day, in the order of the entries. */
export async function lineIdsOfPages(
  db: Queryable,
  pageIds: string[],
): Promise<Map<string, Map<string, string[]>>> {
  const byPage = new Map(pageIds.map((id) => [id, new Map<string, string[]>()]));
  if (pageIds.length === 0) return byPage;
  for (const { pageId, day, lineIds } of await db.query(LINE_IDS, [pageIds])) {
    const days = byPage.get(pageId);
    for (const lineId of lineIds) if (days && lineId) addTo(days, day, lineId);
  }
  return byPage;
}

/** The pages that were set aside count from now on. Their entries have no lines yet. */
export async function takeUpPages(
  tx: Transaction,
  statementAccountId: string,
): Promise<StatementPage[]> {
  const ids = new Set((await tx.query(TAKE_UP, [statementAccountId])).map(({ id }) => id));
  return ids.size > 0
    ? (await pagesOf(tx, statementAccountId)).filter(({ id }) => ids.has(id))
    : [];
}
