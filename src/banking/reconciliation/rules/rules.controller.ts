import { Controller, Delete, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { MayBeProposed, Proposals, type Submit } from '../../../approvals/proposals/proposals.js';
import { ProposedView } from '../../../approvals/proposals/proposals.views.js';
import { NeedsKeyRecord } from '../../../idempotency/failing-open.js';
import { type Caller, CurrentCaller } from '../../../identity/caller.js';
import { Database } from '../../../platform/database/database.js';
import { newId } from '../../../platform/database/ids.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Access } from '../../../platform/http/access.js';
import { Operation } from '../../../platform/http/operation.js';
import { type Page, pageOptions, toPage } from '../../../platform/http/paging.js';
import { PathParameter, Reply, ValidBody, ValidQuery } from '../../../platform/http/parameters.js';
import { Tx } from '../../../platform/writes/write.js';
import { anyOf, askedAmong, requireReach } from '../../../rights/rights.js';
import { WithinAccounts } from '../../../rights/route-rights.js';
import { BankRule } from './bank-rule.entity.js';
import { NEW_RULE, type NewRule, deleteRule, findRule } from './rule-store.js';
import { CreateRuleDto, RuleView, RulesQuery, viewRule } from './rules.dto.js';

const RuleId = (): ParameterDecorator => PathParameter('ruleId', 'rule');

@ApiTags('Reconciliation')
@Controller('api/bank/rules')
@WithinAccounts()
export class RulesController {
  private readonly submit: Submit<NewRule, RuleView>;

  constructor(
    private readonly database: Database,
    proposals: Proposals,
  ) {
    this.submit = proposals.register(NEW_RULE);
  }

  @Post()
  @NeedsKeyRecord()
  @MayBeProposed()
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Add a rule that books lines',
    description:
      "It books each later line that fits, once its statement adds up, unless it may be a payment's or an expected item's.",
    status: 201,
    answer: RuleView,
    errors: ['not_found', 'item_mismatch'],
  })
  create(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateRuleDto) fields: CreateRuleDto,
    @Reply() reply: FastifyReply,
  ): Promise<RuleView | ProposedView> {
    requireReach(caller, fields.bankAccountId, 'bank account');
    requireReach(caller, fields.account, 'account');
    const ruleId = newId();
    reply.header('location', `/api/bank/rules/${ruleId}`);
    return this.submit(tx, caller, reply, { ...fields, ruleId });
  }

  @Get()
  @Operation({ summary: 'List rules', answer: [RuleView] })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(RulesQuery) query: RulesQuery,
  ): Promise<Page<RuleView>> {
    const { tenantId } = caller;
    const options = pageOptions(query, {
      tenantId,
      bankAccountId: anyOf(askedAmong(caller.bankAccountIds, query.bankAccountId)),
    });
    return toPage(await this.database.for(tenantId).find(BankRule, options), query, viewRule);
  }

  @Get(':ruleId')
  @Operation({ summary: 'Read a rule', answer: RuleView })
  async read(@CurrentCaller() { tenantId }: Caller, @RuleId() id: string): Promise<RuleView> {
    return viewRule(await findRule(this.database.for(tenantId), tenantId, id));
  }

  @Delete(':ruleId')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Delete a rule',
    description: 'What it has booked stays.',
    answer: RuleView,
  })
  remove(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @RuleId() id: string,
  ): Promise<RuleView> {
    return deleteRule(tx, caller, id);
  }
}
