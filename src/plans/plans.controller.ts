import { Controller, Get, Post } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { KeyHeldBy, type KeyStamp } from '../idempotency/failing-open.js';
import { CurrentKey } from '../idempotency/keyed-request.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import { Access } from '../platform/http/access.js';
import { Operation } from '../platform/http/operation.js';
import { PathParameter, Reply, ValidBody } from '../platform/http/parameters.js';
import { Batched, type BatchedWrite } from '../platform/writes/batch-work.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { newPlan, type NewPlan, PlanCreator } from './create-plans.js';
import { CreatePlanDto } from './dto/create-plan.dto.js';
import { PlanEventData } from './plan-event.js';
import { PLAN_EXAMPLES } from './plan-examples.js';
import { PLAN_KEYS, locationOfPlan } from './plan-keys.js';
import { PlanView, viewPlan } from './plan.view.js';
import { PlansService } from './plans.service.js';

@ApiTags('Plans')
@Controller('api/plans')
@WithinAccounts()
@ApiExtraModels(PlanEventData)
export class PlansController {
  constructor(
    private readonly plans: PlansService,
    private readonly creator: PlanCreator,
    private readonly database: Database,
  ) {}

  @Post()
  @Access('plans')
  @Batched()
  @KeyHeldBy(PLAN_KEYS)
  @Operation({
    summary: 'Create a plan',
    description:
      'Checks form alone. Accounts, funds and rates are checked on simulate and execute.',
    status: 201,
    answer: PlanView,
    errors: ['duplicate_reference'],
  })
  create(
    @CurrentCaller() caller: Caller,
    @ValidBody(CreatePlanDto, { examples: PLAN_EXAMPLES }) terms: CreatePlanDto,
    @CurrentKey() key: KeyStamp | undefined,
    @Reply() reply: FastifyReply,
  ): BatchedWrite<NewPlan, PlanView> {
    const plan = newPlan(caller, terms, key);
    reply.header('location', locationOfPlan(plan.id));
    return { work: this.creator, input: plan };
  }

  @Get(':planId')
  @Operation({ summary: 'Read a plan', answer: PlanView })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @PathParameter('planId', 'plan') id: string,
  ): Promise<PlanView> {
    return viewPlan(await this.plans.find(this.database.for(tenantId), { tenantId, id }));
  }
}
