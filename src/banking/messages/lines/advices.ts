import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import type { ReportedEntry, ReportItem } from '../../formats/bank-report.js';
import { digestOf } from '../../formats/iso20022/reading/camt-values.js';

/** What has come to be known about a line. */
export interface Naming {
  lineId: string;
  items: ReportItem[];
  ids?: string;
  endToEndId?: string;
  /** The place of the message's entry that said it, if one did. */
  place?: number;
  /** The line was made just now. */
  isNew?: boolean;
}

interface Advised extends Pick<Naming, 'ids' | 'endToEndId' | 'items'> {
  key: string;
  isTaken: boolean;
  unnamedLines: string[] | null;
}

const INSERT = prepared(`
  INSERT INTO advised_entries (statement_account_id, key, ids, end_to_end_id, items)
  SELECT $1, a.* FROM json_to_recordset($2) AS a (key uuid, ids uuid, "endToEndId" text, items json)
  ON CONFLICT DO NOTHING`);

const OF_KEY = 'statement_account_id = $1 AND key = wanted';

const ADVISED = prepared<Advised>(`
  SELECT a.key, a.ids, a.end_to_end_id AS "endToEndId", a.items, l.unnamed AS "unnamedLines",
         coalesce(a.ids = ANY (l.taken), false) AS "isTaken"
  FROM unnest($2::uuid[]) AS wanted,
    LATERAL (SELECT * FROM advised_entries WHERE ${OF_KEY} OFFSET 0) AS a,
    LATERAL (SELECT array_agg(id ORDER BY booked_on, ordinal) FILTER (WHERE ids IS NULL) AS unnamed,
                    array_agg(ids) AS taken
             FROM bank_lines WHERE ${OF_KEY} AND a.key IS NOT NULL) AS l
  WHERE l.unnamed IS NOT NULL`);

/** Keeps those entries of an advice that have a bank reference and ids, and returns their keys. */
export function keepAdvised(
  tx: Transaction,
  statementAccountId: string,
  entries: ReportedEntry[],
): string[] {
  const rows = entries.flatMap(({ booked, items }) => {
    const batches = items.flatMap(({ batchId, fileMessageId }) => batchId ?? fileMessageId ?? []);
    if (!booked?.reference || (!booked.ids && batches.length === 0)) return [];
    return {
      key: booked.key,
      ids: booked.ids ?? digestOf(batches),
      endToEndId: booked.endToEndId,
      items,
    };
  });
  if (rows.length > 0) tx.send(INSERT, [statementAccountId, JSON.stringify(rows)]);
  return rows.map(({ key }) => key);
}

/** For the lines of these keys that have no ids, those of the advices with their reference and amount. */
export async function namingsByAdvice(
  tx: Transaction,
  statementAccountId: string,
  keys: string[],
): Promise<Naming[]> {
  const rows = await tx.query(ADVISED, [statementAccountId, keys]);
  return [...groupBy(rows, ({ key }) => key).values()].flatMap((advices) => {
    // Equal payments may share a reference, and then each advice is for one line.
    const free = advices.filter(({ isTaken }) => !isTaken);
    return (advices[0]?.unnamedLines ?? []).flatMap((lineId, index) => {
      const advice = advices.length === 1 ? advices[0] : free[index];
      return advice
        ? { lineId, ids: advice.ids, endToEndId: advice.endToEndId, items: advice.items }
        : [];
    });
  });
}
