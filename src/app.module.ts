import { type DynamicModule, Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { ApprovalsModule } from './approvals/approving/approvals.module.js';
import { ProposalsModule } from './approvals/proposals/proposals.controller.js';
import { BankingModule } from './banking/banking.module.js';
import { BeneficiariesModule } from './beneficiaries/plan-payees.controller.js';
import { CashModule } from './cash/cash.module.js';
import { ExecutionModule } from './execution/execution.module.js';
import { HistoryModule } from './history/listing/history.module.js';
import { IdempotencyModule } from './idempotency/idempotency.module.js';
import { AuthModule } from './identity/auth.module.js';
import { TeamModule } from './identity/team/people.controller.js';
import { JournalModule } from './journal/journal.module.js';
import { LedgerModule } from './ledger/ledger.module.js';
import { NoticesModule } from './notices/notices.module.js';
import { PaymentListsModule } from './payment-lists/payment-lists.module.js';
import { PaymentActionsModule } from './payments/actions/payment-actions.module.js';
import { ListPlansModule } from './plans/listing/list-plans.controller.js';
import { PlansModule } from './plans/plans.module.js';
import { type Core, CoreModule } from './platform/core.module.js';
import { ProblemFilter } from './platform/http/problem.filter.js';
import { OperationsModule } from './platform/operations/operations.module.js';
import { RatesModule } from './rates/rates.module.js';
import { WaitingModule } from './waiting/waiting.controller.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

@Module({
  imports: [
    AuthModule,
    PlansModule,
    ListPlansModule,
    BeneficiariesModule,
    ProposalsModule,
    PaymentListsModule,
    ExecutionModule,
    ApprovalsModule,
    WaitingModule,
    PaymentActionsModule,
    BankingModule,
    JournalModule,
    CashModule,
    LedgerModule,
    RatesModule,
    WebhooksModule,
    HistoryModule,
    TeamModule,
    NoticesModule,
    IdempotencyModule,
    OperationsModule,
  ],
  providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
})
export class AppModule {
  static of(core: Core): DynamicModule {
    return { module: AppModule, imports: [CoreModule.of(core)] };
  }
}
