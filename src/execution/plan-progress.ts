import { Injectable } from '@nestjs/common';
import { FileActions } from '../banking/files/file-actions.js';
import { FileWriter } from '../banking/files/file-writer.js';
import type { WorkingFile } from '../banking/files/working-file.js';
import type { Author } from '../history/actor.js';
import { recordHistory } from '../history/history-log.js';
import { paymentStatusesOfPlans, paymentsOfPlans } from '../payments/payment-queries.js';
import { viewPayment } from '../payments/payments.views.js';
import { type NewPlan, PlanCreator } from '../plans/create-plans.js';
import { type PlanStatus, statusOfPayments } from '../plans/plan-status.js';
import { type PlanKey, PlansService } from '../plans/plans.service.js';
import { Database } from '../platform/database/database.js';
import { Hook } from '../platform/database/hook.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { changedMeanwhile } from '../platform/http/version.js';
import { AbortDto } from './execute.dto.js';
import type { PlanStateView, StatusView } from './execution.views.js';
import { findExecution, lockExecutions, reviseExecutions } from './executions.js';
import { PlanAnnouncer } from './plan-announcer.js';
import { noLongerDraft } from './plan-checks.js';

export interface StatusSnapshot {
  view: StatusView;
  /** Higher for a later state of the same plan. */
  version: number;
}

export function revisionOf(status: PlanStatus, revision: number | null): number {
  return status === 'draft' ? 0 : 1 + (revision ?? 0);
}

/** A plan's status: reading it, and changing it other than by executing. */
@Injectable()
export class PlanProgress {
  readonly aborted = new Hook<[author: Author, planId: string]>();

  constructor(
    private readonly database: Database,
    private readonly plans: PlansService,
    private readonly creator: PlanCreator,
    private readonly files: FileActions,
    private readonly announcer: PlanAnnouncer,
    writer: FileWriter,
  ) {
    writer.paymentsChanged.on((tx, tenantId, files) => this.followPayments(tx, tenantId, files));
  }

  read(key: PlanKey): Promise<StatusSnapshot> {
    return this.database.for(key.tenantId).snapshot(async (tx) => {
      const [status, execution, payments] = await Promise.all([
        this.plans.statusOf(tx, key),
        findExecution(tx, key),
        paymentsOfPlans(tx, key.tenantId, [key.id]),
      ]);
      const [planId, version] = [key.id, revisionOf(status, execution?.revision ?? null)];
      if (!execution) return { version, view: { planId, status } };
      const { id: executionId, steps, history } = execution;
      const startedAt = execution.startedAt.toISOString();
      return {
        version,
        view: {
          executionId,
          planId,
          status,
          startedAt,
          steps,
          payments: payments.map(viewPayment),
          history,
        },
      };
    });
  }

  async abort(
    tx: Transaction,
    author: Author,
    planId: string,
    { reason, status: seen }: AbortDto,
  ): Promise<PlanStateView> {
    const key = { tenantId: author.tenantId, id: planId };
    const wasDraft = await this.abortDraft(tx, key);
    if (
      wasDraft ||
      (seen !== 'draft' && (await this.files.cancelIfQueued(tx, key.tenantId, planId)))
    ) {
      recordHistory(tx, author, { action: 'plan.aborted', subject: planId, detail: { reason } });
      await this.aborted.run(tx, author, planId);
    }
    const status = await this.plans.statusOf(tx, key);
    if (status === 'aborted') return { planId: key.id, status };
    if (seen === 'draft') throw changedMeanwhile('The plan');
    throw new Refusal(
      'too_late_to_abort',
      `The plan is ${status}, and has no queued file, or one that the bank may have. A payment that is still queued can be cancelled.`,
    );
  }

  /** Only a draft, so that mending a plan never cancels payments that somebody has executed meanwhile. */
  async replace(tx: Transaction, author: Author, planId: string, next: NewPlan): Promise<void> {
    const key = { tenantId: author.tenantId, id: planId };
    if (!(await this.abortDraft(tx, key))) {
      const plan = await this.plans.find(tx, key);
      throw noLongerDraft((await findExecution(tx, plan))?.id);
    }
    recordHistory(tx, author, {
      action: 'plan.aborted',
      subject: planId,
      detail: { replacedByPlanId: next.id },
    });
    await this.creator.run(tx, [next], key.tenantId);
  }

  private async abortDraft(tx: Transaction, key: PlanKey): Promise<boolean> {
    const labels = await this.plans.abortDraft(tx, key);
    if (labels)
      this.announcer.announce(tx, key.tenantId, [{ planId: key.id, status: 'aborted', labels }]);
    return labels !== undefined;
  }

  /** A plan's other files may be changing too, so its payments are read again once it is locked. */
  private async followPayments(
    tx: Transaction,
    tenantId: string,
    files: WorkingFile[],
  ): Promise<void> {
    const planIds = [...new Set(files.map(({ file }) => file.planId))];
    const [executions, statuses] = await Promise.all([
      lockExecutions(tx, tenantId, planIds),
      paymentStatusesOfPlans(tx, tenantId, planIds),
    ]);
    const news = executions.map(({ planId, status: before, now }) => {
      const after = statusOfPayments(statuses.get(planId) ?? []);
      return { planId, status: after === before ? undefined : after, at: now.toISOString() };
    });
    reviseExecutions(tx, tenantId, news);
    const changed = news.flatMap(({ planId, status }) => (status ? [{ planId, status }] : []));
    this.plans.setStatuses(tx, tenantId, changed);
    const labels = await this.plans.labelsOf(
      tx,
      tenantId,
      changed.map(({ planId }) => planId),
    );
    this.announcer.announce(
      tx,
      tenantId,
      news.map((one) => ({ ...one, labels: labels.get(one.planId) })),
    );
  }
}
