import { addTo, groupBy } from '../../../platform/group-by.js';
import type { Statement } from '../join-pages.js';
import { Runs } from '../runs.js';
import type { DayEntry, DayPart } from './day-parts.js';

// Few statements of one day end with the same balance, and each one that is tried costs a walk along its run.
const MAX_TRIED = 10;
// Each entry's words are compared with every other's.
const MAX_READ = 100;

/**
 * | Relation    | Equal entries of the two parts are                            |
 * | ----------- | ------------------------------------------------------------- |
 * | `apart`     | Two lines, as the parts are one or follow each other          |
 * | `restating` | One line, as their runs start the day at the same balance     |
 * | `adrift`    | Taken for one, as it is not known where one of the two starts |
 * | `unrelated` | One line only if something shows that they are                |
 * | `chained`   | Two lines, unless they have one bank reference                |
 */
export type Relation = 'apart' | 'restating' | 'adrift' | 'unrelated' | 'chained';

/** How the parts of one day stand to each other. Give them in the order of their statements. */
export class DayRuns {
  private readonly runs = new Runs<DayPart>();
  private readonly references: SharedKeys;
  private readonly steps: SharedKeys;
  private readonly fitting = new Map<DayPart, Map<DayPart, boolean>>();

  constructor(
    readonly parts: DayPart[],
    private readonly statementRuns: Runs<Statement>,
  ) {
    this.references = new SharedKeys(parts, referenceOf);
    this.steps = new SharedKeys(parts, stepOf);
    const byEnd = new Map<bigint | undefined, DayPart[]>();
    for (const part of parts) {
      const candidates = part.start === undefined ? [] : (byEnd.get(part.start) ?? []);
      const mayFollow = (last: DayPart): boolean =>
        [...this.runs.backFrom(last)].every((earlier) => !this.mayTellAgain(earlier, part));
      const ownTypeLast = candidates
        .slice(-MAX_TRIED)
        .sort((a, b) => Number(areOfOneType(a, part)) - Number(areOfOneType(b, part)));
      this.runs.add(part, ownTypeLast.findLast(mayFollow));
      addTo(byEnd, part.end, part);
    }
  }

  areApart(a: DayPart, b: DayPart): boolean {
    return this.runs.areInOneRun(a, b);
  }

  relation(a: DayPart, b: DayPart): Relation {
    if (this.areApart(a, b)) return 'apart';
    const startsOf = (part: DayPart): (bigint | undefined)[] => [
      part.start,
      this.runs.firstOf(part).start,
    ];
    if (a.start !== undefined && startsOf(a).some((start) => startsOf(b).includes(start)))
      return 'restating';
    if (this.isIntradayOf(a, b) || this.isIntradayOf(b, a)) return 'adrift';
    const sharesStep = !areOfOneSeries(a, b) && this.steps.areShared(a, b);
    if (!sharesStep && this.statementRuns.areInOneRun(a.statement, b.statement)) return 'chained';
    const unplaced = [a, b].filter(({ start }) => start === undefined).length;
    const lacksBalances = unplaced === 1 || (unplaced === 2 && !areOfOneType(a, b));
    return a.statement.awaitsPages || b.statement.awaitsPages || lacksBalances
      ? 'adrift'
      : 'unrelated';
  }

  /** Another part tells all that it does, and more. So its closing balance is not the day's last. */
  liesWithinAnother(part: DayPart): boolean {
    return this.parts.some(
      (other) =>
        other.entries.length > part.entries.length &&
        !this.areApart(part, other) &&
        (this.isIntradayOf(part, other) ||
          (part.start === other.start && this.fitsIn(part, other))),
    );
  }

  /** A balance may recur, as on an account that is swept to zero. Then a part that seems to follow another may tell it again. */
  private mayTellAgain(earlier: DayPart, later: DayPart): boolean {
    if (this.references.areShared(later, earlier)) return true;
    if (!areOfOneSeries(earlier, later))
      return (
        earlier.start === later.start ||
        this.steps.areShared(later, earlier) ||
        this.isIntradayOf(earlier, later)
      );
    // Within one type a bank keeps its references, so other references are other entries.
    const isReferenced = ({ entries }: DayPart): boolean =>
      entries.every(({ entry }) => entry.reference);
    return (
      earlier.start === later.start &&
      !(isReferenced(earlier) && isReferenced(later)) &&
      !areOtherEntries(earlier, later)
    );
  }

