import { Controller, Get, Global, Module, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { EventsModule } from '../../events/events.module.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Access } from '../../platform/http/access.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, PageQuery, pageOptions, toPage } from '../../platform/http/paging.js';
import { EmptyBody, PathParameter, ValidBody, ValidQuery } from '../../platform/http/parameters.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf, text } from '../../platform/validation/rules.js';
import { Tx } from '../../platform/writes/write.js';
import { anyOf, reachOf } from '../../rights/rights.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { findProposal } from './proposal-store.js';
import { PROPOSAL_STATUSES, Proposal } from './proposal.entity.js';
import { Proposals } from './proposals.js';
import { ProposalView, viewProposal, viewProposals } from './proposals.views.js';

const ProposalId = (): ParameterDecorator => PathParameter('proposalId', 'proposal');

class ProposalsQuery extends PageQuery {
  @Field(oneOf(PROPOSAL_STATUSES), { optional: true }) status?: Proposal['status'];
  @Field(text(255), { optional: true }) subject?: string;
}

class RejectProposalDto {
  @Field(text(1000), { example: 'The bank has not confirmed this' }) reason!: string;
}

@ApiTags('Controls')
@Controller('api/proposals')
@WithinAccounts()
export class ProposalsController {
  constructor(
    private readonly database: Database,
    private readonly proposals: Proposals,
  ) {}

  @Get()
  @Operation({ summary: 'List proposals', answer: [ProposalView] })
  list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ProposalsQuery) query: ProposalsQuery,
  ): Promise<Page<ProposalView>> {
    const [{ tenantId }, reach] = [caller, reachOf(caller)];
    return this.database.for(tenantId).snapshot(async (tx) => {
      const proposals = await tx.find(
        Proposal,
        pageOptions(query, {
          tenantId,
          status: query.status,
          subject: query.subject,
          within: anyOf(reach),
        }),
      );
      return toPage(proposals, query, await viewProposals(tx, tenantId, proposals));
    });
  }

  @Get(':proposalId')
  @Operation({ summary: 'Read a proposal', answer: ProposalView })
  read(@CurrentCaller() { tenantId }: Caller, @ProposalId() id: string): Promise<ProposalView> {
    return this.database
      .for(tenantId)
      .snapshot(async (tx) => viewProposal(tx, await findProposal(tx, tenantId, id)));
  }

  @Post(':proposalId/approve')
  @Access('approve')
  @Operation({
    summary: 'Approve a proposal',
    description:
      "The last approval that it needs carries it out. That may meet any of the request's own refusals, and it then stays pending.",
    answer: ProposalView,
    errors: [
      'four_eyes_required',
      'proposal_decided',
      'changed_meanwhile',
      'send_in_progress',
      'period_closed',
      'item_mismatch',
      'account_already_banked',
      'policy_unsatisfiable',
    ],
  })
  async approve(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ProposalId() id: string,
    @EmptyBody() _body: object,
  ): Promise<ProposalView> {
    return viewProposal(tx, await this.proposals.approve(tx, caller, id));
  }

  @Post(':proposalId/reject')
  @Access('approve', 'admin', 'reconcile')
  @Operation({
    summary: 'Reject a proposal',
    description: 'An approver or the proposer can.',
    answer: ProposalView,
    errors: ['proposal_decided'],
  })
  async reject(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ProposalId() id: string,
    @ValidBody(RejectProposalDto) { reason }: RejectProposalDto,
  ): Promise<ProposalView> {
    return viewProposal(tx, await this.proposals.reject(tx, caller, id, reason));
  }
}

@Global()
@Module({
  imports: [EventsModule],
  controllers: [ProposalsController],
  providers: [Proposals],
  exports: [Proposals],
})
export class ProposalsModule {}
