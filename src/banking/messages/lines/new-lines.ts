import { newId } from '../../../platform/database/ids.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { BookedEntry, ReportedEntry, ReportItem } from '../../formats/bank-report.js';

const INSERT = prepared(`
  INSERT INTO bank_lines (statement_account_id, kind, open, id, statement_id, booked_on, key, ordinal, amount,
    counterparty, text, remittance, reference, end_to_end_id, ids, item)
  SELECT $1, 'entry', l.units, l.* FROM json_to_recordset($2) AS l (
    id uuid, "statementId" uuid, day date, key uuid, ordinal int, units numeric, counterparty text,
    text text, remittance text, reference text, "endToEndId" text, ids uuid, item json)`);

export interface NewLine extends BookedEntry {
  id: string;
  statementId: string;
  ordinal: number;
  item: ReportItem | undefined;
}

/** The line of an entry, as the `ordinal`th of its equals. */
export function newLine(
  { booked, items }: Required<ReportedEntry>,
  statementId: string,
  ordinal: number,
): NewLine {
  const { day, key, units, counterparty, text, remittance, reference, endToEndId, ids } = booked;
  return {
    id: newId(),
    statementId,
    day,
    key,
    ordinal,
    units,
    counterparty,
    text,
    remittance,
    reference,
    endToEndId,
    ids,
    item: summaryOf(items),
  };
}

/** Waits only for the lines before, so that the database stores these while the next are made. */
export async function insertLines(
  tx: Transaction,
  statementAccountId: string,
  lines: NewLine[],
): Promise<void> {
  if (lines.length === 0) return;
  const rows = JSON.stringify(lines);
  await tx.catchUp();
  tx.send(INSERT, [statementAccountId, rows]);
}

/** An entry of several transactions stands for none of them in particular. */
function summaryOf(items: ReportItem[]): ReportItem | undefined {
  const [first] = items;
  if (!first) return undefined;
  if (items.filter(({ isSummary }) => !isSummary).length === 1) return first;
  const { scope, kind, status, batchId, fileMessageId, returnId, date } =
    items.find(({ isSummary }) => isSummary) ?? first;
  return { scope, kind, status, batchId, fileMessageId, returnId, date, reasons: [] };
}
