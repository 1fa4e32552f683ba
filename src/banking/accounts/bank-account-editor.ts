import { Injectable } from '@nestjs/common';
import type { Proposable } from '../../approvals/proposals/proposals.js';
import type { Author } from '../../history/actor.js';
import { oldAndNew, recordHistory } from '../../history/history-log.js';
import { setOverdraft } from '../../ledger/accounts/overdrafts.js';
import { areOtherBanks, bankOfParty } from '../../parties/banks.js';
import { numberOf } from '../../parties/party.js';
import { Hook } from '../../platform/database/hook.js';
import { newId } from '../../platform/database/ids.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { UTC } from '../../platform/days.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { changedMeanwhile, isStale } from '../../platform/http/version.js';
import type { Debtor } from '../formats/iso20022/writing/pain001-parties.js';
import type { BankAccount } from './bank-account.entity.js';
import type { ChangeBankAccountDto, CreateBankAccountDto } from './bank-accounts.dto.js';
import {
  type ListedBankAccount,
  bankAccountsFor,
  bankAccountsWithNumber,
  findBankAccount,
  lockBankAccounts,
} from './bank-accounts.js';
import { BankAccountDetailsView, viewBankAccount, viewFields } from './bank-accounts.views.js';
import { withChanges } from './changed-bank-account.js';
import { listAccountsAt, rememberKeptAccounts } from './kept-accounts.js';
import { usualCalendarOf } from './working-days.js';

const INSERT = statement(`
  INSERT INTO bank_accounts (tenant_id, id, asset, number, holder, label, is_default, made_by_put, created_at, time_zone, calendar)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`);

const UPDATE = statement(`
  UPDATE bank_accounts SET holder = $3, number = $4, label = $5, is_default = $6, time_zone = $7, calendar = $8, overdraft = $9
  WHERE tenant_id = $1 AND id = $2`);

export interface BankAccountChange {
  bankAccountId: string;
  changes: ChangeBankAccountDto;
}

/** Makes and changes bank accounts, one change at a time for each tenant, and records who did. */
@Injectable()
export class BankAccountEditor {
  /** A bank account is new, or may now keep more ledger accounts. */
  readonly accountsChanged = new Hook<[bankAccount: BankAccount]>();

  async add(
    tx: Transaction,
    author: Author,
    fields: Omit<CreateBankAccountDto, 'faultsBetweenFields'>,
  ): Promise<ListedBankAccount> {
    const {
      asset,
      label = null,
      accounts,
      timeZone = UTC,
      calendar = usualCalendarOf(asset),
      ...holder
    } = fields;
    const added = {
      ...blank(author.tenantId, asset, holder),
      label,
      accounts: accounts.toSorted(),
      timeZone,
      calendar,
    };
    lockBankAccounts(tx, author.tenantId);
    const existing = atSameBank(await bankAccountsWithNumber(tx, added), holder);
    if (existing) {
      const detail = `Bank account ${existing.id} already has this number and currency, and no code shows that it is at another bank.`;
      throw new Refusal('bank_account_exists', detail);
    }
    return this.insert(tx, author, added);
  }

  /** Taking a ledger account off a bank account's list takes its payments out of reach of the rules that name it. An overdraft lets it spend more. */
  get proposable(): Proposable<BankAccountChange, BankAccountDetailsView> {
    return {
      action: 'bank_account.change',
      async lock(tx, tenantId, { bankAccountId, changes }) {
        lockBankAccounts(tx, tenantId);
        const before = await findBankAccount(tx, tenantId, bankAccountId);
        const after = withChanges(before, changes);
        return {
          subject: bankAccountId,
          version: viewBankAccount(before).version,
          detail: oldAndNew(viewFields(before), viewFields(after)) ?? {},
          isHarmless:
            before.accounts.every((account) => after.accounts.includes(account)) &&
            BigInt(after.overdraft ?? 0) <= BigInt(before.overdraft ?? 0),
        };
      },
      perform: async (tx, author, { bankAccountId, changes }) =>
        viewBankAccount(await this.change(tx, author, bankAccountId, changes)),
    };
  }

  private async change(
    tx: Transaction,
    author: Author,
    id: string,
    changes: ChangeBankAccountDto,
  ): Promise<ListedBankAccount> {
    lockBankAccounts(tx, author.tenantId);
    const before = await findBankAccount(tx, author.tenantId, id);
    const after = withChanges(before, changes);
    const isDoneAlready = !oldAndNew(viewFields(before), viewFields(after));
    if (!isDoneAlready && isStale(changes.version, viewBankAccount(before).version))
      throw changedMeanwhile('The bank account');
    if (changes.accounts) {
      await listAccountsAt(tx, before, changes.accounts);
      await this.accountsChanged.run(tx, before);
    }
    return update(tx, author, before, after);
  }

