import { Controller, Get, Post, Put } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { bankAccountsFor } from '../../banking/accounts/bank-accounts.js';
import { Actor } from '../../history/actor.js';
import { oldAndNew } from '../../history/history-log.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { approversOf, holdApprovers } from '../../identity/people/members.js';
import { lockControls, readControls } from '../../identity/tenants.js';
import { accountName } from '../../ledger/accounts/account-name.js';
import { toUnits } from '../../money/amounts.js';
import { amountOf, assetCode } from '../../money/money-rules.js';
import { maySpend } from '../../plans/plan-rights.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Access, ForPeople } from '../../platform/http/access.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, onlyPage } from '../../platform/http/paging.js';
import { Reply, ValidBody } from '../../platform/http/parameters.js';
import { SkipIdempotency } from '../../platform/http/skip-idempotency.js';
import { Field } from '../../platform/validation/field.js';
import { Tx } from '../../platform/writes/write.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { factsOf } from '../plan-facts.js';
import { type Policy, PolicyDto, viewPolicy } from '../policy.dto.js';
import { accountsNamedBy, needOf } from '../policy/need.js';
import { ProgressView, progressOf } from '../policy/progress.js';
import { MayBeProposed, type Proposable, Proposals, type Submit } from '../proposals/proposals.js';
import { ProposedView } from '../proposals/proposals.views.js';
import { POLICY_SUBJECT, setPolicy } from '../set-policy.js';

class ApproverView {
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty({ type: [String] }) groups!: string[];
}

class TrialPaymentDto extends PolicyDto {
  @Field(accountName, { example: 'main' }) account!: string;
  @Field(assetCode, { example: 'EUR' }) asset!: string;
  @Field(amountOf('asset')) amount!: string;
}

class NeedView extends ProgressView {
  @ApiProperty() verifiedOnly!: boolean;
}

const NEW_POLICY: Proposable<Policy, Policy> = {
  action: 'policy.set',
  async lock(tx, tenantId, { rules }) {
    const [, before] = await Promise.all([holdApprovers(tx, tenantId), lockControls(tx, tenantId)]);
    return {
      subject: POLICY_SUBJECT,
      version: viewPolicy(before.rules).version,
      detail: { old: { rules: before.rules }, new: { rules } },
      isHarmless: !oldAndNew({ rules: before.rules }, { rules }),
    };
  },
  perform: setPolicy,
};

@ApiTags('Controls')
@Controller('api/policy')
export class PolicyController {
  private readonly submit: Submit<Policy, Policy>;

  constructor(
    private readonly database: Database,
    proposals: Proposals,
  ) {
    this.submit = proposals.register(NEW_POLICY);
  }

  @Get()
  @WithinAccounts()
  @Operation({ summary: 'Read the policy on who must approve', answer: PolicyDto })
  async read(@CurrentCaller() { tenantId }: Caller): Promise<Policy> {
    return viewPolicy((await readControls(this.database.for(tenantId), tenantId)).rules);
  }

  @Put()
  @ForPeople('admin')
  @MayBeProposed()
  @Operation({
    summary: 'Replace the policy',
    description: 'Only a person can. It applies at once, to existing drafts too.',
    answer: PolicyDto,
    errors: ['changed_meanwhile', 'policy_unsatisfiable'],
  })
  replace(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(PolicyDto) policy: PolicyDto,
    @Reply() reply: FastifyReply,
  ): Promise<Policy | ProposedView> {
    return this.submit(tx, caller, reply, policy);
  }

  @Get('approvers')
  @Operation({ summary: 'List the approvers, with their groups', answer: [ApproverView] })
  async approvers(@CurrentCaller() { tenantId }: Caller): Promise<Page<ApproverView>> {
    return onlyPage(
      (await approversOf(this.database.for(tenantId), tenantId)).map(({ actor, groups }) => ({
        actor,
        groups,
      })),
    );
  }

  @Post('simulate')
  @Access('read')
  @SkipIdempotency()
  @Operation({
    summary: 'See who would have to approve a payment under these rules',
    description: 'It stores nothing.',
    answer: NeedView,
  })
  async simulate(
    @Tx() tx: Transaction,
    @CurrentCaller() { tenantId }: Caller,
    @ValidBody(TrialPaymentDto) { rules, account, asset, amount }: TrialPaymentDto,
  ): Promise<NeedView> {
    const controls = { ...(await readControls(tx, tenantId)), rules };
    const [banks, approvers] = await Promise.all([
      bankAccountsFor(tx, tenantId, [...new Set([account, ...accountsNamedBy(controls)])]),
      approversOf(tx, tenantId),
    ]);
    const need = needOf(
      controls,
      factsOf(
        account,
        [{ type: 'pay', asset, output: { asset, units: toUnits(amount, asset) } }],
        banks,
      ),
    );
    return {
      ...progressOf(
        need,
        [],
        approvers.filter((person) => maySpend(person, [account])),
      ),
      verifiedOnly: need.verifiedOnly,
    };
  }
}
