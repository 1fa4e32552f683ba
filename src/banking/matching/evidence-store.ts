import type { Evidence } from '../../payments/evidence.js';
import { type Queryable, prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { notFound } from '../../platform/errors/refusal.js';
import { inPieces, takeTurns } from '../../platform/threads/packed.js';
import { isUuid } from '../../platform/validation/rules.js';
import { filesOfPayments, lockFiles } from '../files/lock-files.js';
import type { WorkingFile } from '../files/working-file.js';
import type { BankLine } from '../statements/lines/bank-line.entity.js';
import type { EvidenceRow, WaitingDebit } from './evidence.entity.js';
import { type EvidencedLine, LockedPayments } from './locked-payments.js';

const OF_FILES = prepared<EvidenceRow>(`
  SELECT file_id AS "fileId", payment_id AS "paymentId", position, line_id AS "lineId", evidence
  FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM evidence WHERE file_id = wanted OFFSET 0) AS e`);

const WAITING = prepared<WaitingDebit>(`
  SELECT id, file_id AS "fileId", line_id AS "lineId", item, origin, misdirected::text[], has_flagged AS "hasFlagged"
  FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM waiting_debits WHERE file_id = wanted OFFSET 0) AS w
  ORDER BY id`);

type StoredLine = EvidencedLine & Pick<BankLine, 'id' | 'statementAccountId' | 'kind' | 'amount'>;

const LINES = prepared<StoredLine>(`
  SELECT id, statement_account_id AS "statementAccountId", kind, amount, open, dismissed, by_hand AS "byHand"
  FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM bank_lines WHERE id = wanted OFFSET 0) AS l`);

// What our own records say of a line does not make it name a payment.
const NAMED_BY_LINES = prepared<{ lineId: string; fileId: string; isNamed: boolean }>(`
  SELECT DISTINCT wanted AS "lineId", file_id AS "fileId", named AS "isNamed" FROM unnest($1::uuid[]) AS wanted, LATERAL (
    SELECT file_id, evidence ->> 'source' <> 'records' AS named FROM evidence WHERE line_id = wanted
    UNION ALL SELECT file_id, true FROM waiting_debits WHERE line_id = wanted OFFSET 0) AS e`);

const ROWS =
  'json_to_recordset($1) AS r ("fileId" uuid, "paymentId" uuid, position int, "lineId" uuid, evidence json)';

const INSERT = prepared(
  `INSERT INTO evidence (file_id, payment_id, position, line_id, evidence) SELECT * FROM ${ROWS}`,
);

const DELETE = prepared(`
  DELETE FROM evidence e USING ${ROWS}
  WHERE (e.file_id, e.payment_id, e.position) = (r."fileId", r."paymentId", r.position)`);

const INSERT_WAITING = prepared(`
  INSERT INTO waiting_debits (id, file_id, line_id, item, origin, misdirected, has_flagged)
  SELECT * FROM json_to_recordset($1) AS w (id uuid, "fileId" uuid, "lineId" uuid, item json, origin json,
    misdirected uuid[], "hasFlagged" boolean)`);

const DELETE_WAITING = prepared('DELETE FROM waiting_debits WHERE id = ANY ($1)');

/** Locks those of the files that the tenant has, and reads all that is known of their payments. A line in `movedFrom` counts on its former account, as it did in their state. */
export async function lockPayments(
  tx: Transaction,
  tenantId: string,
  fileIds: string[],
  movedFrom?: ReadonlyMap<string, string>,
): Promise<LockedPayments> {
  const [files, evidence, waiting]: [WorkingFile[][], EvidenceRow[][], WaitingDebit[][]] = [
    [],
    [],
    [],
  ];
  for (const piece of inPieces([...new Set(fileIds)].sort())) {
    const locked = await lockFiles(tx, tenantId, piece);
    const ids = locked.map(({ file }) => file.id);
    const [rows, debits] = await Promise.all([tx.query(OF_FILES, [ids]), tx.query(WAITING, [ids])]);
    files.push(locked);
    evidence.push(rows);
    waiting.push(debits);
  }
  const lineIds = new Set(
    [...evidence.flat(), ...waiting.flat()].flatMap(({ lineId }) => lineId ?? []),
  );
  const lines = new Map<string | null, StoredLine>();
  for (const piece of inPieces([...lineIds]))
    for (const line of await tx.query(LINES, [piece]))
      lines.set(line.id, {
        ...line,
        statementAccountId: movedFrom?.get(line.id) ?? line.statementAccountId,
      });
  return paymentsWith(files.flat(), evidence.flat(), waiting.flat(), lines);
}

/** A line may be dismissed, or move to another account, so that is read from the line each time. */
export function paymentsWith(
  files: WorkingFile[],
  rows: EvidenceRow[],
  waiting: WaitingDebit[],
  lines: ReadonlyMap<string | null, StoredLine>,
): LockedPayments {
  const evidence = rows.map((row) => {
    const line = lines.get(row.lineId);
    return line ? { ...row, evidence: { ...row.evidence, ...placeOnLine(line) } } : row;
  });
  const debits = waiting.map((debit) => {
    const series = lines.get(debit.lineId)?.statementAccountId ?? debit.origin.series;
    return { ...debit, origin: { ...debit.origin, series } };
  });
  return new LockedPayments(files, evidence, debits, lines);
}

export function placeOnLine(line: StoredLine): Pick<Evidence, 'lineId' | 'series' | 'isNoDebit'> {
  const isNoDebit = line.dismissed || line.kind === 'opening' || BigInt(line.amount) >= 0n;
  return { lineId: line.id, series: line.statementAccountId, isNoDebit };
}

export async function lockPaymentsById(
  tx: Transaction,
  tenantId: string,
  paymentIds: string[],
): Promise<LockedPayments> {
  if (!paymentIds.every(isUuid)) throw notFound('payment');
  return lockPayments(tx, tenantId, await filesOfPayments(tx, tenantId, { paymentIds }));
}

/** The files of the payments whose evidence rests on any of the lines. */
export async function filesOnLines(db: Queryable, lineIds: string[]): Promise<string[]> {
  const found: string[][] = [];
  for (const piece of inPieces(lineIds))
    found.push((await db.query(NAMED_BY_LINES, [piece])).map(({ fileId }) => fileId));
  return found.flat();
}

export async function linesNamingPayments(db: Queryable, lineIds: string[]): Promise<Set<string>> {
  const rows = await db.query(NAMED_BY_LINES, [lineIds]);
  return new Set(rows.flatMap(({ lineId, isNamed }) => (isNamed ? lineId : [])));
}

export async function saveEvidence(tx: Transaction, payments: LockedPayments): Promise<void> {
  const [{ added, removed }, waiting] = [payments.evidenceChanges, payments.waiting.changes];
  for (const piece of inPieces(removed)) tx.send(DELETE, [JSON.stringify(piece)]);
  for (const piece of inPieces(added)) {
    await takeTurns();
    tx.send(INSERT, [JSON.stringify(piece.map(withoutLine))]);
  }
  if (waiting.removed.length > 0) tx.send(DELETE_WAITING, [waiting.removed.map(({ id }) => id)]);
  for (const piece of inPieces(waiting.added)) tx.send(INSERT_WAITING, [JSON.stringify(piece)]);
}

function withoutLine(row: EvidenceRow): EvidenceRow {
  const ofLine = { lineId: undefined, series: undefined, isNoDebit: undefined };
  return row.lineId ? { ...row, evidence: { ...row.evidence, ...ofLine } } : row;
}
