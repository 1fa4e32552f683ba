import { Injectable } from '@nestjs/common';
import { totalsOfFlows } from '../approvals/plan-facts.js';
import { PlanProgress } from '../execution/plan-progress.js';
import { flowsOf } from '../execution/step-outputs.js';
import type { Author } from '../history/actor.js';
import { formatUnits } from '../money/amounts.js';
import { PaymentsWriter } from '../payments/payments-writer.js';
import { isRefund } from '../payments/refunds/refunds.js';
import { hasNewFlag, type PaymentChange } from '../payments/transition.js';
import { PlansService } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import { isAmong } from '../rights/rights-in-sql.js';

// Who is told is settled by the statement itself, so that a change of many payments costs no round trip more.
const TELL = statement(`
  INSERT INTO notices (due_at, person_id, kind, subject, within, totals)
  SELECT now(), p.id, n.kind, n.subject, n.within, n.totals
  FROM json_to_recordset($2) AS n (kind text, subject text, "planId" uuid, within text, totals json)
  JOIN plans ON (plans.tenant_id, plans.id) = ($1, n."planId")
  JOIN people p ON p.tenant_id = $1 AND p.removed_at IS NULL AND p.id::text <> $3 AND ${isAmong('n.within', 'p.accounts')}
    AND CASE WHEN n.kind = 'payment_needs_attention' THEN 'accountant' = ANY (p.roles) ELSE p.id IN (plans.created_by, plans.owned_by) END`);

/** Queues a notice in the transaction of the change that it tells of. */
@Injectable()
export class ChangeNotices {
  constructor(
    private readonly plans: PlansService,
    progress: PlanProgress,
    payments: PaymentsWriter,
    settings: Settings,
  ) {
    if (!settings.mail) return;
    progress.aborted.on((tx, author, planId) => this.turnedDown(tx, author, planId));
    payments.saved.on(paymentsChanged);
  }

  private async turnedDown(
    tx: Transaction,
    { tenantId, actor, ownerId }: Author,
    planId: string,
  ): Promise<void> {
    const [{ terms }, rates] = await Promise.all([
      this.plans.find(tx, { tenantId, id: planId }),
      currentRates(tx, tenantId),
    ]);
    const totals = totalsOfFlows(flowsOf(terms.steps, new Market(rates, undefined)));
    tx.send(TELL, [
      tenantId,
      JSON.stringify([
        { kind: 'plan_turned_down', subject: planId, planId, within: terms.account, totals },
      ]),
      ownerId ?? actor.id,
    ]);
  }
}

function paymentsChanged(tx: Transaction, tenantId: string, changes: PaymentChange[]): void {
  const notices = changes.flatMap((change) => {
    const { id: subject, planId, account: within, asset, amount } = change.after;
    const kinds = [
      isRefund(change) && 'payment_came_back',
      hasNewFlag(change) && 'payment_needs_attention',
    ];
    return kinds.filter(Boolean).map((kind) => ({
      kind,
      subject,
      planId,
      within,
      totals: { [asset]: formatUnits(amount, asset) },
    }));
  });
  if (notices.length > 0) tx.send(TELL, [tenantId, JSON.stringify(notices), '']);
}
