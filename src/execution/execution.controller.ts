import { Controller, Get, Post } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ReasonDto } from '../history/reason.dto.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { newPlan } from '../plans/create-plans.js';
import { CreatePlanDto } from '../plans/dto/create-plan.dto.js';
import { PLAN_EXAMPLES } from '../plans/plan-examples.js';
import { locationOfPlan } from '../plans/plan-keys.js';
import { PlanView, viewPlan } from '../plans/plan.view.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import type { ErrorCode } from '../platform/errors/error-codes.js';
import { Access } from '../platform/http/access.js';
import { Operation } from '../platform/http/operation.js';
import { PathParameter, Reply, ValidBody } from '../platform/http/parameters.js';
import { SkipIdempotency } from '../platform/http/skip-idempotency.js';
import { Batched, type BatchedWrite } from '../platform/writes/batch-work.js';
import { Tx } from '../platform/writes/write.js';
import { NeedsPayees, WithinAccounts } from '../rights/route-rights.js';
import { AbortDto, ExecuteDto } from './execute.dto.js';
import {
  ExecutionView,
  PlanStateView,
  ShortfallView,
  SimulationView,
  StatusView,
} from './execution.views.js';
import { type ExecuteRequest, Executor } from './executor.js';
import { PlanProgress } from './plan-progress.js';
import { Simulator } from './simulator.js';

export const RUN_REFUSALS: ErrorCode[] = [
  'same_account',
  'duplicate_reference',
  'plan_already_executed',
  'plan_aborted',
  'plan_hash_mismatch',
  'beneficiary_blocked',
  'beneficiary_unverified',
  'insufficient_funds',
  'unknown_account',
  'rate_unavailable',
  'rate_stale',
  'slippage_exceeded',
  'amount_too_small',
  'amount_too_large',
  'ltv_exceeded',
  'repay_exceeds_debt',
  'bank_account_missing',
  'scheme_unavailable',
];

const OptionalBody = (): ParameterDecorator =>
  ValidBody(ExecuteDto, { required: false, examples: { 'No body': { value: {} } } });
const PlanId = (): ParameterDecorator => PathParameter('planId', 'plan');

@ApiTags('Execution')
@ApiExtraModels(ShortfallView, ReasonDto)
@Controller('api/plans/:planId')
@WithinAccounts()
export class ExecutionController {
  constructor(
    private readonly executor: Executor,
    private readonly simulator: Simulator,
    private readonly progress: PlanProgress,
    private readonly database: Database,
  ) {}

  @Post('execute')
  @Access('execute')
  @Batched()
  @Operation({
    summary: 'Execute a plan',
    description: 'Books every step or none. A refusal writes nothing and leaves the plan a draft.',
    answer: ExecutionView,
    errors: [
      ...RUN_REFUSALS,
      'on_hold',
      'changed_meanwhile',
      'four_eyes_required',
      'approval_required',
      'duplicate_payment',
    ],
  })
  execute(
    @CurrentCaller() caller: Caller,
    @PlanId() planId: string,
    @OptionalBody() confirmed: ExecuteDto,
  ): BatchedWrite<ExecuteRequest, ExecutionView> {
    return { work: this.executor, input: { caller, planId, confirmed } };
  }

  @Post('simulate')
  @Access('plans', 'approve')
  @SkipIdempotency()
  @Operation({
    summary: 'See what executing a plan would do now',
    description:
      'A refusal still has `warnings`, and one for want of funds has all of the answer, and `shortfalls`.',
    answer: SimulationView,
    errors: RUN_REFUSALS,
  })
  simulate(
    @CurrentCaller() caller: Caller,
    @PlanId() id: string,
    @OptionalBody() { planHash }: ExecuteDto,
  ): Promise<SimulationView> {
    return this.database
      .for(caller.tenantId)
      .snapshot((tx) => this.simulator.simulate(tx, caller, id, planHash));
  }

  @Post('abort')
  @NeedsPayees()
  @Access('plans', 'approve')
  @Operation({
    summary: 'Abort a plan',
    description: "Works on a draft, and while none of the plan's bank files has been submitted.",
    answer: PlanStateView,
    errors: ['too_late_to_abort', 'changed_meanwhile'],
  })
  abort(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PlanId() id: string,
    @ValidBody(AbortDto, { required: false }) request: AbortDto,
  ): Promise<PlanStateView> {
    return this.progress.abort(tx, caller, id, request);
  }

  @Post('replace')
  @NeedsPayees()
  @Access('plans')
  @Operation({
    summary: 'Replace a draft with a new one',
    description:
      'Aborts the draft and creates the new plan, or does neither. The new one may have the same `reference`.',
    status: 201,
    answer: PlanView,
    errors: ['plan_already_executed', 'plan_aborted', 'duplicate_reference'],
  })
  async replace(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PlanId() id: string,
    @ValidBody(CreatePlanDto, { examples: PLAN_EXAMPLES }) terms: CreatePlanDto,
    @Reply() reply: FastifyReply,
  ): Promise<PlanView> {
    const plan = newPlan(caller, terms, undefined);
    reply.header('location', locationOfPlan(plan.id));
    await this.progress.replace(tx, caller, id, plan);
    return viewPlan({ ...plan, status: 'draft' });
  }

  @Get('status')
  @Operation({ summary: "Read a plan's execution as it is now", answer: StatusView })
  async status(@CurrentCaller() { tenantId }: Caller, @PlanId() id: string): Promise<StatusView> {
    return (await this.progress.read({ tenantId, id })).view;
  }
}
