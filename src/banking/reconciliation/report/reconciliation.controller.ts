import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../../../identity/caller.js';
import { Database } from '../../../platform/database/database.js';
import { Operation } from '../../../platform/http/operation.js';
import { type Page, PageQuery } from '../../../platform/http/paging.js';
import { NoQuery, ValidQuery } from '../../../platform/http/parameters.js';
import { WithinAccounts } from '../../../rights/route-rights.js';
import { BankAccountId } from '../../accounts/bank-accounts.controller.js';
import { findBankAccount } from '../../accounts/bank-accounts.js';
import { listOutstanding } from './outstanding.js';
import { reconciliationOf } from './report.js';
import { OutstandingView, ReconciliationView } from './report.views.js';

@ApiTags('Reconciliation')
@Controller('api/bank-accounts/:bankAccountId')
@WithinAccounts()
export class ReconciliationController {
  constructor(private readonly database: Database) {}

  @Get('reconciliation')
  @Operation({
    summary: "Explain the difference between the bank's balance and the ledger's",
    answer: ReconciliationView,
    errors: ['no_statement'],
  })
  report(
    @CurrentCaller() { tenantId }: Caller,
    @BankAccountId() id: string,
    @ValidQuery(NoQuery) _query: NoQuery,
  ): Promise<ReconciliationView> {
    return this.database
      .for(tenantId)
      .snapshot(async (tx) => reconciliationOf(tx, await findBankAccount(tx, tenantId, id)));
  }

  @Get('outstanding')
  @Operation({ summary: 'List the bookings that no line explains', answer: [OutstandingView] })
  outstanding(
    @CurrentCaller() { tenantId }: Caller,
    @BankAccountId() id: string,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<OutstandingView>> {
    return this.database
      .for(tenantId)
      .snapshot(async (tx) => listOutstanding(tx, await findBankAccount(tx, tenantId, id), query));
  }
}
