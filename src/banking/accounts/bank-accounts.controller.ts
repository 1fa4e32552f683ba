import { Controller, Get, Patch, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { MayBeProposed, Proposals, type Submit } from '../../approvals/proposals/proposals.js';
import { ProposedView } from '../../approvals/proposals/proposals.views.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, PageQuery, toPage } from '../../platform/http/paging.js';
import { PathParameter, Reply, ValidBody, ValidQuery } from '../../platform/http/parameters.js';
import { Tx } from '../../platform/writes/write.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { type BankAccountChange, BankAccountEditor } from './bank-account-editor.js';
import { ChangeBankAccountDto, CreateBankAccountDto } from './bank-accounts.dto.js';
import { findBankAccount, pageOfBankAccounts } from './bank-accounts.js';
import { BankAccountDetailsView, viewBankAccount } from './bank-accounts.views.js';

export const BankAccountId = (): ParameterDecorator =>
  PathParameter('bankAccountId', 'bank account');

const EXAMPLES = {
  "A subsidiary's account": {
    value: { asset: 'CHF', name: 'Example AG', IBAN: 'CH9300762011623852957', accounts: [] },
  },
};

@ApiTags('Bank')
@Controller('api/bank-accounts')
export class BankAccountsController {
  private readonly submitChange: Submit<BankAccountChange, BankAccountDetailsView>;

  constructor(
    private readonly database: Database,
    private readonly editor: BankAccountEditor,
    proposals: Proposals,
  ) {
    this.submitChange = proposals.register(editor.proposable);
  }

  @Post()
  @Operation({
    summary: 'Add a bank account',
    description: 'The ledger accounts that it lists pay this currency from it, and use no default.',
    status: 201,
    answer: BankAccountDetailsView,
    errors: ['bank_account_exists', 'account_already_banked', 'unknown_account'],
  })
  async create(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateBankAccountDto, { examples: EXAMPLES }) fields: CreateBankAccountDto,
    @Reply() reply: FastifyReply,
  ): Promise<BankAccountDetailsView> {
    const bankAccount = await this.editor.add(tx, caller, fields);
    reply.header('location', `/api/bank-accounts/${bankAccount.id}`);
    return viewBankAccount(bankAccount);
  }

  @Get()
  @WithinAccounts()
  @Operation({ summary: 'List bank accounts', answer: [BankAccountDetailsView] })
  async listAll(
    @CurrentCaller() caller: Caller,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<BankAccountDetailsView>> {
    return toPage(
      await pageOfBankAccounts(this.database.for(caller.tenantId), caller, query),
      query,
      viewBankAccount,
    );
  }

  @Get(':bankAccountId')
  @WithinAccounts()
  @Operation({ summary: 'Read a bank account', answer: BankAccountDetailsView })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @BankAccountId() id: string,
  ): Promise<BankAccountDetailsView> {
    return viewBankAccount(await findBankAccount(this.database.for(tenantId), tenantId, id));
  }

  @Patch(':bankAccountId')
  @MayBeProposed()
  @Operation({
    summary: 'Change a bank account',
    description: 'Payments that exist already keep the bank account that they were executed with.',
    answer: BankAccountDetailsView,
    errors: [
      'changed_meanwhile',
      'overdraft_not_allowed',
      'account_already_banked',
      'unknown_account',
    ],
  })
  change(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @BankAccountId() id: string,
    @ValidBody(ChangeBankAccountDto, { examples: { Label: { value: { label: 'Payroll' } } } })
    changes: ChangeBankAccountDto,
    @Reply() reply: FastifyReply,
  ): Promise<BankAccountDetailsView | ProposedView> {
    return this.submitChange(tx, caller, reply, { bankAccountId: id, changes });
  }
}
