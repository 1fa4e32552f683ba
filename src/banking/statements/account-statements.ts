import { addTo, groupBy } from '../../platform/group-by.js';
import { type Statement, joinPages } from './join-pages.js';
import { Runs } from './runs.js';
import { earliestOf, endOf, inOrder, startOf } from './statement-order.js';
import type { StatementPage } from './statement-page.entity.js';

/** One account's statements, as its pages make them. The order in which the pages came plays no part. */
export class AccountStatements {
  /** By closing date, and within a day by their balances. */
  readonly ordered: Statement[];
  /** Each statement follows the latest that closes with the balance that it opens with. */
  readonly runs = new Runs<Statement>();
  /** The pages whose `isRestated` has changed. */
  readonly marked = new Set<StatementPage>();
  private readonly byDay = new Map<string, Statement[]>();
  private readonly byPage = new Map<string, Statement>();
  private readonly firstCopies = new Map<string, Statement>();

  constructor(pages: StatementPage[]) {
    this.ordered = inOrder(joinPages(pages));
    const byEnd = new Map<string | null, Statement>();
    const byFingerprint = new Map<string, Statement | undefined>();
    for (const statement of this.ordered) {
      const { opening, awaitsPages, fingerprint } = statement;
      // One that is sent again follows what the first copy does, and never that copy.
      if (!byFingerprint.has(fingerprint))
        byFingerprint.set(fingerprint, opening === null ? undefined : byEnd.get(opening));
      this.runs.add(statement, byFingerprint.get(fingerprint));
      if (statement.id <= (this.firstCopies.get(fingerprint) ?? statement).id)
        this.firstCopies.set(fingerprint, statement);
      if (!awaitsPages) byEnd.set(endOf(statement), statement);
      for (const day of daysOf(statement)) addTo(this.byDay, day, statement);
      for (const { id } of statement.pages) this.byPage.set(id, statement);
    }
  }

  /** Those with entries booked on the day, in order. */
  showing(day: string): Statement[] {
    return this.byDay.get(day) ?? [];
  }

  ofPage(pageId: string): Statement | undefined {
    return this.byPage.get(pageId);
  }

  /** Each once, and none that whole ones have restated while it lacked a page. The last has the latest balance. */
  get listed(): Statement[] {
    return this.ordered
      .filter((one) => this.firstCopies.get(one.fingerprint) === one && !isReplaced(one))
      .sort((a, b) => a.day.localeCompare(b.day) || Number(isRestated(b)) - Number(isRestated(a)));
  }

  /** The one whose opening balance the account begins with. */
  get earliest(): Statement | undefined {
    // One that lies within another may start in the middle of a day.
    const own = this.ordered.filter((one) => !isRestated(one));
    const byOpening = groupBy(own, ({ opening }) => opening);
    const startsAsAnother = ({ opening, day }: Statement): boolean =>
      byOpening.get(opening)?.some((other) => startOf(other) <= day) ?? false;
    return earliestOf(
      this.ordered.filter((one) => !isRestated(one) || startsAsAnother(one)),
      showsDaysOf,
    );
  }

  markRestated({ pages }: Statement, isSo: boolean): void {
    for (const page of pages.filter((one) => one.isRestated !== isSo)) {
      page.isRestated = isSo;
      this.marked.add(page);
    }
  }

  listedFor(pageId: string = ''): Statement | undefined {
    const statement = this.firstCopies.get(this.ofPage(pageId)?.fingerprint ?? '');
    return statement && !isReplaced(statement) ? statement : undefined;
  }

  /** The days whose entries may pair in another way, now that these statements are new or have grown. */
  daysChangedBy(changed: Set<Statement>): string[] {
    const days = new Set([...changed].flatMap(daysOf));
    // A new statement may also join two into a run, of which the later has entries that are dated back.
    for (const later of this.ordered) {
      for (const earlier of this.runs.backFrom(later)) {
        if (earlier.day < (later.firstDay ?? later.day) || changed.has(later)) break;
        if (!changed.has(earlier)) continue;
        for (const day of daysOf(later)) if (day <= earlier.day) days.add(day);
        break;
      }
    }
    return [...days].sort();
  }
}

export function daysOf({ pages }: Statement): string[] {
  return [...new Set(pages.flatMap(({ dayTotals }) => Object.keys(dayTotals)))];
}

/** It has lines on each day that the other has any: of the same sum, unless that is an intraday report. */
function showsDaysOf(one: Statement, other: Statement): boolean {
  const sumOn = (day: string, { pages }: Statement): bigint =>
    pages.reduce((sum, { dayTotals }) => sum + BigInt(dayTotals[day] ?? 0), 0n);
  const [own, days] = [daysOf(one), daysOf(other)];
  return (
    days.length > 0 &&
    days.every(
      (day) =>
        own.includes(day) && (other.type !== one.type || sumOn(day, one) === sumOn(day, other)),
    )
  );
}

function isRestated({ pages }: Statement): boolean {
  return pages.every((page) => page.isRestated);
}

function isReplaced(statement: Statement): boolean {
  return statement.awaitsPages && isRestated(statement);
}
