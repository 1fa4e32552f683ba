import { Module } from '@nestjs/common';
import { LedgerModule } from '../../ledger/ledger.module.js';
import { BankAccountsModule } from '../accounts/bank-accounts.module.js';
import { FilesModule } from '../files/files.module.js';
import { ExpectedController } from './expected/expected.controller.js';
import { LineActions } from './lines/line-actions.js';
import { LinesController } from './lines/lines.controller.js';
import { Reconciler } from './reconciler.js';
import { ReconciliationController } from './report/reconciliation.controller.js';
import { RulesController } from './rules/rules.controller.js';

@Module({
  imports: [LedgerModule, BankAccountsModule, FilesModule],
  controllers: [LinesController, RulesController, ExpectedController, ReconciliationController],
  providers: [LineActions, Reconciler],
  exports: [Reconciler],
})
export class ReconciliationModule {}
