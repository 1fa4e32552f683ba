import { Controller, Get, Module, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import type { Party } from '../parties/party.js';
import { PlansModule } from '../plans/plans.module.js';
import { PlansService, type StoredPlan } from '../plans/plans.service.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Access } from '../platform/http/access.js';
import { Operation } from '../platform/http/operation.js';
import { type Page, onlyPage } from '../platform/http/paging.js';
import { EmptyBody, PathParameter } from '../platform/http/parameters.js';
import { Tx } from '../platform/writes/write.js';
import { NeedsPayees, WithinAccounts } from '../rights/route-rights.js';
import { BeneficiariesController } from './beneficiaries.controller.js';
import { AddedPayeesView, PayeeView } from './beneficiaries.dto.js';
import { addBeneficiaries } from './beneficiaries.js';
import { Register } from './register.js';

const PlanId = (): ParameterDecorator => PathParameter('planId', 'plan');

@ApiTags('Beneficiaries')
@Controller('api/plans/:planId/payees')
@WithinAccounts()
export class PlanPayeesController {
  constructor(
    private readonly database: Database,
    private readonly plans: PlansService,
  ) {}

  @Get()
  @NeedsPayees()
  @Operation({ summary: "See which of a plan's payees are in the register", answer: [PayeeView] })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @PlanId() id: string,
  ): Promise<Page<PayeeView>> {
    const db = this.database.for(tenantId);
    const payees = payeesByStep(await this.plans.find(db, { tenantId, id }));
    const register = await Register.read(db, tenantId, [...payees.values()]);
    return onlyPage(
      [...payees].map(([step, payee]) => {
        const entry = register.at(payee);
        return {
          step,
          beneficiaryId: entry?.id ?? null,
          status: entry?.status ?? null,
          sameName: register.hasNameOf(payee),
        };
      }),
    );
  }

  @Post()
  @NeedsPayees()
  @Access('plans')
  @Operation({
    summary: "Add a plan's new payees to the register",
    description: 'They start unverified.',
    answer: AddedPayeesView,
  })
  async add(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PlanId() id: string,
    @EmptyBody() _body: object,
  ): Promise<AddedPayeesView> {
    const plan = await this.plans.find(tx, { tenantId: caller.tenantId, id });
    // These accounts are the word of the plan's maker, who must not be the one to verify them.
    const maker = plan.ownedBy ?? plan.createdBy;
    const author = {
      ...caller,
      ownerId: caller.ownerId ?? (maker === caller.actor.id ? null : maker),
    };
    return { added: (await addBeneficiaries(tx, author, [...payeesByStep(plan).values()])).length };
  }
}

function payeesByStep({ terms }: StoredPlan): Map<number, Party> {
  return new Map(
    terms.steps.flatMap((step, index) =>
      step.type === 'pay' ? [[index, step.beneficiary] as const] : [],
    ),
  );
}

@Module({ imports: [PlansModule], controllers: [BeneficiariesController, PlanPayeesController] })
export class BeneficiariesModule {}
