import { groupBy } from '../../../platform/group-by.js';
import { takeTurns } from '../../../platform/threads/packed.js';
import { CLUES, type Candidate, type Clue, ClueSearch, SURE_CLUES } from './clues.js';
import type { DayEntry, DayPart } from './day-parts.js';
import { type DayRuns, type Relation, areOfOneType, haveOtherIds } from './day-runs.js';

/** What pairing needs to know of a line that there is. */
export interface KnownLine {
  id: string;
  /** It may have come from an advice, and so be in none of its entries. */
  endToEndId: string | null;
  dismissed: boolean;
  /** A person has worked on it, or money rests on it, so it is never dropped for another. */
  isKept: boolean;
}

/** The entries that are one line. `line` is undefined if that is new. */
export interface PairedLine {
  entries: DayEntry[];
  line: KnownLine | undefined;
}

export interface Pairing {
  lines: PairedLine[];
  /** Lines that have proved to repeat another, to which their entries now belong. */
  repeats: KnownLine[];
}

/**
 * Works out which of one day's entries are one line. Ids and references pair first, and then weaker
 * clues, of which one is the line that an entry was before. In doubt there are fewer lines, as a line can move money.
 */
export async function pairEntries(runs: DayRuns, known: KnownLine[]): Promise<Pairing> {
  const lineById = new Map<string | null, KnownLine>(known.map((line) => [line.id, line]));
  const places = new Map(runs.parts.map((part, index) => [part, index]));
  const pairing: Pairing = { lines: [], repeats: [] };
  const byAmount = groupBy(
    runs.parts.flatMap(({ entries }) => entries),
    ({ entry }) => entry.units,
  );
  for (const entries of byAmount.values()) {
    const equal = new EqualAmounts(runs, places, pairing.repeats);
    const loose = equal.keepSurePairs(entries, lineById);
    for (const ofPart of groupBy(loose, ({ part }) => part).values())
      await equal.addEntries(ofPart);
    await equal.placeLoose();
    await equal.joinRepeats();
    for (const line of equal.lines) pairing.lines.push(line);
  }
  return pairing;
}

/** The lines of one day and amount. */
class EqualAmounts {
  readonly lines = new Set<PairedLine>();

  constructor(
    private readonly runs: DayRuns,
    private readonly places: Map<DayPart, number>,
    private readonly repeats: KnownLine[],
  ) {}

  /** A line keeps the entry that says most, and those with that one's id or reference. Returns the other entries. */
  keepSurePairs(entries: DayEntry[], lineById: Map<string | null, KnownLine>): DayEntry[] {
    const kept = new Set<DayEntry>();
    for (const [line, own] of groupBy(entries, ({ lineId }) => lineById.get(lineId))) {
      const [best, ...others] = line ? own.sort((a, b) => weightOf(b) - weightOf(a)) : [];
      if (!best) continue;
      const sure = [best];
      for (const entry of others) {
        const isApart = sure.some(({ part }) => this.runs.areApart(part, entry.part));
        if (!isApart && this.areSurelyOne(best, entry)) sure.push(entry);
      }
      for (const entry of sure) kept.add(entry);
      this.lines.add({ line, entries: sure });
    }
    return entries.filter((entry) => !kept.has(entry));
  }

  /** Entries of one part. Each joins a line by its id or reference, or else stands alone for now. */
  async addEntries(entries: DayEntry[]): Promise<void> {
    const fresh = entries.map((entry) => ({ entries: [entry], line: undefined }));
    for (const line of await this.join(fresh, SURE_CLUES)) this.lines.add(line);
  }

  /** Those that are no line yet join one, or else become one. The ones that fewest lines can take go first. */
  async placeLoose(): Promise<void> {
    const loose = [...this.lines].filter(({ line }) => !line);
    if (this.lines.size < 2 || loose.length === 0) return;
    for (const one of loose) this.lines.delete(one);
    const hasIds = ({ entries }: PairedLine): boolean =>
      entries.some(({ endToEndIds }) => endToEndIds.length > 0);
    loose.sort(
      (a, b) => Number(hasIds(b)) - Number(hasIds(a)) || b.entries.length - a.entries.length,
    );
    for (const group of groupBy(loose, (one) => `${hasIds(one)} ${this.partsOf(one)}`).values())
      for (const line of await this.join(group, CLUES)) this.lines.add(line);
  }

  /** A statement may show that two runs restate each other, after each has made its own lines. */
  async joinRepeats(): Promise<void> {
    const groups = groupBy(this.lines, (one) => this.partsOf(one));
    for (const [name, group] of groups.size > 1 ? groups : []) {
      // One that another has joined meanwhile is in more parts now.
      const seekers = group.filter((one) => !one.line?.dismissed && this.partsOf(one) === name);
      const left = new Set(await this.join(seekers, CLUES));
      for (const one of seekers) if (!left.has(one)) this.lines.delete(one);
    }
  }

  private partsOf({ entries }: PairedLine): string {
    return entries.map(({ part }) => this.places.get(part)).join();
  }

  private areSurelyOne(a: DayEntry, b: DayEntry): boolean {
    if (haveOtherIds(a, b)) return false;
    if (a.entry.reference !== undefined && a.entry.reference === b.entry.reference) return true;
    return (
      a.endToEndIds.length > 0 &&
      b.endToEndIds.length > 0 &&
      this.runs.relation(a.part, b.part) === 'restating'
    );
  }

  /** The lines are all in the same parts. Joins each to another line if it can, and returns the rest. */
  private async join(lines: PairedLine[], clues: Clue[]): Promise<PairedLine[]> {
    const parts = lines[0]?.entries.map(({ part }) => part);
    if (!parts) return [];
    await takeTurns();
    const candidates = [...this.lines].flatMap((line) => this.candidate(line, parts) ?? []);
    // An entry belongs to a dismissed line only if no other will do.
    candidates.sort(
      (a, b) => Number(a.line.line?.dismissed ?? false) - Number(b.line.line?.dismissed ?? false),
    );
    let left = lines;
    for (const clue of clues) {
      if (left.length === 0 || candidates.every(({ isTaken }) => isTaken)) break;
      await takeTurns();
      const search = new ClueSearch(clue, candidates);
      left = left.filter((line) => {
        const found = search.take(line);
        if (found) this.merge(found, line);
        return !found;
      });
    }
    return left;
  }

  private candidate(line: PairedLine, parts: DayPart[]): Candidate | undefined {
    const relations = new Set<Relation>();
    let hasOwnReference = false;
    for (const { part, entry } of line.entries.toReversed()) {
      for (const other of parts) {
        const relation = this.runs.relation(part, other);
        if (relation === 'apart') return undefined;
        relations.add(relation);
        hasOwnReference ||= entry.reference !== undefined && areOfOneType(part, other);
      }
    }
    const relation = (['restating', 'chained', 'adrift'] as const).find((one) =>
      relations.has(one),
    );
    return { line, relation: relation ?? 'unrelated', hasOwnReference, isTaken: false };
  }

  private merge(into: PairedLine, from: PairedLine): void {
    into.entries.push(...from.entries);
    const [kept, repeat] = [into.line ?? [], from.line ?? []]
      .flat()
      .sort((a, b) => Number(b.isKept) - Number(a.isKept) || a.id.localeCompare(b.id));
    into.line = kept;
    if (repeat) this.repeats.push(repeat);
  }
}

function weightOf({ endToEndIds, entry }: DayEntry): number {
  return (
    4 * Number(endToEndIds.length > 0) +
    2 * Number((entry.items ?? entry.ids) !== undefined) +
    Number(entry.reference !== undefined)
  );
}
