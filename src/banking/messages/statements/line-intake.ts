import { newId } from '../../../platform/database/ids.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import type { BookedEntry, ReportedEntry } from '../../iso20022/reading/account-report.js';
import type { ReportItem } from '../../iso20022/reading/bank-report.js';
import { type Naming, keepAdvised } from './advices.js';
import { type Counts, EqualLines } from './equal-lines.js';
import { type StatementSeries, asDay } from './statement-store.js';

// Equal lines are told apart by their ids only up to a payroll's worth of them.
const MAX_EQUAL_LINES_READ = 1000;

/** A booked entry, with its place among the message's entries. */
export interface Sighting extends ReportedEntry {
  booked: BookedEntry;
  place: number;
}

/** The lines that there are of one key and day. */
interface Stored {
  key: string;
  day: string;
  count: number;
  counts: Counts;
  /** Null for lines with no reference, whose ids are part of their key. */
  lines: { id: string; ids: string | null }[] | null;
}

const OF_KEY = 'statement_account_id = $1 AND key = wanted.key AND booked_on = wanted.day';

// A line that one statement alone shows has no row in repeated_lines.
const STORED = prepared<Stored>(`
  SELECT wanted.key, ${asDay('wanted.day')} AS day, last.ordinal AS count,
         coalesce((SELECT counts FROM repeated_lines WHERE ${OF_KEY}),
                  json_build_object(last.statement_id, last.ordinal)) AS counts,
         (SELECT json_agg(l) FROM (
            SELECT id, ids FROM bank_lines WHERE ${OF_KEY} AND last.reference IS NOT NULL
            ORDER BY ordinal LIMIT ${MAX_EQUAL_LINES_READ}) AS l) AS lines
  FROM json_to_recordset($2) AS wanted (key uuid, day date), LATERAL (
    SELECT ordinal, statement_id, reference FROM bank_lines WHERE ${OF_KEY} ORDER BY ordinal DESC LIMIT 1) AS last`);

const INSERT = prepared(`
  INSERT INTO bank_lines (statement_account_id, kind, open, id, statement_id, booked_on, key, ordinal, amount,
    counterparty, text, remittance, reference, end_to_end_id, ids, item)
  SELECT $1, 'entry', l.units, l.* FROM json_to_recordset($2) AS l (
    id uuid, "statementId" uuid, day date, key uuid, ordinal int, units numeric, counterparty text,
    text text, remittance text, reference text, "endToEndId" text, ids uuid, item json)`);

const SAVE_COUNTS = prepared(`
  INSERT INTO repeated_lines (statement_account_id, booked_on, key, counts)
  SELECT $1, r.* FROM json_to_recordset($2) AS r (day date, key uuid, counts json)
  ON CONFLICT (statement_account_id, booked_on, key) DO UPDATE SET counts = excluded.counts`);

interface Repeated {
  counts: Counts;
  count: number;
  line: BookedEntry & { statementId: string; item: ReportItem };
  /** Entries of its key with ids that no line has. */
  unused: Pick<Naming, 'ids' | 'endToEndId' | 'items'>[] | null;
}

const REPEATED_BETWEEN = prepared<Repeated>(`
  SELECT counts, l.ordinal AS count, to_json(l) AS line,
         (SELECT json_agg(json_build_object('ids', ids, 'endToEndId', end_to_end_id, 'items', items))
          FROM advised_entries a WHERE statement_account_id = $1 AND key = wanted.key
            AND NOT EXISTS (SELECT FROM bank_lines WHERE ${OF_KEY} AND ids = a.ids OFFSET 0)) AS unused
  FROM (SELECT key, booked_on AS day, counts FROM repeated_lines
        WHERE statement_account_id = $1 AND booked_on BETWEEN $2 AND $3) AS wanted, LATERAL (
    SELECT ordinal, statement_id AS "statementId", booked_on AS day, key, amount::text AS units, counterparty,
           text, remittance, reference, end_to_end_id AS "endToEndId", ids, item
    FROM bank_lines WHERE ${OF_KEY} ORDER BY ordinal DESC LIMIT 1) AS l`);

/** Turns one message's entries on one account into lines, each once. It changes no line that exists. */
export class LineIntake {
  /** The new lines' ids, by the place of their entries. */
  readonly newLines = new Map<number, string>();
  /** Lines that had no ids, or that no entry of this message stands for, with what is now known of them. */
  readonly namings: Naming[] = [];
  /** The places of entries that count as a line that there is, but have other ids than it has. */
  readonly strays = new Set<number>();
  total = 0n;
  private readonly equalLines: EqualLines;
  /** How often the statement in hand has shown each line so far. */
  private readonly shown = new Map<string, number>();
  private showing = '';

  constructor(private readonly series: StatementSeries) {
    this.equalLines = new EqualLines(series.statements);
  }

  /** Call it as each statement begins: one message may hold the same statement twice. */
  begin(statementId: string): void {
    this.shown.clear();
    this.showing = statementId;
  }