  private isIntradayOf(part: DayPart, whole: DayPart): boolean {
    return (
      part.statement.type === 'camt.052' && !areOfOneType(part, whole) && this.fitsIn(part, whole)
    );
  }

  private fitsIn(part: DayPart, whole: DayPart): boolean {
    const known = this.fitting.get(part) ?? new Map<DayPart, boolean>();
    const fits = known.get(whole) ?? couldLieIn(part, whole);
    this.fitting.set(part, known.set(whole, fits));
    return fits;
  }
}

/** The whole has each of the part's amounts, and others that could lead to where the part starts, in whatever order it lists them. */
function couldLieIn(part: DayPart, whole: DayPart): boolean {
  if (
    part.start === undefined ||
    whole.start === undefined ||
    part.entries.length > whole.entries.length
  )
    return false;
  const unfound = groupBy(part.entries, ({ entry }) => entry.units);
  const others = whole.entries.flatMap(({ entry }) =>
    unfound.get(entry.units)?.pop() ? [] : BigInt(entry.units),
  );
  if (others.length + part.entries.length > whole.entries.length) return false;
  const lowest = others.reduce(
    (balance, units) => (units < 0n ? balance + units : balance),
    whole.start,
  );
  const highest = others.reduce(
    (balance, units) => (units > 0n ? balance + units : balance),
    whole.start,
  );
  return part.start >= lowest && part.start <= highest;
}

/** Between them the balance has come round, the bank has named them apart, and no entry of one reads like any of the other. */
function areOtherEntries(earlier: DayPart, later: DayPart): boolean {
  const [a, b] = [earlier.entries, later.entries];
  const nameOf = ({ statement }: DayPart): string | undefined => statement.pages[0]?.name;
  if (
    earlier.start === earlier.end ||
    nameOf(earlier) === nameOf(later) ||
    b.length > a.length ||
    a.length > MAX_READ
  )
    return false;
  const wordsOf = ({ entry }: DayEntry): string =>
    (entry.counterparty ?? entry.text ?? '').toLowerCase();
  const readAlike = (one: DayEntry, other: DayEntry): boolean =>
    Boolean(one.entry.counterparty) !== Boolean(other.entry.counterparty) ||
    wordsOf(one).includes(wordsOf(other)) ||
    wordsOf(other).includes(wordsOf(one));
  return !a.some((one) =>
    b.some((other) => one.entry.units === other.entry.units && readAlike(one, other)),
  );
}

export function areOfOneType(a: DayPart, b: DayPart): boolean {
  return a.statement.type === b.statement.type;
}

/** They are of one type, and both of one and the same day. */
function areOfOneSeries(a: DayPart, b: DayPart): boolean {
  const isOfDay = ({ statement: { firstDay, lastDay, day } }: DayPart): boolean =>
    day === a.statement.day && firstDay === day && lastDay === day;
  return areOfOneType(a, b) && isOfDay(a) && isOfDay(b);
}

function referenceOf({ entry }: DayEntry): string | undefined {
  return entry.reference && entry.key;
}

/** The balance that it starts from, and its amount. */
export function stepOf({ balance, entry }: DayEntry): string | undefined {
  return balance === undefined ? undefined : `${balance} ${entry.units}`;
}

/** Says whether two parts have an entry with the same key. It reads them only once it is asked. */
class SharedKeys {
  private entries: Map<string | undefined, DayEntry[]> | undefined;
  private readonly sharing = new Map<DayPart, Set<DayPart>>();

  constructor(
    private readonly parts: DayPart[],
    private readonly keyOf: (entry: DayEntry) => string | undefined,
  ) {}

  areShared(a: DayPart, b: DayPart): boolean {
    const sharing = this.sharing.get(a) ?? this.sharingWith(a);
    this.sharing.set(a, sharing);
    return sharing.has(b);
  }

  private sharingWith(part: DayPart): Set<DayPart> {
    this.entries ??= groupBy(
      this.parts.flatMap(({ entries }) => entries),
      this.keyOf,
    );
    const sharing = new Set<DayPart>();
    for (const [key, [own]] of groupBy(part.entries, this.keyOf)) {
      if (key === undefined || !own) continue;
      for (const other of this.entries.get(key) ?? [])
        if (!haveOtherIds(own, other)) sharing.add(other.part);
    }
    return sharing;
  }
}

export function haveOtherIds({ endToEndIds: a }: DayEntry, { endToEndIds: b }: DayEntry): boolean {
  if (a.length === 0 || b.length === 0) return false;
  const known = new Set(a);
  return !b.some((id) => known.has(id));
}