  /** The bank account with the holder's number, made if new, becomes the currency's default. */
  async setDefault(
    tx: Transaction,
    author: Author,
    asset: string,
    holder: Debtor,
  ): Promise<BankAccount> {
    const named = { ...blank(author.tenantId, asset, holder), isDefault: true, madeByPut: true };
    lockBankAccounts(tx, author.tenantId);
    const [numbered, defaults] = await Promise.all([
      bankAccountsWithNumber(tx, named),
      bankAccountsFor(tx, author.tenantId, []),
    ]);
    const existing =
      atSameBank(numbered, holder) ?? numbered.find(({ madeByPut }) => madeByPut) ?? numbered[0];
    const former = defaults.find((bank) => bank.asset === asset && bank.id !== existing?.id);
    if (former) {
      rememberKeptAccounts(tx, former);
      update(tx, author, former, { ...former, isDefault: false });
    }
    if (!existing) return this.insert(tx, author, named);
    requireSameBank(existing, holder);
    const { name, BIC, IBAN, accountNumber } = holder;
    const number = existing.madeByPut ? { IBAN, accountNumber } : {};
    const renamed = { ...existing.holder, name, BIC, ...number };
    const after = update(tx, author, existing, { ...existing, holder: renamed, isDefault: true });
    if (!existing.isDefault) await this.accountsChanged.run(tx, after);
    return after;
  }

  private async insert(
    tx: Transaction,
    author: Author,
    added: ListedBankAccount,
  ): Promise<ListedBankAccount> {
    const { tenantId, id, asset, number, holder, label, isDefault, madeByPut, createdAt } = added;
    tx.send(INSERT, [
      tenantId,
      id,
      asset,
      number,
      JSON.stringify(holder),
      label,
      isDefault,
      madeByPut,
      createdAt,
      added.timeZone,
      added.calendar,
    ]);
    if (added.accounts.length > 0) await listAccountsAt(tx, added, added.accounts);
    recordHistory(tx, author, {
      action: 'bank_account.created',
      subject: id,
      detail: { ...viewFields(added) },
    });
    await this.accountsChanged.run(tx, added);
    return added;
  }
}

function blank(tenantId: string, asset: string, holder: Debtor): ListedBankAccount {
  return {
    tenantId,
    id: newId(),
    asset,
    number: numberOf(holder),
    holder,
    label: null,
    accounts: [],
    isDefault: false,
    madeByPut: false,
    connection: null,
    timeZone: UTC,
    calendar: usualCalendarOf(asset),
    overdraft: null,
    closedThrough: null,
    createdAt: new Date(),
  };
}

function update(
  tx: Transaction,
  author: Author,
  before: ListedBankAccount,
  after: ListedBankAccount,
): ListedBankAccount {
  const detail = oldAndNew(viewFields(before), viewFields(after));
  if (!detail) return before;
  const { tenantId, id, holder, label, isDefault } = after;
  tx.send(UPDATE, [
    tenantId,
    id,
    JSON.stringify(holder),
    numberOf(holder),
    label,
    isDefault,
    after.timeZone,
    after.calendar,
    after.overdraft,
  ]);
  moveOverdraft(tx, before, after);
  recordHistory(tx, author, { action: 'bank_account.changed', subject: id, detail });
  return after;
}

/** With one ledger account, it is clear whose overdraft it is, and no two can each spend it. */
function moveOverdraft(tx: Transaction, before: ListedBankAccount, after: ListedBankAccount): void {
  const { tenantId, asset, accounts, overdraft } = after;
  if (overdraft !== null && (accounts.length !== 1 || after.isDefault))
    throw new Refusal(
      'overdraft_not_allowed',
      'An overdraft needs a bank account that lists exactly one ledger account, and is no default.',
    );
  const holders = [before, after].flatMap((bank) => (bank.overdraft === null ? [] : bank.accounts));
  for (const account of [...new Set(holders)].sort())
    setOverdraft(tx, tenantId, account, asset, accounts.includes(account) ? overdraft : null);
}

function atSameBank(numbered: ListedBankAccount[], holder: Debtor): ListedBankAccount | undefined {
  const bank = bankOfParty(holder);
  return numbered.find(
    (other) => holder.IBAN !== undefined || !areOtherBanks(bank, bankOfParty(other.holder)),
  );
}

/** `PUT` may correct the BIC that it gave, but not move a company's account number to another bank. */
function requireSameBank({ id, holder, madeByPut }: BankAccount, { BIC }: Debtor): void {
  if (madeByPut || holder.IBAN !== undefined || (holder.BIC ?? BIC) === BIC) return;
  const detail = `Bank account ${id} has this number and currency, at the bank ${holder.BIC}.`;
  throw new Refusal('bank_account_exists', detail);
}
