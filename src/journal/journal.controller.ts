import { Controller, Get, Headers, Post, StreamableFile } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { MayBeProposed, Proposals, type Submit } from '../approvals/proposals/proposals.js';
import { ProposedView } from '../approvals/proposals/proposals.views.js';
import { BankAccountId } from '../banking/accounts/bank-accounts.controller.js';
import { findBankAccount } from '../banking/accounts/bank-accounts.js';
import { BankAccountDetailsView } from '../banking/accounts/bank-accounts.views.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Access } from '../platform/http/access.js';
import { CSV_CONTENT, wantsCsv } from '../platform/http/csv.js';
import { Operation } from '../platform/http/operation.js';
import type { Page } from '../platform/http/paging.js';
import { Reply, ValidBody, ValidQuery } from '../platform/http/parameters.js';
import { Tx } from '../platform/writes/write.js';
import { exportCsv } from '../rights/csv-export.js';
import { WithinAccounts } from '../rights/route-rights.js';
import {
  CloseDto,
  ClosingView,
  JournalQuery,
  JournalRowView,
  ReopenPeriodDto,
} from './journal.dto.js';
import { listJournal } from './journal.js';
import { obstaclesToClosing } from './obstacles.js';
import { Periods, type ReopenPeriod } from './periods.js';

@ApiTags('Journal')
@Controller('api/bank-accounts/:bankAccountId')
@WithinAccounts()
export class JournalController {
  private readonly submitReopening: Submit<ReopenPeriod, BankAccountDetailsView>;

  constructor(
    private readonly database: Database,
    private readonly periods: Periods,
    proposals: Proposals,
  ) {
    this.submitReopening = proposals.register(periods.reopening);
  }

  @Get('journal')
  @ApiHeader({ name: 'accept', required: false })
  @Operation({
    summary: "List a bank account's journal",
    description:
      'Oldest first. With `Accept: text/csv`, every matching row is streamed as one file.',
    answer: [JournalRowView],
    content: CSV_CONTENT,
  })
  async journal(
    @CurrentCaller() caller: Caller,
    @BankAccountId() id: string,
    @ValidQuery(JournalQuery) query: JournalQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<JournalRowView> | StreamableFile> {
    const db = this.database.for(caller.tenantId);
    const bankAccount = await findBankAccount(db, caller.tenantId, id);
    if (!wantsCsv(accept)) return listJournal(db, caller, bankAccount, query);
    return exportCsv(db, caller, {
      name: 'journal',
      bom: query.bom,
      columns: [
        'date',
        'lineId',
        'kind',
        'amount',
        'asset',
        'code',
        'counterparty',
        'text',
        'reference',
        'paymentId',
      ],
      amounts: ['amount'],
      readPage: (paging) => listJournal(db, caller, bankAccount, { ...query, ...paging }),
      rowOf: (row) => row,
    });
  }

  @Get('closing')
  @Operation({ summary: 'See what is in the way of closing through a day', answer: ClosingView })
  closing(
    @CurrentCaller() { tenantId }: Caller,
    @BankAccountId() id: string,
    @ValidQuery(CloseDto) { through }: CloseDto,
  ): Promise<ClosingView> {
    return this.database
      .for(tenantId)
      .snapshot(async (tx) =>
        obstaclesToClosing(tx, await findBankAccount(tx, tenantId, id), through),
      );
  }

  @Post('close')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Close the journal through a day',
    description: "From then on, those days' rows never change.",
    answer: BankAccountDetailsView,
    errors: ['period_closed', 'period_not_reconciled'],
  })
  close(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @BankAccountId() id: string,
    @ValidBody(CloseDto) { through }: CloseDto,
  ): Promise<BankAccountDetailsView> {
    return this.periods.close(tx, caller, id, through);
  }

  @Post('reopen-period')
  @MayBeProposed()
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Move the close back',
    answer: BankAccountDetailsView,
    errors: ['changed_meanwhile'],
  })
  reopen(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @BankAccountId() bankAccountId: string,
    @ValidBody(ReopenPeriodDto) request: ReopenPeriodDto,
    @Reply() reply: FastifyReply,
  ): Promise<BankAccountDetailsView | ProposedView> {
    return this.submitReopening(tx, caller, reply, { ...request, bankAccountId });
  }
}