  async add(tx: Transaction, sightings: Sighting[]): Promise<void> {
    const accountId = this.series.statementAccountId;
    const groups = groupBy(sightings, ({ booked }) => booked.day + booked.key);
    const wanted = [...groups.values()].map(([first]) => ({
      key: first?.booked.key,
      day: first?.booked.day,
    }));
    const stored = new Map(
      (await tx.query(STORED, [accountId, JSON.stringify(wanted)])).map((row) => [
        row.day + row.key,
        row,
      ]),
    );

    const ordinals = new Map<Sighting, number>();
    const repeated: Stored[] = [];
    for (const [name, equal] of groups) {
      const known = stored.get(name);
      if (!known) {
        this.shown.set(name, equal.length);
        equal.forEach((sighting, index) => ordinals.set(sighting, index + 1));
        continue;
      }
      const counts = this.countsWith(known.counts, name, equal.length);
      if (Object.keys(counts).length > 1) repeated.push({ ...known, counts, lines: [] });
      const before = known.count;
      const fresh = this.freshAmong(
        equal,
        known.lines ?? [],
        this.equalLines.count(counts) - before,
      );
      fresh.forEach((sighting, index) => ordinals.set(sighting, before + index + 1));
    }
    const rows = sightings.flatMap((sighting) => {
      const ordinal = ordinals.get(sighting);
      if (!ordinal) return [];
      const row = this.rowOf(sighting.booked, this.showing, ordinal, summaryOf(sighting.items));
      this.newLines.set(sighting.place, row.id);
      return row;
    });
    keepAdvised(
      tx,
      accountId,
      sightings.filter(({ place }) => this.strays.has(place)),
    );
    if (repeated.length > 0) tx.send(SAVE_COUNTS, [accountId, JSON.stringify(repeated)]);
    if (rows.length > 0) tx.send(INSERT, [accountId, JSON.stringify(rows)]);
  }

  /** A statement can join two others into a run, so that what they both show counts twice after all. */
  async recount(tx: Transaction, firstDay: string, lastDay: string): Promise<void> {
    const accountId = this.series.statementAccountId;
    const rows: object[] = [];
    for (const { counts, count, line, unused } of await tx.query(REPEATED_BETWEEN, [
      accountId,
      firstDay,
      lastDay,
    ])) {
      for (let ordinal = count + 1; ordinal <= this.equalLines.count(counts); ordinal++) {
        const { ids, endToEndId, items } = unused?.shift() ?? { ...line, items: [line.item] };
        const row = this.rowOf(
          { ...line, ids, endToEndId },
          line.statementId,
          ordinal,
          summaryOf(items),
        );
        this.namings.push({ lineId: row.id, isNew: true, items });
        rows.push(row);
      }
    }
    if (rows.length > 0) tx.send(INSERT, [accountId, JSON.stringify(rows)]);
  }

  private countsWith(counts: Counts, name: string, more: number): Counts {
    const statementId = this.showing;
    const shown = (this.shown.get(name) ?? 0) + more;
    this.shown.set(name, shown);
    return { ...counts, [statementId]: Math.max(counts[statementId] ?? 0, shown) };
  }

  /** Which of the equal entries are the new lines. Of the others, those with new ids name lines that have none. */
  private freshAmong(
    equal: Sighting[],
    lines: NonNullable<Stored['lines']>,
    wanted: number,
  ): Sighting[] {
    if (lines.length === 0 && wanted >= equal.length) return equal;
    const byIds = groupBy(lines, ({ ids }) => ids);
    const unknown = new Set(
      equal.filter(({ booked }) => !booked.ids || !byIds.get(booked.ids)?.shift()),
    );
    const ranked = [...equal.filter((sighting) => !unknown.has(sighting)), ...unknown];
    const firstFresh = Math.max(ranked.length - Math.max(wanted, 0), 0);
    for (const sighting of ranked.slice(0, firstFresh)) {
      const { items, booked } = sighting;
      const hasIds = booked.ids !== undefined || items.some(({ scope }) => scope !== 'transaction');
      if (!hasIds || !booked.reference || !unknown.has(sighting)) continue;
      const line = byIds.get(null)?.shift();
      if (!line && booked.ids) this.strays.add(sighting.place);
      if (line)
        this.namings.push({
          lineId: line.id,
          ids: booked.ids,
          endToEndId: booked.endToEndId,
          items,
          place: sighting.place,
        });
    }
    return ranked.slice(firstFresh);
  }

  private rowOf(
    booked: BookedEntry,
    statementId: string,
    ordinal: number,
    item: ReportItem | undefined,
  ): { id: string } {
    this.total += BigInt(booked.units);
    const { day, key, units, counterparty, text, remittance, reference, endToEndId, ids } = booked;
    const id = booked.listedAs ?? newId();
    const row = {
      id,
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
      item,
    };
    return row;
  }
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
