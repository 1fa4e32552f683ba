import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { Refusal } from '../http/refusal.js';
import { paymentsOfPlans } from '../payments/payment-queries.js';
import { PaymentsWriter } from '../payments/payments-writer.js';
import { PaymentsService } from '../payments/payments.service.js';
import { viewPayment } from '../payments/payments.views.js';
import type { WorkingFile } from '../payments/working-file.js';
import { type PlanKey, PlansService } from '../plans/plans.service.js';
import type { PlanStateView, StatusView } from './execution.views.js';
import { findExecution, reviseExecutions } from './executions.js';
import { statusOfPayments } from './status-of-payments.js';

/** A plan's status: reading it, and changing it other than by executing. */
@Injectable()
export class PlanProgress {
  constructor(
    private readonly database: Database,
    private readonly plans: PlansService,
    private readonly payments: PaymentsService,
    writer: PaymentsWriter,
  ) {
    writer.onChange((tx, tenantId, files) => this.followPayments(tx, tenantId, files));
  }

  read(key: PlanKey): Promise<StatusView> {
    return this.database.snapshot(async (tx) => {
      const [status, execution, payments] = await Promise.all([
        this.plans.statusOf(tx, key),
        findExecution(tx, key),
        paymentsOfPlans(tx, key.tenantId, [key.id]),
      ]);
      if (!execution) return { planId: key.id, status };
      const { id: executionId, steps, history } = execution;
      const startedAt = execution.startedAt.toISOString();
      return {
        executionId,
        planId: key.id,
        status,
        startedAt,
        steps,
        payments: payments.map(viewPayment),
        history,
      };
    });
  }

  async abort(tx: Transaction, key: PlanKey): Promise<PlanStateView> {
    if (!(await this.plans.abortDraft(tx, key)))
      await this.payments.cancelIfQueued(tx, key.tenantId, key.id);
    const status = await this.plans.statusOf(tx, key);
    if (status === 'aborted') return { planId: key.id, status };
    throw new Refusal(
      'too_late_to_abort',
      `The plan is ${status}, and no payment of it is still queued.`,
    );
  }

  private followPayments(tx: Transaction, tenantId: string, files: WorkingFile[]): void {
    const revisions = files.map(({ file, payments, originalPayments, lockedAt }) => {
      const status = statusOfPayments(payments);
      const hasChanged = status !== statusOfPayments(originalPayments);
      return {
        planId: file.planId,
        changes: hasChanged ? [{ status, at: lockedAt.toISOString() }] : [],
      };
    });
    const states = revisions.flatMap(({ planId, changes }) =>
      changes.map(({ status }) => ({ planId, status })),
    );
    reviseExecutions(tx, tenantId, revisions);
    this.plans.setStatuses(tx, tenantId, states);
  }
}
