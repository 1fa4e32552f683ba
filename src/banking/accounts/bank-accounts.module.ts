import { Module } from '@nestjs/common';
import { BankAccountEditor } from './bank-account-editor.js';
import { BankAccountsController } from './bank-accounts.controller.js';
import { CompaniesController } from './companies.controller.js';
import { DefaultBankAccountsController } from './default-bank-accounts.controller.js';

@Module({
  controllers: [BankAccountsController, DefaultBankAccountsController, CompaniesController],
  providers: [BankAccountEditor],
  exports: [BankAccountEditor],
})
export class BankAccountsModule {}
