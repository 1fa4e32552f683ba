import { Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { recordHistory } from '../../history/history-log.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { newAccountName } from '../../ledger/accounts/account-name.js';
import { createAccount } from '../../ledger/accounts/accounts.js';
import { toSepaText } from '../../parties/sepa-text.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Operation } from '../../platform/http/operation.js';
import { Reply, ValidBody } from '../../platform/http/parameters.js';
import { Field } from '../../platform/validation/field.js';
import { Tx } from '../../platform/writes/write.js';
import { BankAccountEditor } from './bank-account-editor.js';
import { OwnBankAccountDto } from './bank-accounts.dto.js';
import { BankAccountDetailsView, viewBankAccount } from './bank-accounts.views.js';

const MAX_NAME_LENGTH = 64;

class AddCompanyDto extends OwnBankAccountDto {
  @Field(newAccountName, {
    optional: true,
    description: 'The name of its ledger account. It is made from `name`, if absent.',
  })
  account?: string;
}

/** "Müller Holding GmbH" gives `mueller-holding-gmbh`. */
function accountNameFor(company: string): string {
  const words = toSepaText(company)
    .toLowerCase()
    .replaceAll(/[.']/g, '')
    .match(/[a-z\d]+/g) ?? ['company'];
  return words.join('-').slice(0, MAX_NAME_LENGTH).replace(/-$/, '');
}

@ApiTags('Bank')
@Controller('api/companies')
export class CompaniesController {
  constructor(private readonly editor: BankAccountEditor) {}

  @Post()
  @Operation({
    summary: 'Add a company',
    description: 'Makes a ledger account and the bank account that lists it, or neither.',
    status: 201,
    answer: BankAccountDetailsView,
    errors: ['account_exists', 'bank_account_exists'],
  })
  async add(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(AddCompanyDto) { account: given, ...fields }: AddCompanyDto,
    @Reply() reply: FastifyReply,
  ): Promise<BankAccountDetailsView> {
    const account = given ?? accountNameFor(fields.name);
    await createAccount(tx, caller.tenantId, account);
    recordHistory(tx, caller, { action: 'account.created', subject: account });
    const bankAccount = await this.editor.add(tx, caller, { ...fields, accounts: [account] });
    reply.header('location', `/api/bank-accounts/${bankAccount.id}`);
    return viewBankAccount(bankAccount);
  }
}
