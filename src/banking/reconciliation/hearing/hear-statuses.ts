import { toBankId } from '../../../payments/bank-ids.js';
import { takeTurns, unpack } from '../../../platform/threads/packed.js';
import { coversUnlisted } from '../../files/held-file-rules.js';
import type { BankReport, ReportItem } from '../../formats/bank-report.js';
import { contextOf, interpretItem } from '../../messages/interpret-item.js';
import { type ItemView, viewItem } from '../../messages/messages.views.js';
import type { Hearing } from './hearing.js';

/** Collects what became of a report's items. */
export interface Minutes {
  outcomes: ItemView[];
  unmatched: ReportItem[];
}

/** Items come finest first, so a batch or a file speaks only for the payments not yet covered. */
export async function hearStatuses(
  hearing: Hearing,
  { type, items }: BankReport,
  minutes: Minutes,
): Promise<void> {
  const covered = new Set<string>();
  for await (const piece of unpack(items)) {
    for (const item of piece) {
      const targets = hearing.targetsOf(item);
      if (targets.length === 0 && !item.isSummary) {
        minutes.unmatched.push(item);
        minutes.outcomes.push(viewItem(item, 'unmatched'));
      }
      let isCovering: boolean | undefined;
      for (const target of targets) {
        const { file, payment } = target;
        if (item.scope !== 'transaction' && covered.has(payment.id)) continue;
        covered.add(payment.id);
        const occurrence = interpretItem(item, payment, contextOf(file, type));
        isCovering ??=
          item.scope === 'transaction' || coversUnlisted(file, item, occurrence?.signal);
        const outcome = isCovering ? hearing.apply(target, occurrence) : 'ignored';
        minutes.outcomes.push(viewItem(item, outcome, toBankId(payment.id)));
      }
      if (targets.length > 1) await takeTurns();
    }
  }
}
