import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import { PIECE_LENGTH, inPieces, takeTurns } from '../../../platform/threads/packed.js';
import type { ReportedEntry } from '../../formats/bank-report.js';
import type { BankStatement } from '../statements/bank-statement.entity.js';
import type { StatementSeries } from '../statements/statement-store.js';
import { type Naming, keepAdvised } from './advices.js';
import {
  type EqualLines,
  hasLinesOnDaysOf,
  linesEqualTo,
  nameOfLine,
  repeatedLines,
  saveCounts,
} from './equal-lines.js';
import { type NewLine, insertLines, newLine } from './new-lines.js';

/** A booked entry, with its place among the message's entries. */
export interface Sighting extends Required<ReportedEntry> {
  place: number;
}

/** Turns one message's entries on one account into lines, each once. It changes no line that exists. */
export class LineIntake {
  /** The new lines' ids, by the place of their entries. */
  readonly newLines = new Map<number, string>();
  /** Lines that had no ids, or that no entry of this message stands for, with what is now known of them. */
  readonly namings: Naming[] = [];
  /** The places of entries that count as a line that there is, but have other ids than it has. */
  readonly strays = new Set<number>();
  total = 0n;
  private statementId = '';
  private mayOverlap = true;
  /** How often the statement in hand has shown each line so far. */
  private readonly shown = new Map<string, number>();

  constructor(
    private readonly tx: Transaction,
    private readonly series: StatementSeries,
  ) {}

  /** Call it as each statement begins: one message may hold the same statement twice. */
  async begin(statement: BankStatement): Promise<void> {
    this.shown.clear();
    this.statementId = statement.id;
    // Most statements are of new days, and for a long one a single query then saves looking up every entry.
    this.mayOverlap =
      statement.lineCount <= PIECE_LENGTH || (await hasLinesOnDaysOf(this.tx, statement));
  }

  async add(sightings: Sighting[]): Promise<void> {
    const ordinals = await this.ordinalsOfNew(sightings);
    const lines: NewLine[] = [];
    for (const sighting of sightings) {
      const ordinal = ordinals.get(sighting);
      if (!ordinal) continue;
      const line = newLine(sighting, this.statementId, ordinal);
      this.newLines.set(sighting.place, line.id);
      lines.push(line);
    }
    const strays = sightings.filter(({ place }) => this.strays.has(place));
    keepAdvised(this.tx, this.series.statementAccountId, strays);
    await this.insert(lines);
  }

  /** A statement can join two others into a run, so that what they both show counts twice after all. */
  async end(added: BankStatement[]): Promise<void> {
    this.shown.clear();
    const { runs, statementAccountId } = this.series;
    const days = runs.daysJoinedBy(added);
    if (!days) return;
    const lines: NewLine[] = [];
    for (const { counts, count, line, unused } of await repeatedLines(
      this.tx,
      statementAccountId,
      days,
    )) {
      const wanted = runs.count(counts);
      for (let ordinal = count + 1; ordinal <= wanted; ordinal++) {
        const { ids, endToEndId, items } = unused?.shift() ?? { ...line, items: [line.item] };
        const copy = newLine(
          { booked: { ...line, ids, endToEndId }, items },
          line.statementId,
          ordinal,
        );
        this.namings.push({ lineId: copy.id, isNew: true, items });
        lines.push(copy);
      }
      await takeTurns();
    }
    for (const piece of inPieces(lines)) await this.insert(piece);
  }

  /** The entries that make new lines, each with its number among its equals. */
  private async ordinalsOfNew(sightings: Sighting[]): Promise<Map<Sighting, number>> {
    const { tx, statementId } = this;
    const { runs, statementAccountId } = this.series;
    const entries = sightings.map(({ booked }) => booked);
    const stored = this.mayOverlap
      ? await linesEqualTo(tx, statementAccountId, entries)
      : undefined;
    const ordinals = new Map<Sighting, number>();
    const repeated: Pick<EqualLines, 'day' | 'key' | 'counts'>[] = [];
    for (const [name, equal] of groupBy(sightings, ({ booked }) => nameOfLine(booked))) {
      const shownBefore = this.shown.get(name) ?? 0;
      const shown = shownBefore + equal.length;
      this.shown.set(name, shown);
      const known = stored?.get(name);
      if (!known) {
        equal.forEach((sighting, index) => ordinals.set(sighting, shownBefore + index + 1));
        continue;
      }
      const counts = {
        ...known.counts,
        [statementId]: Math.max(known.counts[statementId] ?? 0, shown),
      };
      if (Object.keys(counts).length > 1) repeated.push({ day: known.day, key: known.key, counts });
      const fresh = this.freshAmong(equal, known.lines ?? [], runs.count(counts) - known.count);
      fresh.forEach((sighting, index) => ordinals.set(sighting, known.count + index + 1));
    }
    saveCounts(tx, statementAccountId, repeated);
    return ordinals;
  }

  /** Which of the equal entries are the new lines. Of the others, those with new ids name lines that have none. */
  private freshAmong(
    equal: Sighting[],
    lines: NonNullable<EqualLines['lines']>,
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

  private insert(lines: NewLine[]): Promise<void> {
    for (const { units } of lines) this.total += BigInt(units);
    return insertLines(this.tx, this.series.statementAccountId, lines);
  }
}
