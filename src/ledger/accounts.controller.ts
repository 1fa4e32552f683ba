import { Controller, Get, Headers, Post, StreamableFile } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { recordHistory } from '../history/history-log.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { CSV_CONTENT, wantsCsv } from '../platform/http/csv.js';
import { Operation } from '../platform/http/operation.js';
import { type Page, PageQuery } from '../platform/http/paging.js';
import { Reply, ValidBody, ValidQuery } from '../platform/http/parameters.js';
import { Tx } from '../platform/writes/write.js';
import { requireReach } from '../rights/rights.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { AccountInPath } from './accounts/account-name.js';
import { createAccount, findAccount, listAccounts, viewAccount } from './accounts/accounts.js';
import { entriesAsCsv, listEntries } from './accounts/entry-list.js';
import { FundingDesk } from './fundings/funding-desk.js';
import { AccountQuery, CreateAccountDto, EntriesQuery, FundingDto } from './ledger.dto.js';
import { AccountView, EntryView, FundingView } from './ledger.views.js';

@ApiTags('Ledger')
@Controller('api/accounts')
export class AccountsController {
  constructor(
    private readonly database: Database,
    private readonly desk: FundingDesk,
  ) {}

  @Post()
  @Operation({
    summary: 'Create an account',
    status: 201,
    answer: AccountView,
    errors: ['account_exists'],
  })
  async create(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateAccountDto) { name }: CreateAccountDto,
    @Reply() reply: FastifyReply,
  ): Promise<AccountView> {
    const account = await createAccount(tx, caller.tenantId, name);
    recordHistory(tx, caller, { action: 'account.created', subject: name });
    reply.header('location', `/api/accounts/${name}`);
    return account;
  }

  @Get()
  @WithinAccounts()
  @Operation({ summary: 'List accounts', answer: [AccountView] })
  list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<AccountView>> {
    return this.database.for(caller.tenantId).snapshot((tx) => listAccounts(tx, caller, query));
  }

  @Get(':name')
  @WithinAccounts()
  @Operation({ summary: "Read an account's balances", answer: AccountView })
  read(
    @CurrentCaller() caller: Caller,
    @AccountInPath() name: string,
    @ValidQuery(AccountQuery) { asOf }: AccountQuery,
  ): Promise<AccountView> {
    return this.database
      .for(caller.tenantId)
      .snapshot(async (tx) =>
        viewAccount(tx, caller, await findAccount(tx, caller.tenantId, name), asOf),
      );
  }

  @Post(':name/deposits')
  @WithinAccounts()
  @Operation({
    summary: 'Book a deposit',
    status: 201,
    answer: FundingView,
    errors: ['duplicate_reference'],
  })
  deposit(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @AccountInPath() account: string,
    @ValidBody(FundingDto) funding: FundingDto,
  ): Promise<FundingView> {
    return this.desk.fund(tx, caller, { type: 'deposit', account, ...funding });
  }

  @Post(':name/withdrawals')
  @WithinAccounts()
  @Operation({
    summary: 'Book a withdrawal',
    status: 201,
    answer: FundingView,
    errors: ['duplicate_reference', 'insufficient_funds'],
  })
  withdraw(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @AccountInPath() account: string,
    @ValidBody(FundingDto) funding: FundingDto,
  ): Promise<FundingView> {
    return this.desk.fund(tx, caller, { type: 'withdrawal', account, ...funding });
  }

  @Get(':name/entries')
  @WithinAccounts()
  @ApiHeader({ name: 'accept', required: false })
  @Operation({
    summary: "Read an account's statement",
    description: 'With `Accept: text/csv`, every matching entry is streamed as one file.',
    answer: [EntryView],
    content: CSV_CONTENT,
  })
  async entries(
    @CurrentCaller() caller: Caller,
    @AccountInPath() name: string,
    @ValidQuery(EntriesQuery) query: EntriesQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<EntryView> | StreamableFile> {
    requireReach(caller, name, 'account');
    const db = this.database.for(caller.tenantId);
    const account = await db.snapshot((tx) => findAccount(tx, caller.tenantId, name));
    return wantsCsv(accept)
      ? entriesAsCsv(db, caller, account, query)
      : listEntries(db, account, query);
  }
}
