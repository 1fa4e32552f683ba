import { Injectable } from '@nestjs/common';
import { isPaying } from '../../execution/run-plan.js';
import { Simulator } from '../../execution/simulator.js';
import { type PlanKey, PlansService } from '../../plans/plans.service.js';
import { Database } from '../../platform/database/database.js';
import { statement } from '../../platform/database/statement.js';
import { enqueue } from '../../platform/jobs/enqueue.js';
import { TaskRegistry } from '../../platform/jobs/task-registry.js';
import { readApprovals } from '../approvals.js';
import { hasNewWarning } from '../coverage.js';

const TASK = 'check_approvals';
const EVERY_SECONDS = 15;
const RUN_FOR_MS = 2000;
const MOST_A_RUN = 500;

// Every change that can bring a warning leaves history, or a payment. One that began before the last check may have committed after it.
const DUE = statement<PlanKey>(`
  WITH changes AS MATERIALIZED (
    SELECT t.id, greatest((SELECT max(at) FROM history WHERE tenant_id = t.id),
                          (SELECT created_at FROM payments WHERE tenant_id = t.id ORDER BY id DESC LIMIT 1)) AS at
    FROM tenants t WHERE EXISTS (SELECT FROM approvals WHERE tenant_id = t.id))
  SELECT p.tenant_id AS "tenantId", p.id
  FROM changes c JOIN plans p ON p.tenant_id = c.id AND p.status = 'draft'
    JOIN approvals a ON (a.tenant_id, a.plan_id) = (p.tenant_id, p.id)
  WHERE a.checked_at > now() OR a.checked_at < least(c.at + interval '30 seconds', now() - interval '${EVERY_SECONDS - 5} seconds')
  GROUP BY 1, 2 ORDER BY min(a.checked_at) LIMIT ${MOST_A_RUN}`);

// An approval that has been given again meanwhile has another coverage, and is left as it is.
const NOTE = statement(`
  UPDATE approvals a SET has_new_warning = c."isNew", checked_at = now()
  FROM json_to_recordset($3) AS c ("personId" uuid, coverage jsonb, "isNew" boolean)
  WHERE (a.tenant_id, a.plan_id, a.person_id, a.coverage) = ($1, $2, c."personId", c.coverage) AND a.checked_at IS NOT NULL`);

/** Finds the approvals that a new warning has ended, or that count again, so that lists need not. Nothing that pays goes by it. */
@Injectable()
export class WarningWatch {
  constructor(
    private readonly database: Database,
    private readonly plans: PlansService,
    private readonly simulator: Simulator,
    tasks: TaskRegistry,
  ) {
    tasks.register({
      name: TASK,
      lane: 'main',
      everySeconds: EVERY_SECONDS,
      run: () => this.checkDue(),
    });
  }

  /** A short job that queues the next, so that shutdown never waits long for it. */
  private async checkDue(): Promise<void> {
    const deadline = performance.now() + RUN_FOR_MS;
    const due = await this.database.query(DUE);
    let checked = 0;
    for (; checked < due.length && performance.now() < deadline; checked++)
      await this.check(due[checked] as PlanKey);
    if (checked < due.length || due.length === MOST_A_RUN)
      await this.database.transaction((tx) => enqueue(tx, TASK, {}, { key: TASK }));
  }

  private async check(key: PlanKey): Promise<void> {
    const database = this.database.for(key.tenantId);
    const found = await database.snapshot(async (tx) => {
      const [plan, given] = await Promise.all([
        this.plans.find(tx, key),
        readApprovals(tx, key.tenantId, [key.id]),
      ]);
      const matters = isPaying(plan)
        ? (await this.simulator.try(tx, plan)).circumstances.matters
        : [];
      return given.map(({ actor, coverage }) => ({
        personId: actor.id,
        coverage,
        isNew: hasNewWarning(coverage, matters),
      }));
    });
    await database.transaction((tx) =>
      tx.send(NOTE, [key.tenantId, key.id, JSON.stringify(found)]),
    );
  }
}
