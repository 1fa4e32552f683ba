import { Module } from '@nestjs/common';
import { AccountsController } from './accounts.controller.js';
import { FundingDesk } from './fundings/funding-desk.js';
import { LedgerController } from './ledger.controller.js';

@Module({
  controllers: [AccountsController, LedgerController],
  providers: [FundingDesk],
  exports: [FundingDesk],
})
export class LedgerModule {}
