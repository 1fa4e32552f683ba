import { Injectable } from '@nestjs/common';
import { bankAccountsFor } from '../../banking/accounts/bank-accounts.js';
import { Actor, isMakerOf } from '../../history/actor.js';
import { approversOf } from '../../identity/people/members.js';
import { mostApprovals, readControls } from '../../identity/tenants.js';
import { maySpend } from '../../plans/plan-rights.js';
import { Plan } from '../../plans/plan.entity.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { groupBy } from '../../platform/group-by.js';
import { Market } from '../../rates/market.js';
import { currentRates } from '../../rates/rate-tables.js';
import { Approval } from '../approval.entity.js';
import { lapseOf } from '../coverage.js';
import { type Flow, factsOf } from '../plan-facts.js';
import { accountsNamedBy, needOf } from '../policy/need.js';
import { progressOf } from '../policy/progress.js';
import { type Outline, Outlines } from './outlines.js';

/** A draft that lacks approvals. */
export interface QueuedDraft {
  id: string;
  /** Those whose approval would help. */
  awaiting: Actor[];
  account: string;
  flows: Flow[];
}

const DRAFTS = statement<Pick<Plan, 'id' | 'createdBy' | 'ownedBy'>>(`
  SELECT id, created_by AS "createdBy", owned_by AS "ownedBy" FROM plans WHERE tenant_id = $1 AND status = 'draft'`);

const GIVEN = statement<Pick<Approval, 'planId' | 'approverTerm' | 'coverage'>>(`
  SELECT plan_id AS "planId", approver_term AS "approverTerm", coverage - 'warnings' AS coverage
  FROM plans JOIN approvals a ON (a.tenant_id, a.plan_id) = (plans.tenant_id, plans.id)
  WHERE plans.tenant_id = $1 AND status = 'draft' AND NOT has_new_warning`);

/** Judges all of a tenant's drafts as `execute` would, but takes new warnings from the last background check. */
@Injectable()
export class ApprovalQueue {
  private readonly outlines = new Outlines();

  /** Urgent ones first, and then by execution date. With `after`, only those behind that plan, whether or not it still waits. */
  async read(tx: Transaction, tenantId: string, after?: string): Promise<QueuedDraft[]> {
    const controls = await readControls(tx, tenantId);
    if (mostApprovals(controls) === 0) return [];
    const [drafts, given, approvers, rates] = await Promise.all([
      tx.query(DRAFTS, [tenantId]),
      tx.query(GIVEN, [tenantId]),
      approversOf(tx, tenantId),
      currentRates(tx, tenantId),
    ]);
    const outlines = await this.outlines.read(
      tx,
      tenantId,
      drafts.map(({ id }) => id).concat(after ?? []),
    );
    const accounts = new Set([
      ...[...outlines.values()].map(({ account }) => account),
      ...accountsNamedBy(controls),
    ]);
    const banks = await bankAccountsFor(tx, tenantId, [...accounts]);
    const [market, givenFor, today] = [
      new Market(rates, undefined),
      groupBy(given, ({ planId }) => planId),
      new Date().toISOString().slice(0, 10),
    ];
    const placeOf = (id: string): string =>
      `${outlines.get(id)?.isUrgent ? 0 : 1} ${outlines.get(id)?.executionDate ?? today} ${id}`;

    const start = after ? placeOf(after) : '';
    return drafts
      .flatMap((draft) => {
        const { account, spentAccounts, flowsAt } = outlines.get(draft.id) as Outline;
        const flows = flowsAt(market);
        const terms = (givenFor.get(draft.id) ?? [])
          .filter(({ coverage }) => !lapseOf(coverage, { flows, banks, matters: [] }))
          .map(({ approverTerm }) => approverTerm);
        const { missing, awaiting } = progressOf(
          needOf(controls, factsOf(account, flows, banks)),
          approvers.filter(
            (person) => terms.includes(person.approverTerm ?? '') && maySpend(person, [account]),
          ),
          approvers.filter(
            (person) => !isMakerOf(draft, person.id) && maySpend(person, spentAccounts),
          ),
        );
        const place = placeOf(draft.id);
        return missing > 0 && place > start
          ? { id: draft.id, awaiting, account, flows, place }
          : [];
      })
      .sort((one, other) => (one.place < other.place ? -1 : 1));
  }
}

/** The ids of those that the person's approval would help, in order. */
export function awaitedFrom(personId: string, queue: QueuedDraft[]): string[] {
  return queue
    .filter(({ awaiting }) => awaiting.some(({ id }) => id === personId))
    .map(({ id }) => id);
}
