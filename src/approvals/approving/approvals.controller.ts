import { Controller, Get, Post } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import { RUN_REFUSALS } from '../../execution/execution.controller.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Access } from '../../platform/http/access.js';
import { Operation } from '../../platform/http/operation.js';
import { PathParameter, ValidBody } from '../../platform/http/parameters.js';
import { Tx } from '../../platform/writes/write.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { ApprovalsView, ApproveDto, PlanApprovedData } from './approvals.dto.js';
import { ApprovalsService } from './approvals.service.js';

const PlanId = (): ParameterDecorator => PathParameter('planId', 'plan');

@ApiTags('Execution')
@Controller('api/plans/:planId')
@WithinAccounts()
@ApiExtraModels(PlanApprovedData)
export class ApprovalsController {
  constructor(
    private readonly approvals: ApprovalsService,
    private readonly database: Database,
  ) {}

  @Post('approve')
  @Access('approve')
  @Operation({
    summary: 'Approve a plan',
    description:
      'Covers the plan, the bank accounts that would pay it now, its amounts and its grave warnings. Only a person can approve.',
    answer: ApprovalsView,
    errors: [
      'four_eyes_required',
      'changed_meanwhile',
      'bank_accounts_changed',
      ...RUN_REFUSALS.filter((code) => code !== 'insufficient_funds'),
    ],
  })
  approve(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PlanId() planId: string,
    @ValidBody(ApproveDto) seen: ApproveDto,
  ): Promise<ApprovalsView> {
    return this.approvals.approve(tx, caller, planId, seen);
  }

  @Get('approvals')
  @Operation({ summary: "Read a plan's maker and approvals", answer: ApprovalsView })
  read(@CurrentCaller() { tenantId }: Caller, @PlanId() id: string): Promise<ApprovalsView> {
    return this.database.for(tenantId).snapshot((tx) => this.approvals.read(tx, { tenantId, id }));
  }
}
