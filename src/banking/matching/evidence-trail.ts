import type { Evidence } from '../../payments/evidence.js';
import { WHEREABOUTS } from '../../payments/payment-states.js';
import { type PaymentState, differencesFrom } from '../../payments/transition.js';
import { type Verdict, type VerdictTerms, verdict } from '../../payments/verdict.js';
import { addTo } from '../../platform/group-by.js';
import type { EvidenceRow } from './evidence.entity.js';

export type Placed = Pick<EvidenceRow, 'position' | 'evidence'>;

/** One payment's evidence in order, and the verdict on it. */
export class EvidenceTrail {
  verdict: Verdict;
  private placed: Placed[];
  /** Of the pieces that would only be repeated. Those with no line or reference start with a space. */
  private names = new Set<string>();
  private byLine = new Map<string | undefined, Evidence[]>();
  private readonly withdrawn: Placed[] = [];
  private nextPosition: number;

  constructor(
    private readonly terms: VerdictTerms,
    private readonly stored: Placed[],
  ) {
    this.placed = stored.toSorted((a, b) => a.position - b.position);
    this.nextPosition = (this.placed.at(-1)?.position ?? 0) + 1;
    this.verdict = this.weighAll();
  }

  get evidence(): Evidence[] {
    return this.placed.map(({ evidence }) => evidence);
  }

  get changes(): { added: Placed[]; removed: Placed[] } {
    const [before, now] = [new Set(this.stored), new Set(this.placed)];
    return {
      added: this.placed.filter((one) => !before.has(one)),
      removed: this.stored.filter((one) => !now.has(one)),
    };
  }

  /**
   * Where the payment is not what its evidence gives, its present state becomes evidence. So what we do
   * ourselves, such as flagging silence, needs none of its own, and a change to the verdict's rules moves no money.
   */
  takeState(present: PaymentState): void {
    const state = differencesFrom(this.verdict.state, present);
    if (state) this.append({ source: 'records', says: 'state', state });
  }

  /** Or did, until something was withdrawn. */
  get restsOnLines(): boolean {
    return [...this.placed, ...this.stored].some(({ evidence }) => evidence.lineId);
  }

  onLine(lineId: string): Evidence[] {
    return this.byLine.get(lineId) ?? [];
  }

  /** What the bank has said before adds nothing. A line's word that was withdrawn to be read again keeps its place. */
  add(evidence: Evidence): void {
    if (evidence.source !== 'person' && this.names.has(nameOf(evidence))) return;
    const index = this.withdrawn.findIndex(
      (old) =>
        old.evidence.source === 'line' &&
        evidence.source === 'line' &&
        old.evidence.says === evidence.says,
    );
    const [old] = index < 0 ? [] : this.withdrawn.splice(index, 1);
    if (old) this.insert({ position: old.position, evidence });
    else this.append(evidence);
  }

  withdraw(isMeant: (evidence: Evidence) => boolean): void {
    const meant = this.placed.filter(({ evidence }) => isMeant(evidence));
    if (meant.length === 0) return;
    this.withdrawn.push(...meant);
    this.placed = this.placed.filter(({ evidence }) => !isMeant(evidence));
    this.verdict = this.weighAll();

    // Only a person can take a refund back. If the bank has since said that they were right to, that much stays.
    const match = meant.find(({ evidence }) => evidence.says === 'matchDebit');
    if (!match || WHEREABOUTS[this.verdict.state.status] !== 'refunded') return;
    if (
      this.placed.some(({ position, evidence }) => position > match.position && showsPaid(evidence))
    )
      this.insert({
        position: match.position,
        evidence: { source: 'records', says: 'matchDebit' },
      });
  }

  /** A second debit is open again, so a reversal that came while it was booked cancels it after all. */
  reopenDebit(): void {
    this.placed = this.placed.map((one) =>
      one.evidence.hasNoOpenDebit
        ? { ...one, evidence: { ...one.evidence, hasNoOpenDebit: undefined } }
        : one,
    );
    this.verdict = this.weighAll();
  }

  private insert(placed: Placed): void {
    this.placed = [...this.placed, placed].sort((a, b) => a.position - b.position);
    this.verdict = this.weighAll();
  }

  private append(evidence: Evidence): void {
    this.placed.push({ position: this.nextPosition++, evidence });
    this.verdict.weigh(evidence);
    this.note(evidence);
  }

  private weighAll(): Verdict {
    [this.names, this.byLine] = [new Set(), new Map<string, Evidence[]>()];
    for (const evidence of this.evidence) this.note(evidence);
    return verdict(this.terms, this.evidence);
  }

  /** With no line or reference, nothing shows that the bank repeats what a person has already answered. */
  private note(evidence: Evidence): void {
    addTo(this.byLine, evidence.lineId, evidence);
    if (evidence.source !== 'person' && evidence.says !== 'state') this.names.add(nameOf(evidence));
    else for (const name of this.names) if (name.startsWith(' ')) this.names.delete(name);
  }
}

function showsPaid({ source, says, itemId }: Evidence): boolean {
  const isBanksWord = source !== 'person' && source !== 'records' && itemId === undefined;
  return isBanksWord && ['settle', 'debit', 'return', 'reverse'].includes(says);
}

function nameOf({
  lineId,
  reference,
  source,
  says,
  series,
  repeat,
  units,
  date,
  reason,
  isOfBatch,
  itemId,
}: Evidence): string {
  if (lineId) return [lineId, source, says, repeat, units, isOfBatch].join(' ');
  return [
    reference,
    source,
    says,
    series,
    repeat,
    units,
    itemId,
    ...(reference ? [] : [date, reason]),
  ].join(' ');
}
