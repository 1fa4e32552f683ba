import { groupBy } from '../../platform/group-by.js';
import type { StatementFacts } from '../formats/bank-report.js';

// Few banks send more in a day. Beyond it, each balance is simply followed to the next statement.
const MAX_COMPARED = 100;

/** What a statement ends with: for a page with no closing balance, what its lines lead to. */
export function endOf({ opening, closing, total }: StatementFacts): string | null {
  return closing ?? (opening === null ? null : String(BigInt(opening) + BigInt(total)));
}

/** The first day that a statement covers. */
export function startOf({ openingDate, firstDay, day }: StatementFacts): string {
  return [openingDate ?? day, firstDay ?? day].sort()[0] ?? day;
}

/** By closing date, and within a day by the chain of balances. The order of arrival plays no part. */
export function inOrder<Facts extends StatementFacts>(statements: Facts[]): Facts[] {
  const ordered: Facts[] = [];
  let balance: string | null = null;
  for (const left of groupBy(statements.toSorted(asTheBankSays), ({ day }) => day).values()) {
    const ends = new Set(left.map(endOf));
    while (left.length > 0) {
      const index: number =
        left.length > MAX_COMPARED ? nextAlong(left, balance, ends) : nextAmong(left, balance);
      for (const next of left.splice(index, 1)) {
        ordered.push(next);
        balance = endOf(next) ?? balance;
      }
    }
  }
  return ordered;
}

/** The statement whose opening balance the account begins with, of those in order. None follows one that it `shows` again. */
export function earliestOf<Facts extends StatementFacts>(
  ordered: Facts[],
  shows: (one: Facts, other: Facts) => boolean,
): Facts | undefined {
  const [first, ...later] = ordered.filter(({ opening }) => opening !== null);
  if (!first) return undefined;
  // A month's statement closes after its first days, but may begin before them. One that only
  // seems to, by an entry that is dated back, continues another.
  const earlier = later
    .filter((one) => startOf(one) < startOf(first))
    .slice(0, MAX_COMPARED)
    .filter(
      (one) =>
        !ordered.some((other) => other.day <= one.day && leadsTo(other, one) && !shows(one, other)),
    );
  return earlier.sort((a, b) => startOf(a).localeCompare(startOf(b)))[0] ?? first;
}

/** A balance can come round again within a day, so a statement that nothing leads to may not exist. */
function nextAmong(left: StatementFacts[], balance: string | null): number {
  const [openings, ends] = [groupBy(left, ({ opening }) => opening), groupBy(left, endOf)];
  const scores = left.map((one) => {
    const leadingHere = one.opening === null ? [] : (ends.get(one.opening) ?? []);
    const isHead = leadingHere.every((other) => other === one);
    const continues = one.opening !== null && one.opening === balance;
    const isLeftMoreOften = (openings.get(one.opening)?.length ?? 0) > leadingHere.length;
    const leadsOn = openings.get(endOf(one))?.some((other) => other !== one) ?? false;
    return (
      8 * Number(isHead) +
      4 * Number(continues) +
      (isHead ? 0 : 2 * Number(isLeftMoreOften) + Number(leadsOn))
    );
  });
  return scores.indexOf(Math.max(...scores));
}

function nextAlong(
  left: StatementFacts[],
  balance: string | null,
  ends: Set<string | null>,
): number {
  const continuing = left.findIndex(({ opening }) => opening === balance);
  return continuing >= 0
    ? continuing
    : Math.max(
        left.findIndex(({ opening }) => !ends.has(opening)),
        0,
      );
}

function leadsTo(earlier: StatementFacts, later: StatementFacts): boolean {
  return earlier !== later && endOf(earlier) === later.opening;
}

function asTheBankSays(a: StatementFacts, b: StatementFacts): number {
  const compare = (x: string, y: string): number => Number(x > y) - Number(x < y);
  return (
    compare(a.day, b.day) ||
    compare(a.sequence, b.sequence) ||
    a.lineCount - b.lineCount ||
    compare(a.fingerprint, b.fingerprint)
  );
}
