import type { Line, Schemas } from '../api/types';
import { formatMoney, isZero } from '../format/amounts';
import { formatDay } from '../format/dates';
import { counted } from '../format/text';
import type { Subject } from '../forms/subject';
import type { StatusWords } from '../ui/status';

export type Outstanding = Schemas['OutstandingView'];

/** The bank gave none, or they are a payroll's. */
export const NO_WORDS = 'No party or text to show';

export function lineTitle(line: Pick<Line, 'kind' | 'counterparty' | 'text'>): string {
  if (line.kind === 'opening') return 'Opening balance';
  return line.counterparty ?? line.text ?? NO_WORDS;
}

export function isOpen({ open, dismissed }: Line): boolean {
  return !dismissed && !isZero(open);
}

export function lineStatus(line: Line): StatusWords {
  if (line.dismissed) return { label: 'Dismissed' };
  if (!isOpen(line)) return { label: 'Explained', tone: 'good' };
  if (line.secondDebitOf.length > 0) return { label: 'Second debit', tone: 'bad' };
  return { label: line.open === line.amount ? 'Open' : 'Partly open', tone: 'warning' };
}

export function ruleInWords({ ruleText }: Line): string {
  return ruleText === null ? 'a rule that has since been deleted' : `the rule for “${ruleText}”`;
}

/** For a list, what its status alone does not say. */
export function explanationOf(line: Line): string | undefined {
  const { secondDebitOf, ruleId, bookedTo, paymentIds } = line;
  if (secondDebitOf.length > 0) return 'The bank has debited this payment before';
  if (bookedTo.length > 0)
    return `Booked to ${bookedTo.join(', ')}${ruleId ? ` by ${ruleInWords(line)}` : ''}`;
  return paymentIds.length > 0 ? `Tied to ${counted(paymentIds.length, 'payment')}` : undefined;
}

/** For a form that acts on these lines. Each line's own version goes with its write. */
export function subjectOfLines(lines: Line[]): Subject {
  const facts = lines.map((line) => {
    const { asset, open, bookedOn } = line;
    const state = [
      lineStatus(line).label,
      isOpen(line) && formatMoney({ asset, amount: open }),
      explanationOf(line),
    ];
    return [
      `${lineTitle(line)}, ${formatDay(bookedOn)}`,
      state.filter(Boolean).join(', '),
    ] as const;
  });
  return { version: lines.map(({ version }) => version).join(), facts: Object.fromEntries(facts) };
}
