import type { Actor, HistoryEntry } from '../api/types';
import { formatMoney } from '../format/amounts';
import { inWords } from '../format/text';

export function actorInWords({ type, name }: Actor): string {
  if (type === 'key') return `API key ${name}`;
  return type === 'cli' ? `${name}, on the command line` : name;
}

const ACTIONS: Record<string, string> = {
  'connection.file_forgotten': 'Unreadable inbox file dropped',
  'file.resumed': 'Held file allowed to leave',
  'hold.ended': 'Hold on payments ended',
  'hold.started': 'Payments put on hold',
  'line.unbooked': "Rule's booking reversed",
  'payment.matched': 'Bank report applied',
  'payment.unmatched': 'Match undone',
  'unmatched_item.dismissed': 'Bank report put aside',
  'unmatched_item.reopened': 'Bank report brought back',
};

export function actionInWords({ action }: HistoryEntry): string {
  return ACTIONS[action] ?? inWords(action);
}

// Meant for programs. The export keeps them.
const UNSHOWN = /Hash$|Ids?$|^sha256$|^creator$|^reversed$|^untied$/;

function valueInWords(value: unknown): string {
  if (value === null || value === undefined) return 'none';
  if (Array.isArray(value)) return value.map(valueInWords).join(', ') || 'none';
  if (typeof value !== 'object') return typeof value === 'string' ? value : JSON.stringify(value);
  return Object.entries(value)
    .map(([name, inner]) => `${name} ${valueInWords(inner)}`)
    .join(', ');
}

const PROVED_TO_BE: Record<string, string> = {
  payment: "The line proved to be a payment's",
  funding: 'The line proved to be in the books already',
  repeat: 'The line proved to repeat another',
};

const MOST_STEPS_NAMED = 20;

/** People count steps from 1. */
function repeatsInWords(steps: number[]): string {
  const numbers = steps.map((step) => step + 1).sort((one, other) => one - other);
  const unnamed = numbers.length - MOST_STEPS_NAMED;
  const named = numbers.slice(0, MOST_STEPS_NAMED).join(', ');
  const noun = numbers.length === 1 ? 'step' : 'steps';
  return `Paid again on purpose: ${noun} ${named}${unnamed > 0 ? ` and ${unnamed} more` : ''}`;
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
    .map(([name, value]) => `${inWords(name)}: ${valueInWords(value)}`);
  const changes = Object.keys({ ...before, ...after }).map((name) => {
    const from = name in before ? `${valueInWords(before[name])} → ` : '';
    return `${inWords(name)}: ${from}${valueInWords(after[name])}`;
  });
  const repeats = Array.isArray(allowedDuplicates)
    ? [repeatsInWords(allowedDuplicates as number[])]
    : [];
  const cause = typeof provedToBe === 'string' ? [PROVED_TO_BE[provedToBe] ?? provedToBe] : [];
  return [...(money ? [valueInWords(money)] : []), ...cause, ...repeats, ...facts, ...changes];
}
