import { Module } from '@nestjs/common';
import { LedgerModule } from '../../ledger/ledger.module.js';
import { BankAccountsModule } from '../accounts/bank-accounts.module.js';
import { FilesModule } from '../files/files.module.js';
import { BankIntake } from './bank-intake.js';
import { BankMessagesController } from './bank-messages.controller.js';
import { EarlierMessages } from './earlier-messages.js';
import { LineActions } from './lines/line-actions.js';
import { LinesController } from './lines/lines.controller.js';
import { MatchByHand } from './match-by-hand.js';
import { Reconciler } from './reconciler.js';
import { ReconciliationController } from './report/reconciliation.controller.js';
import { RulesController } from './rules/rules.controller.js';

@Module({
  imports: [LedgerModule, BankAccountsModule, FilesModule],
  controllers: [BankMessagesController, LinesController, RulesController, ReconciliationController],
  providers: [BankIntake, MatchByHand, LineActions, Reconciler, EarlierMessages],
  exports: [BankIntake, Reconciler],
})
export class ReconciliationModule {}
