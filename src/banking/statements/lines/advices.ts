import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { daysBetween } from '../../../platform/days.js';
import { inPieces } from '../../../platform/threads/packed.js';
import type { BookedEntry, ReportedEntry } from '../../formats/bank-report.js';
import { digestOf } from '../../formats/digest.js';
import type { KeptEntry } from '../statement-page.entity.js';
import type { AdvisedEntry } from './advised-entry.entity.js';
import type { BankLine } from './bank-line.entity.js';
import type { LineItems } from './line-changes.js';

/** A bank reference and an amount, by which an advice's entry and a line are the same. */
export type AdviceKey = Required<Pick<BookedEntry, 'key' | 'reference' | 'units'>>;

type Advised = Pick<AdvisedEntry, 'ids' | 'endToEndId' | 'items'>;
type Referenced = Pick<BankLine, 'id' | 'ids' | 'dismissed' | 'bookedOn'>;

// Banks use their references again, so a line of another month is another entry.
const WITHIN_DAYS = 10;

const INSERT = prepared(`
  INSERT INTO advised_entries (statement_account_id, key, ids, end_to_end_id, items)
  SELECT $1, a.* FROM json_to_recordset($2) AS a (key uuid, ids uuid, "endToEndId" text, items json)
  ON CONFLICT DO NOTHING`);

const ANY = prepared<object>('SELECT FROM advised_entries WHERE statement_account_id = $1 LIMIT 1');

const OF_AMOUNT =
  'SELECT id, ids, dismissed, booked_on AS "bookedOn" FROM bank_lines WHERE statement_account_id = $1 AND amount = w.units AND a.advices IS NOT NULL';

const ADVISED = prepared<{ advices: Advised[]; lines: Referenced[] }>(`
  SELECT advices, lines FROM json_to_recordset($2) AS w (key uuid, reference text, units numeric),
    LATERAL (SELECT json_agg(json_build_object('ids', ids, 'endToEndId', end_to_end_id, 'items', items)) AS advices
             FROM advised_entries WHERE statement_account_id = $1 AND key = w.key) AS a,
    LATERAL (SELECT json_agg(l ORDER BY "bookedOn" DESC, id) AS lines FROM (
               ${OF_AMOUNT} AND reference = w.reference
               UNION ${OF_AMOUNT} AND other_words IS NOT NULL AND w.reference = ANY (other_words)) AS l) AS l
  WHERE lines IS NOT NULL`);

const NAME = prepared(`
  UPDATE bank_lines SET ids = n.ids, end_to_end_id = coalesce(end_to_end_id, n."endToEndId")
  FROM json_to_recordset($1) AS n ("lineId" uuid, ids uuid, "endToEndId" text) WHERE id = n."lineId"`);

/** The entries of an advice that can give a line its ids: those with a bank reference and ids. */
export function advisedEntries(entries: ReportedEntry[]): (AdviceKey & Advised)[] {
  return entries.flatMap(({ booked, items }) => {
    const batches = items.flatMap(({ batchId, fileMessageId }) => batchId ?? fileMessageId ?? []);
    if (!booked?.reference || (!booked.ids && batches.length === 0)) return [];
    const { key, reference, units, ids = digestOf(batches), endToEndId = null } = booked;
    return { key, reference, units, ids, endToEndId, items };
  });
}

export function keepAdvised(tx: Transaction, statementAccountId: string, advised: Advised[]): void {
  if (advised.length > 0) tx.send(INSERT, [statementAccountId, JSON.stringify(advised)]);
}

/** Undefined unless the entry has a bank reference and no ids. */
export function adviceKeyOf({ key, reference, units, ids }: KeptEntry): AdviceKey | undefined {
  return reference && !ids ? { key, reference, units } : undefined;
}

/** Equal payments may share a reference, so each advice is for one line. */
export function pairAdvices(advices: Advised[], lines: Referenced[]): (Advised & LineItems)[] {
  const taken = new Set(lines.map(({ ids }) => ids));
  const unnamed = lines.filter(({ ids, dismissed }) => ids === null && !dismissed);
  return advices
    .filter(({ ids }) => !taken.has(ids))
    .flatMap((advice) => {
      const day = advice.items[0]?.date;
      const index = unnamed.findIndex(
        ({ bookedOn }) => !day || Math.abs(daysBetween(day, bookedOn)) <= WITHIN_DAYS,
      );
      const [line] = index < 0 ? [] : unnamed.splice(index, 1);
      return line ? { ...advice, lineId: line.id } : [];
    });
}

/** A line with no ids takes those of an advice with its bank reference and amount and a day near its own, whichever came first. */
export async function nameLinesByAdvices(
  tx: Transaction,
  statementAccountId: string,
  keys: AdviceKey[],
): Promise<LineItems[]> {
  if (keys.length === 0 || (await tx.query(ANY, [statementAccountId])).length === 0) return [];
  const named = new Map<string, LineItems>();
  for (const piece of inPieces([...new Map(keys.map((one) => [one.key, one])).values()])) {
    const rows = await tx.query(ADVISED, [statementAccountId, JSON.stringify(piece)]);
    const pairs = rows.flatMap(({ advices, lines }) => pairAdvices(advices, lines));
    const fresh = pairs.filter((pair) => !named.has(pair.lineId) && named.set(pair.lineId, pair));
    if (fresh.length > 0) tx.send(NAME, [JSON.stringify(fresh)]);
  }
  return [...named.values()];
}
