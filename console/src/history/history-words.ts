import { fieldInWords } from '../api/refusal-words';
import type { Actor, HistoryEntry, PolicyRule } from '../api/types';
import { formatMoney, formatTotals, moneyIn } from '../format/amounts';
import { formatDay, formatTime } from '../format/dates';
import { firstFewOf, inWords, referenceInWords } from '../format/text';
import { DOUBTS } from '../payments/doubts';
import { PAYMENT_STATUSES } from '../payments/payment-words';
import { WARNINGS, type Warning } from '../plans/plan-words';
import { rulesInWords } from '../policy/policy-words';

export function actorInWords({ type, name }: Actor): string {
  if (type === 'key') return `API key ${name}`;
  return type === 'cli' ? `${name}, on the command line` : name;
}

const ACTIONS: Record<string, string> = {
  'connection.file_forgotten': 'Unreadable inbox file dropped',
  'expected.created': 'Money expected',
  'expected.deleted': 'Expected money deleted',
  'file.resumed': 'Held file allowed to leave',
  'hold.ended': 'Hold on payments ended',
  'hold.started': 'Payments put on hold',
  'line.coded': 'Code changed',
  'line.unbooked': 'Automatic booking reversed',
  'payment.matched': 'Bank report applied',
  'payment.unmatched': 'Match undone',
  'proposal.created': 'Change proposed',
  'unmatched_item.dismissed': 'Bank report put aside',
  'unmatched_item.reopened': 'Bank report brought back',
};

export function actionInWords({ action, detail }: HistoryEntry): string {
  if ('replacedByPlanId' in detail) return 'Plan replaced with an edited one';
  return ACTIONS[action] ?? inWords(action);
}

// Meant for programs. The export keeps them.
const UNSHOWN =
  /Hash$|Ids?$|^sha256$|^creator$|^reversed$|^untied$|^wasDismissed$|^createdAt$|^(action|subject|detail)$/;

const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
const DAYS = ['date', 'through', 'closedThrough'];

const NAMES: Record<string, string> = {
  attentionReason: 'Flag',
  returnedAmount: 'Came back',
  asOf: 'As of',
  closedThrough: 'Was closed through',
  through: 'Closed through',
  fourEyes: 'Four eyes',
  isDefault: 'Default',
  missing: 'Approvals still missing',
  totals: 'Pays',
  warnings: 'Warnings seen',
};
const CODES: Record<string, Record<string, { label: string } | undefined> | undefined> = {
  attentionReason: DOUBTS,
  status: { ...PAYMENT_STATUSES, unchanged: { label: 'Left as it was' } },
};

function nameInWords(name: string): string {
  return NAMES[name] ?? inWords(fieldInWords(name));
}

function valueInWords(value: unknown, name = ''): string {
  if (value === null || value === undefined) return name === 'accounts' ? 'all' : 'none';
  if (name === 'rules') return `“${rulesInWords(value as PolicyRule[])}”`;
  if (name === 'totals') return formatTotals(moneyIn(value as Record<string, string>)) || 'none';
  if (name === 'warnings') return warningsInWords(value as Warning[]);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map((item) => valueInWords(item)).join(', ') || 'none';
  if (typeof value === 'string') {
    if (DAYS.includes(name)) return formatDay(value);
    if (name === 'reference') return referenceInWords(value) ?? value;
    return name === 'asOf' && TIME.test(value)
      ? formatTime(value)
      : (CODES[name]?.[value]?.label ?? value);
  }
  if (typeof value !== 'object') return JSON.stringify(value);
  return Object.entries(value)
    .map(([part, inner]) => `${fieldInWords(part)} ${valueInWords(inner)}`)
    .join(', ');
}

function warningsInWords(warnings: Warning[]): string {
  const byCode = Map.groupBy(warnings, ({ code }) => code);
  return (
    [...byCode]
      .map(([code, { length }]) => `${WARNINGS[code].label.toLowerCase()} (${length})`)
      .join(', ') || 'none'
  );
}

export function changesInWords(before: object, after: object): string[] {
  return Object.keys({ ...before, ...after })
    .filter((name) => name === 'initiatorId' || !UNSHOWN.test(name))
    .map((name) => changeInWords(name, { ...before }, { ...after }));
}

function changeInWords(
  name: string,
  before: Record<string, unknown>,
  after: Record<string, unknown>,
): string {
  const [was, is] = [
    name in before ? valueInWords(before[name], name) : 'none',
    valueInWords(after[name], name),
  ];
  if (name === 'attentionReason' && is === 'none') return `Flag cleared: ${was}`;
  return `${nameInWords(name)}: ${name in before && was !== 'none' ? `from ${was} to ` : ''}${is}`;
}

const PROVED_TO_BE: Record<string, string> = {
  payment: "The line proved to be a payment's",
  funding: 'The line proved to be in the books already',
  expected: 'The line proved to be expected money',
  repeat: 'The line proved to repeat another',
};

const MOST_STEPS_NAMED = 20;

/** People count steps from 1. */
function repeatsInWords(steps: number[]): string {
  const numbers = steps.toSorted((one, other) => one - other).map((step) => String(step + 1));
  return `Paid again on purpose: ${steps.length === 1 ? 'step' : 'steps'} ${firstFewOf(numbers, MOST_STEPS_NAMED)}`;
}

/** Reasons, notes, amounts, and old and new values, one to a line. */
export function detailInWords({ detail }: HistoryEntry): string[] {
  const {
    old,
    new: changed,
    asset,
    amount,
    allowedDuplicates,
    provedToBe,
    ...others
  } = detail as Record<string, unknown>;
  const [before = {}, after = {}] = [old ?? undefined, changed ?? undefined] as Record<
    string,
    unknown
  >[];
  const money =
    typeof asset === 'string' && typeof amount === 'string'
      ? formatMoney({ asset, amount })
      : (asset ?? amount);

  const facts = Object.entries(others)
    .filter(([name, value]) => !UNSHOWN.test(name) && value !== null && !(name in after))
    .map(([name, value]) => `${nameInWords(name)}: ${valueInWords(value, name)}`);
  const changes = changesInWords(before, after);
  const approved = 'proposalId' in detail ? ['Approved by a second person'] : [];
  const repeats = Array.isArray(allowedDuplicates)
    ? [repeatsInWords(allowedDuplicates as number[])]
    : [];
  const cause = typeof provedToBe === 'string' ? [PROVED_TO_BE[provedToBe] ?? provedToBe] : [];
  return [
    ...(money ? [valueInWords(money)] : []),
    ...cause,
    ...repeats,
    ...facts,
    ...changes,
    ...approved,
  ];
}
