import { Controller, Get, Param, Put } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { isoCurrency } from '../../money/money-rules.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { invalidField } from '../../platform/errors/refusal.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, onlyPage } from '../../platform/http/paging.js';
import { ValidBody, normalisedParameter } from '../../platform/http/parameters.js';
import { Tx } from '../../platform/writes/write.js';
import { reaches } from '../../rights/rights.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { BankAccountEditor } from './bank-account-editor.js';
import { BankAccountDto } from './bank-accounts.dto.js';
import { bankAccountsFor } from './bank-accounts.js';
import { BankAccountView, viewBriefly } from './bank-accounts.views.js';

const EXAMPLES = {
  IBAN: { value: { name: 'Example Treasury BV', IBAN: 'NL91ABNA0417164300', BIC: 'ABNANL2A' } },
};

@ApiTags('Bank')
@Controller('api/bank/accounts')
export class DefaultBankAccountsController {
  constructor(
    private readonly database: Database,
    private readonly editor: BankAccountEditor,
  ) {}

  @Put(':asset')
  @Operation({
    id: 'BankAccounts_set',
    summary: "Name a currency's default bank account",
    description: 'It pays for the ledger accounts that no bank account lists.',
    answer: BankAccountView,
    errors: ['bank_account_exists', 'overdraft_not_allowed'],
  })
  async set(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @Param('asset') given: string,
    @ValidBody(BankAccountDto, { examples: EXAMPLES }) holder: BankAccountDto,
  ): Promise<BankAccountView> {
    const asset = normalisedParameter('asset', given);
    const fault = isoCurrency.faultIn(asset, holder);
    if (fault) throw invalidField('asset', fault);
    return viewBriefly(await this.editor.setDefault(tx, caller, asset, holder));
  }

  @Get()
  @WithinAccounts()
  @Operation({
    id: 'BankAccounts_list',
    summary: 'List the default bank accounts',
    answer: [BankAccountView],
  })
  async list(@CurrentCaller() caller: Caller): Promise<Page<BankAccountView>> {
    const defaults = await bankAccountsFor(this.database.for(caller.tenantId), caller.tenantId, []);
    return onlyPage(defaults.filter(({ id }) => reaches(caller, id)).map(viewBriefly));
  }
}
