import { numberOf } from '../../../parties/party.js';
import { asDay } from '../../../platform/database/columns.js';
import { newId } from '../../../platform/database/ids.js';
import { type Queryable, prepared, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';
import type { NamedAccount } from '../../formats/bank-report.js';
import { fittingAccounts, withoutZeros } from './account-numbers.js';
import type { AssignedNumber, StatementAccount } from './statement-account.entity.js';

type KnownAccount = Pick<BankAccount, 'id' | 'asset' | 'holder'>;
type Named = NamedAccount & { asset?: string };

const BANK_ACCOUNTS = prepared<KnownAccount>(
  'SELECT id, asset, holder FROM bank_accounts WHERE tenant_id = $1 ORDER BY id',
);

const NAME = 'asset, number, bic, bank_code AS "bankCode", bank_account_id AS "bankAccountId"';

const ACCOUNTS = statement<StatementAccount>(`
  SELECT id, tenant_id AS "tenantId", ${NAME}, line_total AS "lineTotal",
         ${asDay('began_on')} AS "beganOn", ${asDay('closed_through')} AS "closedThrough"
  FROM statement_accounts WHERE tenant_id = $1 AND ($2::uuid IS NULL OR bank_account_id = $2) ORDER BY id`);

const ASSIGNED = prepared<AssignedNumber>(
  `SELECT ${NAME} FROM assigned_numbers WHERE tenant_id = $1`,
);

const INSERT = prepared(`
  INSERT INTO statement_accounts (id, tenant_id, asset, number, bic, bank_code, bank_account_id)
  VALUES ($1, $2, $3, $4, $5, $6, $7)`);

const ASSIGN = statement(`
  INSERT INTO assigned_numbers (tenant_id, asset, number, bic, bank_code, bank_account_id) VALUES ($1, $2, $3, $4, $5, $6)
  ON CONFLICT (tenant_id, asset, number, bic, bank_code) DO UPDATE SET bank_account_id = $6`);

const SET_CLOSED = statement('UPDATE statement_accounts SET closed_through = $2 WHERE id = $1');
const ADD_TO_TOTAL = prepared(
  'UPDATE statement_accounts SET line_total = line_total + $2 WHERE id = $1',
);

/** All of the tenant's, or the one of a bank account. */
export function statementAccounts(
  db: Queryable,
  tenantId: string,
  bankAccountId?: string,
): Promise<StatementAccount[]> {
  return db.query(ACCOUNTS, [tenantId, bankAccountId ?? null]);
}

export function addToLineTotal(tx: Transaction, statementAccountId: string, units: bigint): void {
  if (units !== 0n) tx.send(ADD_TO_TOTAL, [statementAccountId, String(units)]);
}

export function setClosedThrough(
  tx: Transaction,
  { id }: StatementAccount,
  day: string | null,
): void {
  tx.send(SET_CLOSED, [id, day]);
}

export function assignNumber(
  tx: Transaction,
  { tenantId, asset, id }: BankAccount,
  named: NamedAccount,
): void {
  tx.send(ASSIGN, [tenantId, asset, named.number, named.bic, named.bankCode, id]);
}

export function isSameName(a: NamedAccount, b: NamedAccount): boolean {
  return a.number === b.number && a.bic === b.bic && a.bankCode === b.bankCode;
}

/** Says which of the tenant's accounts a bank means. It is right while `lockBankAccounts` is held. */
export class AccountDirectory {
  private readonly fitting = new Map<string, KnownAccount[]>();

  private constructor(
    private readonly tenantId: string,
    private readonly bankAccounts: KnownAccount[],
    private readonly assigned: AssignedNumber[],
    readonly accounts: StatementAccount[],
  ) {}

  static async read(tx: Transaction, tenantId: string): Promise<AccountDirectory> {
    const [bankAccounts, assigned, accounts] = await Promise.all([
      tx.query(BANK_ACCOUNTS, [tenantId]),
      tx.query(ASSIGNED, [tenantId]),
      statementAccounts(tx, tenantId),
    ]);
    return new AccountDirectory(tenantId, bankAccounts, assigned, accounts);
  }

  /** The one that a person has assigned, else the only one that fits. */
  bankAccountOf(named: Named): string | undefined {
    const agree = (a: string, b: string): boolean => a === b || a === '' || b === '';
    const assigned = this.assigned.filter(
      ({ asset, number, bic, bankCode }) =>
        asset === named.asset &&
        withoutZeros(number) === withoutZeros(named.number) &&
        agree(bic, named.bic) &&
        agree(bankCode, named.bankCode),
    );
    const exact = assigned.find((one) => isSameName(one, named));
    const fitting = this.fittingAny(named).filter(({ asset }) => asset === named.asset);
    // A statement that names its bank says more than an assignment that was made without it.
    const isToldApart = fitting.length === 1 && (named.bic || named.bankCode) !== '';
    const ids =
      assigned.length > 0 && !isToldApart
        ? assigned.map((one) => one.bankAccountId)
        : fitting.map(({ id }) => id);
    return exact?.bankAccountId ?? (new Set(ids).size === 1 ? ids[0] : undefined);
  }

  /** Whose payments its entries may speak of, and its own IBANs. */
  placeOf(named: Named, isAssetStated: boolean): EntryPlace {
    const exact = this.bankAccountOf(named);
    // One number may hold several currencies, and an entry may be in another than its payment.
    const others = this.fittingAny(named).filter(
      ({ asset }) => !exact || (!isAssetStated && asset !== named.asset),
    );
    const ids = [exact ?? [], others.map(({ id }) => id)].flat();
    const ibans = this.bankAccounts.flatMap(
      ({ id, holder }) => (ids.includes(id) && holder.IBAN) || [],
    );
    return { numbers: [named.number, ...ibans], bankAccountIds: ids.length > 0 ? ids : undefined };
  }

  /** The same, for the lines of an account, whichever message brought them. */
  placeOfLines(account: StatementAccount): EntryPlace & { series: string } {
    const own = this.bankAccounts.find(({ id }) => id === account.bankAccountId);
    const place = own
      ? { numbers: [account.number, numberOf(own.holder)], bankAccountIds: [own.id] }
      : this.placeOf(account, true);
    return { ...place, series: account.id };
  }

  /** Makes it if it is new. */
  accountOf(tx: Transaction, named: NamedAccount, asset: string): StatementAccount {
    const { number, bic, bankCode } = named;
    const bankAccountId = this.bankAccountOf({ number, bic, bankCode, asset }) ?? null;
    const found = this.accounts.find(
      (account) =>
        account.bankAccountId === bankAccountId &&
        (bankAccountId !== null || (account.asset === asset && isSameName(account, named))),
    );
    if (found) return found;
    const { tenantId } = this;
    const account = {
      id: newId(),
      tenantId,
      asset,
      number,
      bic,
      bankCode,
      bankAccountId,
      lineTotal: '0',
      beganOn: null,
      closedThrough: null,
    };
    tx.send(INSERT, [account.id, tenantId, asset, number, bic, bankCode, bankAccountId]);
    this.accounts.push(account);
    return account;
  }

  /** In any currency. */
  private fittingAny(named: NamedAccount): KnownAccount[] {
    const key = `${named.number} ${named.bic} ${named.bankCode}`;
    const fitting = this.fitting.get(key) ?? fittingAccounts(named, this.bankAccounts);
    this.fitting.set(key, fitting);
    return fitting;
  }
}

/** The account that an entry is booked on. */
export interface EntryPlace {
  /** As the bank wrote it, and as the IBAN of each bank account that it may be. */
  numbers: string[];
  /** Undefined if it may be any. */
  bankAccountIds: string[] | undefined;
}
