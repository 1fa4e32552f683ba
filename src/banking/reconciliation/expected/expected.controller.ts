import { Controller, Delete, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { IsNull, Not } from 'typeorm';
import { MayBeProposed, Proposals, type Submit } from '../../../approvals/proposals/proposals.js';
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
import { type Rights, anyOf, askedAmong, requireReach } from '../../../rights/rights.js';
import { WithinAccounts } from '../../../rights/route-rights.js';
import { ExpectedItem } from './expected-item.entity.js';
import { NEW_EXPECTED, type NewExpected, deleteExpected, findExpected } from './expected-store.js';
import {
  CreateExpectedDto,
  CreateManyExpectedDto,
  ExpectedQuery,
  ExpectedView,
  ManyExpectedView,
  viewExpected,
} from './expected.dto.js';

const ExpectedId = (): ParameterDecorator => PathParameter('expectedId', 'expected item');

@ApiTags('Cash')
@Controller('api/expected')
@WithinAccounts()
export class ExpectedController {
  private readonly submit: Submit<NewExpected, ExpectedView | ManyExpectedView>;

  constructor(
    private readonly database: Database,
    proposals: Proposals,
  ) {
    this.submit = proposals.register(NEW_EXPECTED);
  }

  @Post()
  @NeedsKeyRecord()
  @MayBeProposed()
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Expect money to come or go',
    description: 'It counts in the forecast, and the line that fits it books itself.',
    status: 201,
    answer: ExpectedView,
    errors: ['not_found', 'item_mismatch'],
  })
  create(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateExpectedDto) item: CreateExpectedDto,
    @Reply() reply: FastifyReply,
  ): Promise<object> {
    const items = withIds(caller, [item]);
    reply.header('location', `/api/expected/${items[0]?.id}`);
    return this.submit(tx, caller, reply, { items, isAlone: true });
  }

  @Post('batch')
  @NeedsKeyRecord()
  @MayBeProposed()
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Add many expected items, or none',
    description: 'It leaves out any with the bank account, amount, date and reference of another.',
    status: 201,
    answer: ManyExpectedView,
    errors: ['not_found', 'item_mismatch'],
  })
  createMany(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateManyExpectedDto) { items }: CreateManyExpectedDto,
    @Reply() reply: FastifyReply,
  ): Promise<object> {
    return this.submit(tx, caller, reply, { items: withIds(caller, items), isAlone: false });
  }

  @Get()
  @Operation({ summary: 'List expected items', answer: [ExpectedView] })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ExpectedQuery) query: ExpectedQuery,
  ): Promise<Page<ExpectedView>> {
    const { tenantId } = caller;
    const lineId = query.status && (query.status === 'open' ? IsNull() : Not(IsNull()));
    const options = pageOptions(query, {
      tenantId,
      lineId,
      bankAccountId: anyOf(askedAmong(caller.bankAccountIds, query.bankAccountId)),
    });
    return toPage(
      await this.database.for(tenantId).find(ExpectedItem, options),
      query,
      viewExpected,
    );
  }

  @Get(':expectedId')
  @Operation({ summary: 'Read an expected item', answer: ExpectedView })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @ExpectedId() id: string,
  ): Promise<ExpectedView> {
    return viewExpected(await findExpected(this.database.for(tenantId), tenantId, id));
  }

  @Delete(':expectedId')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Delete an open expected item',
    answer: ExpectedView,
    errors: ['expected_received'],
  })
  remove(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ExpectedId() id: string,
  ): Promise<ExpectedView> {
    return deleteExpected(tx, caller, id);
  }
}

function withIds(rights: Rights, items: CreateExpectedDto[]): NewExpected['items'] {
  return items.map((item) => {
    requireReach(rights, item.bankAccountId, 'bank account');
    requireReach(rights, item.account, 'account');
    return { ...item, id: newId() };
  });
}
