import { newId } from '../../../platform/database/ids.js';
import { type Queryable, prepared, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { AccountReport } from '../../formats/bank-report.js';
import { plainNumber } from '../../formats/iso20022/reading/read-accounts.js';
import type { StatementAccount } from './statement-account.entity.js';

const IBAN = /^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$/;

interface KnownNumber {
  id: string;
  asset: string;
  number: string;
  isIban: boolean;
}

const NUMBERS = prepared<KnownNumber>(`
  SELECT id, asset, number, holder ->> 'IBAN' IS NOT NULL AS "isIban"
  FROM bank_accounts WHERE tenant_id = $1 ORDER BY id`);

const ACCOUNTS = statement<StatementAccount>(`
  SELECT id, tenant_id AS "tenantId", number, asset, bank_account_id AS "bankAccountId", line_total AS "lineTotal"
  FROM statement_accounts WHERE tenant_id = $1 AND ($2::uuid IS NULL OR bank_account_id = $2) ORDER BY id`);

const INSERT = prepared(`
  INSERT INTO statement_accounts (id, tenant_id, number, asset, bank_account_id) VALUES ($1, $2, $3, $4, $5)`);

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

/** Says which of the tenant's accounts a bank means. It is right while `lockBankAccounts` is held. */
export class AccountDirectory {
  private constructor(
    private readonly tenantId: string,
    private readonly numbers: KnownNumber[],
    readonly accounts: StatementAccount[],
  ) {}

  static async read(tx: Transaction, tenantId: string): Promise<AccountDirectory> {
    const [numbers, accounts] = await Promise.all([
      tx.query(NUMBERS, [tenantId]),
      statementAccounts(tx, tenantId),
    ]);
    const plain = numbers.map((known) => ({ ...known, number: plainNumber(known.number) }));
    return new AccountDirectory(tenantId, plain, accounts);
  }

  bankAccountOf({ number, asset }: Pick<AccountReport, 'number' | 'asset'>): string | undefined {
    const [only, ...others] = withNumber(
      this.numbers.filter((known) => known.asset === asset),
      number,
    );
    return others.length === 0 ? only?.id : undefined;
  }

  /** The bank accounts whose payments the report may speak of; undefined, for any, if its account is not known. */
  bankAccountsMeant(report: AccountReport): string[] | undefined {
    const exact = this.bankAccountOf(report);
    if (exact && report.isAssetStated) return [exact];
    // One number may hold several currencies, and an entry may be in another than its payment.
    const ids = new Set(
      [exact ?? [], ...withNumber(this.numbers, report.number).map(({ id }) => id)].flat(),
    );
    return ids.size > 0 ? [...ids] : undefined;
  }

  /** Makes it if it is new. */
  accountOf(tx: Transaction, number: string, asset: string): StatementAccount {
    const bankAccountId = this.bankAccountOf({ number, asset }) ?? null;
    const found = this.accounts.find((account) =>
      bankAccountId
        ? account.bankAccountId === bankAccountId
        : account.number === number && account.asset === asset,
    );
    if (found) return found;
    const account = {
      id: newId(),
      tenantId: this.tenantId,
      number,
      asset,
      bankAccountId,
      lineTotal: '0',
    };
    tx.send(INSERT, [account.id, this.tenantId, number, asset, bankAccountId]);
    this.accounts.push(account);
    return account;
  }
}

/** Those with just this number, or failing that, those whose account number an IBAN ends in. */
function withNumber(numbers: KnownNumber[], number: string): KnownNumber[] {
  const same = numbers.filter((known) => number !== '' && known.number === number);
  if (same.length > 0 || !IBAN.test(number)) return same;
  return numbers.filter(
    (known) => !known.isIban && known.number !== '' && number.endsWith(known.number),
  );
}
