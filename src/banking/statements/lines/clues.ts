import { asShortId, fromBankId, fromBatchId } from '../../../payments/bank-ids.js';
import { addTo } from '../../../platform/group-by.js';
import type { KeptEntry } from '../statement-page.entity.js';
import type { DayEntry } from './day-parts.js';
import { type Relation, stepOf } from './day-runs.js';
import type { KnownLine, PairedLine } from './pair-entries.js';

/** A sign that two entries of one day and amount are one line. */
export interface Clue {
  keyOf(entry: DayEntry): string | undefined;
  /** It needs an end-to-end id in common too. No other clue pairs two entries that both have ids. */
  needsId?: true;
  /** Where it counts, besides `restating`. `likely` does not between two references from one type of message. */
  holds: Partial<Record<Relation, 'always' | 'likely'>>;
}

const ANYWHERE = { adrift: 'always', unrelated: 'always', chained: 'always' } as const;
const OUTSIDE_RUNS = { adrift: 'likely', unrelated: 'likely' } as const;
const IN_DOUBT = { adrift: 'likely' } as const;

export const SURE_CLUES: Clue[] = [
  { needsId: true, keyOf: ({ entry }) => entry.reference, holds: ANYWHERE },
  { needsId: true, keyOf: () => '', holds: OUTSIDE_RUNS },
  { keyOf: ({ entry }) => entry.reference, holds: ANYWHERE },
  { keyOf: ({ entry }) => entry.ids ?? fileNamedBy(entry), holds: OUTSIDE_RUNS },
];

/** Best first. */
export const CLUES: Clue[] = [
  ...SURE_CLUES,
  // MT940 and BAI2 may name a payment or a batch where camt gives its transactions' ids.
  { keyOf: ({ entry }) => paymentNamedBy(entry), holds: OUTSIDE_RUNS },
  { keyOf: ({ entry }) => fileNamedBy(entry), holds: IN_DOUBT },
  { keyOf: ({ lineId, entry }) => (lineId ? lineId + entry.key : undefined), holds: OUTSIDE_RUNS },
  { keyOf: ({ entry }) => entry.key, holds: OUTSIDE_RUNS },
  { keyOf: ({ entry }) => entry.text && `${entry.counterparty} ${entry.text}`, holds: IN_DOUBT },
  { keyOf: ({ lineId }) => lineId ?? undefined, holds: IN_DOUBT },
  { keyOf: ({ entry }) => entry.counterparty, holds: IN_DOUBT },
  { keyOf: stepOf, holds: OUTSIDE_RUNS },
  { keyOf: () => '', holds: IN_DOUBT },
];

function keysOf(clue: Clue, entries: DayEntry[], ids: string[]): string[] {
  if (clue.needsId && ids.length === 0) return [];
  const keys = [...new Set(entries.map((entry) => clue.keyOf(entry)))].filter(
    (key) => key !== undefined,
  );
  return clue.needsId ? keys.flatMap((key) => ids.map((id) => `${id} ${key}`)) : keys;
}

/** A line that entries of some other statements could belong to. */
export interface Candidate {
  line: PairedLine;
  relation: Relation;
  /** It has a bank reference from their type of message. */
  hasOwnReference: boolean;
  isTaken: boolean;
}

/** Finds lines by one clue. Each kind of seeker has its own index, so that no search passes over many lines. */
export class ClueSearch {
  private readonly indexes = new Map<string, Map<string, Candidate[]>>();

  constructor(
    private readonly clue: Clue,
    private readonly candidates: Candidate[],
  ) {}

  take(seeker: PairedLine): PairedLine | undefined {
    const ids = idsOf(seeker);
    for (const key of keysOf(this.clue, seeker.entries, ids)) {
      const queue = this.indexFor(seeker, ids.length > 0).get(key) ?? [];
      while (queue.at(-1)?.isTaken) queue.pop();
      const found = queue.pop();
      if (!found) continue;
      found.isTaken = true;
      return found.line;
    }
    return undefined;
  }

  private indexFor(seeker: PairedLine, hasIds: boolean): Map<string, Candidate[]> {
    const hasReference = seeker.entries.some(({ entry }) => entry.reference);
    const kind = `${hasIds} ${hasReference} ${seeker.line?.isKept}`;
    const known = this.indexes.get(kind);
    if (known) return known;

    const index = new Map<string, Candidate[]>();
    for (const candidate of this.candidates.toReversed()) {
      const { line, relation, hasOwnReference, isTaken } = candidate;
      const holds = relation === 'restating' ? 'always' : this.clue.holds[relation];
      if (isTaken || !holds || (holds === 'likely' && hasOwnReference && hasReference)) continue;
      if (!mayBecomeOne(seeker.line, line.line)) continue;
      const ids = idsOf(line);
      if (hasIds && ids.length > 0 && !this.clue.needsId) continue;
      for (const key of keysOf(this.clue, line.entries, ids)) addTo(index, key, candidate);
    }
    this.indexes.set(kind, index);
    return index;
  }
}

/** One of two lines must be free to go, and what a person has dismissed stays as it is. */
function mayBecomeOne(seeker: KnownLine | undefined, other: KnownLine | undefined): boolean {
  return !seeker || !other || !(other.dismissed || (seeker.isKept && other.isKept));
}

function idsOf({ entries, line }: PairedLine): string[] {
  const ids = [...new Set(entries.flatMap(({ endToEndIds }) => endToEndIds))];
  return ids.length === 0 && line?.endToEndId ? [line.endToEndId.toUpperCase()] : ids;
}

function fileNamedBy({ items: [item] = [] }: KeptEntry): string | undefined {
  const ids = [item?.batchId, item?.fileMessageId, ...(item?.references ?? [])];
  return ids.map((id) => fromBatchId(id).fileId).find(Boolean);
}

function paymentNamedBy({ items = [] }: KeptEntry): string | undefined {
  const [item, second] = items.filter(({ isSummary }) => !isSummary);
  const ids = second ? [] : [item?.endToEndId, item?.instructionId, ...(item?.references ?? [])];
  return ids.map((id) => fromBankId(id) ?? asShortId(id)).find(Boolean);
}
