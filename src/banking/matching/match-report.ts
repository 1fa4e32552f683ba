import type { Evidence } from '../../payments/evidence.js';
import { takeTurns, unpack } from '../../platform/threads/packed.js';
import { coversUnlisted, takeAsNamed } from '../files/held-file-rules.js';
import type { BankReport, ReportItem } from '../formats/bank-report.js';
import { meaningOfReport } from './interpret-item.js';
import type { LockedPayments, Target } from './locked-payments.js';

export const OUTCOMES = ['applied', 'ignored', 'unmatched'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Is told what became of an item, once for each payment that it speaks of. */
export type OnOutcome = (item: ReportItem, outcome: Outcome, paymentId?: string) => void;

/** Adds what the bank says of a payment. That it speaks of it at all shows that it has the file. */
export function addBanksWord(
  payments: LockedPayments,
  { file, payment }: Target,
  evidence: Evidence | undefined,
): Outcome {
  if (file.file.status === 'submitted') file.stopOnWordOfBank();
  takeAsNamed(file, payment.id, evidence?.says);
  return evidence && payments.add(payment.id, evidence) ? 'applied' : 'ignored';
}

export function evidenceOfReport(item: ReportItem, target: Target): Evidence | undefined {
  const meaning = meaningOfReport(item, target);
  return meaning && { ...meaning, source: item.kind === 'return' ? 'advice' : 'status' };
}

/** For a status report or a pacs.004. Items come finest first, so a batch or a file speaks only for the payments not yet covered. */
export async function matchReport(
  payments: LockedPayments,
  { items }: BankReport,
  onOutcome: OnOutcome,
): Promise<void> {
  const covered = new Set<string>();
  for await (const piece of unpack(items)) {
    for (const item of piece) {
      const targets = payments.targetsOf(item);
      if (targets.length === 0 && !item.isSummary) onOutcome(item, 'unmatched');
      let holds: boolean | undefined;
      for (const target of spokenFor(item, targets)) {
        const { id } = target.payment;
        if (item.scope !== 'transaction' && covered.has(id)) continue;
        covered.add(id);
        const evidence = item.isOfListedOnly ? undefined : evidenceOfReport(item, target);
        holds ??= item.scope === 'transaction' || coversUnlisted(target.file, item, evidence?.says);
        onOutcome(item, holds ? addBanksWord(payments, target, evidence) : 'ignored', id);
      }
      if (targets.length > 1) await takeTurns();
    }
  }
}

/** A settled batch that counts some payments as rejected speaks for the others, once it is known which those are. */
function spokenFor({ rejectedCount }: ReportItem, targets: Target[]): Target[] {
  if (!rejectedCount) return targets;
  const others = targets.filter(
    ({ payment }) => payment.status !== 'rejected' && !payment.attention?.startsWith('rejected'),
  );
  const known = targets.length - others.length;
  if (known === rejectedCount) return others;
  return known > rejectedCount ? targets : [];
}
