import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { Refusal } from '../http/refusal.js';
import { type PlanKey, PlansService } from '../plans/plans.service.js';
import type { PlanStateView, StatusView } from './execution.views.js';
import { findExecution } from './executions.js';

/** A plan's status: reading it, and changing it other than by executing. */
@Injectable()
export class PlanProgress {
  constructor(
    private readonly database: Database,
    private readonly plans: PlansService,
  ) {}

  read(key: PlanKey): Promise<StatusView> {
    return this.database.snapshot(async (tx) => {
      const [{ status }, execution] = await Promise.all([
        this.plans.find(tx, key),
        findExecution(tx, key),
      ]);
      if (!execution) return { planId: key.id, status };
      const { id: executionId, steps, history } = execution;
      const startedAt = execution.startedAt.toISOString();
      return { executionId, planId: key.id, status, startedAt, steps, payments: [], history };
    });
  }

  async abort(tx: Transaction, key: PlanKey): Promise<PlanStateView> {
    await this.plans.abortDraft(tx, key);
    const { status } = await this.plans.find(tx, key);
    if (status === 'aborted') return { planId: key.id, status };
    throw new Refusal('too_late_to_abort', 'The plan has been executed.');
  }
}
