import { Injectable } from '@nestjs/common';
import { type GivenApproval, markUsed } from '../approvals/approvals.js';
import { queuePayments } from '../banking/files/drafting/queue-payments.js';
import type { Caller } from '../identity/caller.js';
import type { LockedBook } from '../ledger/book/open-book.js';
import { postBook } from '../ledger/book/post-book.js';
import { viewPayment } from '../payments/payments.views.js';
import { dropDraftSteps } from '../plans/draft-steps.js';
import { statusOfPayments } from '../plans/plan-status.js';
import { PlansService, type StoredPlan } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import type { ExecutionView } from './execution.views.js';
import { insertExecutions } from './executions.js';
import { PlanAnnouncer } from './plan-announcer.js';
import type { PlanResult } from './run-plan.js';

export interface FinishedPlan extends PlanResult {
  executionId: string;
  caller: Caller;
  plan: StoredPlan;
  /** Those that it is executed on. */
  approvals: GivenApproval[];
  allowDuplicateSteps: number[] | undefined;
}

/** Writes what plans did. The statements are the same for any number, and travel with the commit. */
@Injectable()
export class ExecutionRecorder {
  constructor(
    private readonly plans: PlansService,
    private readonly announcer: PlanAnnouncer,
    private readonly settings: Settings,
  ) {}

  /** Gives each plan's answer, in order. Files go by `now`, since the book's time stays ahead after a clock is set back. */
  record(tx: Transaction, book: LockedBook, finished: FinishedPlan[], now: Date): ExecutionView[] {
    const [first] = finished;
    if (!first) return [];
    const { tenantId, time } = book;
    const startedAt = time.toISOString();
    postBook(tx, book);
    markUsed(
      tx,
      tenantId,
      finished.flatMap(({ approvals }) => approvals),
    );
    const orders = finished.map(({ plan, payouts }) => ({
      planId: plan.id,
      terms: plan.terms,
      createdAt: time,
      now,
      payouts,
    }));
    const paymentsByPlan = queuePayments(tx, first.caller, orders, this.settings.bank);

    const executions = finished.map((run, index) => {
      const newPayments = paymentsByPlan[index] ?? [];
      const status = statusOfPayments(newPayments.map((payment) => payment.status));
      return {
        run,
        id: run.executionId,
        planId: run.plan.id,
        status,
        labels: run.plan.terms,
        newPayments,
      };
    });
    insertExecutions(
      tx,
      { tenantId, startedAt: time },
      executions.map(({ run, id, planId, status }) => ({
        planId,
        id,
        steps: run.steps,
        history: [{ status, at: startedAt }],
        executedBy: run.caller.actor.id,
        allowedDuplicates: run.allowDuplicateSteps?.length ? run.allowDuplicateSteps : null,
      })),
    );
    this.plans.setStatuses(tx, tenantId, executions);
    dropDraftSteps(
      tx,
      finished.filter(({ payouts }) => payouts.length > 0).map(({ plan }) => plan.id),
    );
    this.announcer.announce(tx, tenantId, executions);

    return executions.map(({ run, id: executionId, planId, status, newPayments }) => {
      const payments = newPayments.map(viewPayment);
      return { executionId, planId, status, startedAt, steps: run.steps, payments };
    });
  }
}
