import { groupBy } from '../../platform/group-by.js';
import type { ReportType, StatementFacts } from '../formats/bank-report.js';
import { digestOf } from '../formats/digest.js';
import { endOf } from './statement-order.js';
import type { StatementPage } from './statement-page.entity.js';

/** A statement with the pages of it that have come, in their order. */
export interface Statement extends StatementFacts {
  /** That of the first of its pages to come. */
  id: string;
  type: ReportType;
  pages: StatementPage[];
  awaitsPages: boolean;
}

/** Every page is in, and its lines do not contradict its balances. */
export function addsUp({
  awaitsPages,
  opening,
  closing,
  total,
}: Pick<Statement, 'awaitsPages' | 'opening' | 'closing' | 'total'>): boolean {
  if (awaitsPages) return false;
  return (
    opening === null || closing === null || BigInt(opening) + BigInt(total) === BigInt(closing)
  );
}

/** The statements that one account's pages make, whichever came first. */
export function joinPages(pages: StatementPage[]): Statement[] {
  const wholes = pages.filter(({ paging }) => !paging);
  const byName = groupBy(
    pages.filter(({ paging }) => paging),
    ({ type, name }) => `${type} ${name}`,
  );
  return [
    ...wholes.map((page) => ({ ...page, pages: [page], awaitsPages: false })),
    ...[...byName.values()].flatMap(splitByStatement).flatMap(joined),
  ];
}

/** A bank may give one id to many statements. Then each page goes with the one whose balance it continues, or else the nearest in time. */
function splitByStatement(pages: StatementPage[]): StatementPage[][] {
  const sorted = pages.toSorted((a, b) => numberOf(a) - numberOf(b) || a.day.localeCompare(b.day));
  const byNumber = [...groupBy(sorted, numberOf).values()];
  if (byNumber.every((same) => same.length === 1)) return [sorted];

  const statements: StatementPage[][] = [];
  for (const same of byNumber) {
    const unended = new Set(statements.filter((one) => !one.at(-1)?.paging?.isLast));
    const byBalance = groupBy(unended, (one) => endOfLast(one));
    const join = (page: StatementPage, candidates: Iterable<StatementPage[]>): boolean => {
      const nearest = [...candidates]
        .filter((one) => unended.has(one))
        .sort((a, b) => daysFrom(a, page) - daysFrom(b, page))[0];
      nearest?.push(page);
      return nearest !== undefined && unended.delete(nearest);
    };
    const left = same.filter(
      (page) => page.opening === null || !join(page, byBalance.get(page.opening) ?? []),
    );
    for (const page of left) {
      if (
        !join(
          page,
          [...unended].filter((one) => mayContinue(one, page)),
        )
      )
        statements.push([page]);
    }
  }
  return statements;
}

/** The page before it, if that is in, must not end with another balance. */
function mayContinue(earlier: StatementPage[], page: StatementPage): boolean {
  const last = earlier.at(-1);
  const isNext = last !== undefined && numberOf(last) === numberOf(page) - 1;
  return (
    !isNext || page.opening === null || endOfLast(earlier) === null || last.opening === page.opening
  );
}

function joined(pages: StatementPage[]): Statement[] {
  const [first, last] = [pages[0], pages.at(-1)];
  if (!first || !last) return [];
  const hasBothEnds = first.paging?.isFirst === true && last.paging?.isLast === true;
  const isWhole = hasBothEnds && numberOf(last) - numberOf(first) + 1 === pages.length;
  const total = pages.reduce((sum, page) => sum + BigInt(page.total), 0n);
  const closing = isWhole ? last.closing : null;
  const stated = first.paging?.isFirst ? first.opening : null;
  const days = pages
    .flatMap(({ firstDay, lastDay }) => [firstDay ?? [], lastDay ?? []].flat())
    .sort();
  const closingDate = closing === null ? null : last.closingDate;
  return [
    {
      id: pages.map(({ id }) => id).sort()[0] ?? first.id,
      type: first.type,
      pages,
      awaitsPages: !isWhole,
      opening: stated ?? (closing === null ? null : String(BigInt(closing) - total)),
      closing,
      openingDate: first.openingDate,
      closingDate,
      total: String(total),
      lineCount: pages.reduce((sum, page) => sum + page.lineCount, 0),
      firstDay: days[0] ?? null,
      lastDay: days.at(-1) ?? null,
      day:
        closingDate ??
        pages
          .map(({ day }) => day)
          .sort()
          .at(-1) ??
        last.day,
      sequence: last.sequence,
      fingerprint: digestOf(pages.map(({ fingerprint }) => fingerprint)),
    },
  ];
}

function numberOf({ paging }: StatementPage): number {
  return paging?.number ?? 1;
}

function endOfLast(pages: StatementPage[]): string | null {
  const last = pages.at(-1);
  return last ? endOf(last) : null;
}

function daysFrom(pages: StatementPage[], { day }: StatementPage): number {
  return Math.abs(Date.parse(day) - Date.parse(pages.at(-1)?.day ?? day));
}
