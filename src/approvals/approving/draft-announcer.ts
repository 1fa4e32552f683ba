import { Injectable } from '@nestjs/common';
import { bankAccountsFor } from '../../banking/accounts/bank-accounts.js';
import { EventLog } from '../../events/event-log.js';
import { flowsOf } from '../../execution/step-outputs.js';
import { mostApprovals, readControls } from '../../identity/tenants.js';
import { type NewPlan, PlanCreator } from '../../plans/create-plans.js';
import { planEventData } from '../../plans/plan-event.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Market } from '../../rates/market.js';
import { currentRates } from '../../rates/rate-tables.js';
import { factsOf } from '../plan-facts.js';
import { accountsNamedBy, needOf } from '../policy/need.js';

// The function is defined, and explained, in the migration 035_programs.
const REQUIRE_NO_POLICY = prepared('SELECT require_no_policy($1)');

/** Gives each new draft that needs approval its event, in the transaction that makes it. */
@Injectable()
export class DraftAnnouncer {
  /** The tenants that were last seen with a policy. Any other's create reads nothing, and so takes one round trip. */
  private readonly withPolicy = new Set<string>();

  constructor(
    private readonly events: EventLog,
    creator: PlanCreator,
  ) {
    creator.created.on((tx, tenantId, plans) => this.announce(tx, tenantId, plans));
  }

  private async announce(tx: Transaction, tenantId: string, plans: NewPlan[]): Promise<void> {
    if (!this.withPolicy.has(tenantId))
      return tx.send(REQUIRE_NO_POLICY, [tenantId], (error) => {
        this.withPolicy.add(tenantId);
        return error;
      });
    const controls = await readControls(tx, tenantId);
    if (controls.approvals + controls.rules.length === 0) this.withPolicy.delete(tenantId);
    if (mostApprovals(controls) === 0) return;
    const accounts = new Set([
      ...plans.map(({ terms }) => terms.account),
      ...accountsNamedBy(controls),
    ]);
    const [banks, rates] = await Promise.all([
      bankAccountsFor(tx, tenantId, [...accounts]),
      currentRates(tx, tenantId),
    ]);
    const market = new Market(rates, undefined);
    const waiting = plans.filter(
      ({ terms }) =>
        needOf(controls, factsOf(terms.account, flowsOf(terms.steps, market), banks)).required > 0,
    );
    this.events.record(
      tx,
      tenantId,
      waiting.map(({ id, terms }) => ({
        type: 'plan.awaiting_approval',
        data: planEventData(id, 'draft', terms),
      })),
    );
  }
}
