import { groupBy } from '../../../platform/group-by.js';
import type { StatementFacts } from '../../iso20022/reading/account-report.js';
import { endOf, startOf } from './statement-order.js';

// Runs branch only where a balance recurs. A search that is cut short counts too few, which shows as a gap.
const MAX_STEPS = 2000;

type Statement = StatementFacts & { id: string };
export type Counts = Record<string, number>;

/**
 * Equal lines count as often as they appear in one statement, or in one run of statements where
 * each opens with the last one's closing balance and no two open alike.
 */
export class EqualLines {
  private readonly byId: Map<string, Statement>;
  private readonly byOpening: Map<string | null, Statement[]>;
  private readonly known = new Map<string, number>();

  constructor(statements: Statement[]) {
    this.byId = new Map(statements.map((statement) => [statement.id, statement]));
    this.byOpening = groupBy(
      statements.filter(({ opening }) => opening !== null),
      ({ opening }) => opening,
    );
  }

  /** How many lines there are, given how often each statement shows one. */
  count(counts: Counts): number {
    const values = Object.values(counts);
    if (values.length <= 1) return values[0] ?? 0;
    const signature = JSON.stringify(counts);
    const count = this.known.get(signature) ?? this.longestRun(counts);
    this.known.set(signature, count);
    return count;
  }

  private longestRun(counts: Counts): number {
    const showing = Object.keys(counts).flatMap((id) => this.byId.get(id) ?? []);
    const lastDay =
      showing
        .map(({ day }) => day)
        .sort()
        .at(-1) ?? '';
    const openings = new Set<string | null>();
    let steps = 0;
    const mostFrom = (statement: Statement): number => {
      openings.add(statement.opening);
      let most = 0;
      for (const next of this.byOpening.get(endOf(statement)) ?? []) {
        if (++steps > MAX_STEPS) break;
        if (next.day > lastDay || openings.has(next.opening) || !mayFollow(statement, next))
          continue;
        most = Math.max(most, mostFrom(next));
      }
      openings.delete(statement.opening);
      return (counts[statement.id] ?? 0) + most;
    };
    return Math.max(...showing.map(mostFrom));
  }
}

/** A month's statement does not follow one of its own days, though that may close as the month opened. */
function mayFollow(earlier: Statement, later: Statement): boolean {
  const start = startOf(earlier);
  const beginsBefore = (later.openingDate ?? '') < start && (later.firstDay ?? later.day) < start;
  return later.day >= earlier.day && !beginsBefore;
}
