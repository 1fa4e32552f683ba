import { addTo } from '../../../platform/group-by.js';
import type { BankStatement } from './bank-statement.entity.js';
import { endOf, startOf } from './statement-order.js';

// Runs branch only where a balance recurs. A search that is cut short counts too few, which shows as a gap.
const MAX_STEPS = 2000;

/** How often each statement shows a line, by the statement's id. */
export type Counts = Record<string, number>;

/** A statement, as a step from one balance to another. */
interface Link extends Pick<
  BankStatement,
  'id' | 'opening' | 'openingDate' | 'firstDay' | 'lastDay' | 'day'
> {
  start: string;
  end: string | null;
}

/** The runs among one account's statements: each opens with the last one's closing balance, and no two open alike. */
export class StatementRuns {
  private readonly byId = new Map<string, Link>();
  private readonly byOpening = new Map<string | null, Link[]>();
  private readonly ends = new Set<string | null>();
  private readonly counted = new Map<string, number>();

  add(statement: BankStatement): void {
    const { id, opening, openingDate, firstDay, lastDay, day } = statement;
    const link = {
      id,
      opening,
      openingDate,
      firstDay,
      lastDay,
      day,
      start: startOf(statement),
      end: endOf(statement),
    };
    this.byId.set(id, link);
    if (opening !== null) addTo(this.byOpening, opening, link);
    this.ends.add(link.end);
    this.counted.clear();
  }

  /** Equal lines count as often as they appear in one statement, or in one run. */
  count(counts: Counts): number {
    const values = Object.values(counts);
    if (values.length <= 1) return values[0] ?? 0;
    const signature = JSON.stringify(counts);
    const count = this.counted.get(signature) ?? this.mostInOneRun(counts);
    this.counted.set(signature, count);
    return count;
  }

  /** If any of these statements joins two others, the days that those before and after it both show lines of. */
  daysJoinedBy(added: BankStatement[]): { firstDay: string; lastDay: string } | undefined {
    const joining = added.filter(
      (one) => one.opening !== null && this.ends.has(one.opening) && this.byOpening.has(endOf(one)),
    );
    const days = joining.map(({ day }) => day).sort();
    const [first, last] = [days[0], days.at(-1)];
    if (!first || !last || this.byId.size <= 2) return undefined;
    let [firstDay, lastDay] = ['', ''];
    for (const link of this.byId.values()) {
      if (link.day >= first && link.firstDay && (!firstDay || link.firstDay < firstDay))
        firstDay = link.firstDay;
      if (link.day <= last && link.lastDay && link.lastDay > lastDay) lastDay = link.lastDay;
    }
    return firstDay && firstDay <= lastDay ? { firstDay, lastDay } : undefined;
  }

  private mostInOneRun(counts: Counts): number {
    const showing = Object.keys(counts).flatMap((id) => this.byId.get(id) ?? []);
    const lastDay = showing.reduce((latest, { day }) => (day > latest ? day : latest), '');
    const openings = new Set<string | null>();
    let steps = 0;
    const mostFrom = (link: Link): number => {
      openings.add(link.opening);
      let most = 0;
      for (const next of this.byOpening.get(link.end) ?? []) {
        if (++steps > MAX_STEPS) break;
        if (next.day <= lastDay && !openings.has(next.opening) && mayFollow(link, next))
          most = Math.max(most, mostFrom(next));
      }
      openings.delete(link.opening);
      return (counts[link.id] ?? 0) + most;
    };
    // The longest runs first, so that the steps are not used up on their tails.
    const ends = new Set(showing.map(({ end }) => end));
    const heads = showing.filter(({ opening }) => !ends.has(opening));
    const others = showing.filter(({ opening }) => ends.has(opening));
    return Math.max(...[...heads, ...others].map(mostFrom));
  }
}

/** A month's statement does not follow one of its own days, though that may close as the month opened. */
function mayFollow({ start, day }: Link, later: Link): boolean {
  const beginsBefore = (later.openingDate ?? '') < start && (later.firstDay ?? later.day) < start;
  return later.day >= day && !beginsBefore;
}
