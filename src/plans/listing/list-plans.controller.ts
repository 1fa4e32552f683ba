import { Controller, Get, Module } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ApprovalQueue, awaitedFrom } from '../../approvals/approving/approval-queue.js';
import { ApprovalsModule } from '../../approvals/approving/approvals.module.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { accountName } from '../../ledger/accounts/account-name.js';
import { paymentSummaries } from '../../payments/payment-summaries.js';
import { Database } from '../../platform/database/database.js';
import { firstIdAt } from '../../platform/database/ids.js';
import { type Queryable, type SqlValue, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Operation } from '../../platform/http/operation.js';
import {
  AFTER_EVERY_ID,
  type Page,
  PageQuery,
  toPage,
  withinPageSize,
} from '../../platform/http/paging.js';
import { ValidQuery } from '../../platform/http/parameters.js';
import { Field } from '../../platform/validation/field.js';
import { instant, oneOf } from '../../platform/validation/rules.js';
import { isAmong, newestOfEach, showsPayees } from '../../rights/rights-in-sql.js';
import { type Rights, askedAmong } from '../../rights/rights.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { planLabel } from '../dto/create-plan.dto.js';
import { PLAN_STATUSES, type PlanStatus } from '../plan-status.js';
import { ListedPlanView, viewPlan } from '../plan.view.js';
import type { StoredPlan } from '../plans.service.js';

class ListPlansQuery extends PageQuery {
  @Field(oneOf(PLAN_STATUSES), { optional: true }) status?: PlanStatus;
  @Field(planLabel, { optional: true }) creator?: string;
  @Field(planLabel, { optional: true }) reference?: string;
  @Field(accountName, { optional: true }) account?: string;
  @Field(instant, { optional: true, description: 'Created at this time or later.' }) from?: Date;
  @Field(instant, { optional: true, description: 'Created before this time.' }) to?: Date;

  @Field(oneOf(['true', 'false']), {
    optional: true,
    description: 'Whether it is a draft with too few approvals.',
  })
  awaitingApproval?: 'true' | 'false';

  @Field(oneOf(['me']), {
    optional: true,
    description:
      "The drafts that the caller's approval would help: urgent ones first, and then by execution date.",
  })
  awaiting?: 'me';

  @Field(oneOf(['payments']), {
    optional: true,
    description: "Adds where each plan's payments stand.",
  })
  expand?: 'payments';
}

// The index is on ids, which start with the time. In version 0.1 a plan's own time came from another clock.
const CLOCKS_APART_MS = 3_600_000;

const COLUMNS = 'id, status, hash, terms, created_at AS "createdAt"';
const FILTERS = `tenant_id = $1 AND ($3::text IS NULL OR status = $3) AND ($4::text IS NULL OR creator = $4)
  AND ($5::text IS NULL OR reference = $5 AND ${showsPayees('plans.id', '$7')}) AND ${isAmong('account', '$6')}
  AND id >= $8 AND id < $9 AND created_at >= $10 AND created_at < $11`;
const newest = (condition: string): string => `
  SELECT ${COLUMNS} FROM plans
  WHERE ${FILTERS} AND ${condition} AND id < $12 AND ($13::boolean IS NULL OR (id = ANY ($14::uuid[])) = $13)
  ORDER BY id DESC LIMIT $2`;
const OF_ALL = statement<StoredPlan>(withinPageSize(newest('true')));
const OF_SOME = statement<StoredPlan>(
  withinPageSize(newestOfEach('$6', newest('account = own'), 'id DESC', '$2')),
);
const IN_ORDER = statement<StoredPlan>(
  withinPageSize(`
    SELECT p.* FROM unnest($12::uuid[]) WITH ORDINALITY AS queue (wanted, place),
      LATERAL (SELECT ${COLUMNS} FROM plans WHERE ${FILTERS} AND id = wanted OFFSET 0) AS p
    ORDER BY place LIMIT $2`),
);

@ApiTags('Plans')
@Controller('api/plans')
@WithinAccounts()
export class ListPlansController {
  constructor(
    private readonly database: Database,
    private readonly queue: ApprovalQueue,
  ) {}

  @Get()
  @Operation({ id: 'Plans_list', summary: 'List plans', answer: [ListedPlanView] })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ListPlansQuery) query: ListPlansQuery,
  ): Promise<Page<ListedPlanView>> {
    const { tenantId } = caller;
    const database = this.database.for(tenantId);
    const rows = await ((query.awaiting ?? query.awaitingApproval)
      ? database.snapshot((tx) => this.readAwaiting(tx, caller, query))
      : newestPlans(database, caller, query));
    const summaries =
      query.expand &&
      (await paymentSummaries(
        database,
        tenantId,
        rows.map(({ id }) => id),
      ));
    return toPage(rows, query, (plan) =>
      Object.assign(viewPlan(plan), { payments: summaries?.get(plan.id) }),
    );
  }

  private async readAwaiting(
    tx: Transaction,
    caller: Caller,
    query: ListPlansQuery,
  ): Promise<StoredPlan[]> {
    const { awaiting, awaitingApproval = 'true', cursor } = query;
    const drafts = await this.queue.read(tx, caller.tenantId, awaiting && cursor);
    if (!awaiting)
      return newestPlans(
        tx,
        caller,
        query,
        drafts.map(({ id }) => id),
      );
    return awaitingApproval === 'true'
      ? tx.query(IN_ORDER, [...valuesOf(caller, query), awaitedFrom(caller.actor.id, drafts)])
      : [];
  }
}

function newestPlans(
  db: Queryable,
  rights: Rights,
  query: ListPlansQuery,
  awaitingIds: string[] = [],
): Promise<StoredPlan[]> {
  const { cursor = AFTER_EVERY_ID, awaitingApproval = null } = query;
  return db.query((rights.accounts ?? query.account) ? OF_SOME : OF_ALL, [
    ...valuesOf(rights, query),
    cursor,
    awaitingApproval,
    awaitingIds,
  ]);
}

function valuesOf(
  { tenantId, accounts, payrollsOf }: Rights,
  { limit, status, creator, reference, account, from, to }: ListPlansQuery,
): SqlValue[] {
  return [
    tenantId,
    limit + 1,
    status ?? null,
    creator ?? null,
    reference ?? null,
    askedAmong(accounts, account),
    payrollsOf,
    from ? firstIdAt(from.getTime() - CLOCKS_APART_MS) : firstIdAt(0),
    to ? firstIdAt(to.getTime() + CLOCKS_APART_MS) : AFTER_EVERY_ID,
    from ?? '-infinity',
    to ?? 'infinity',
  ];
}

@Module({ imports: [ApprovalsModule], controllers: [ListPlansController] })
export class ListPlansModule {}
