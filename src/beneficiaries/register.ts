import { mayBeOneAccount } from '../banking/statements/accounts/account-numbers.js';
import type { Party } from '../parties/party.js';
import { type PayeeKeys, accountKeyOf, nameKeyOf } from '../payments/lookups/lookup-keys.js';
import { type Queryable, prepared } from '../platform/database/statement.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Beneficiary } from './beneficiary.entity.js';

export type RegisterEntry = Pick<Beneficiary, 'id' | 'status' | 'code' | 'accountKey' | 'nameKey'>;

const COLUMNS = `id, status, code, replace(account_key::text, '-', '') AS "accountKey", replace(name_key::text, '-', '') AS "nameKey"`;

const AT_ACCOUNTS = prepared<RegisterEntry>(`
  SELECT ${COLUMNS} FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM beneficiaries WHERE account_key = wanted OFFSET 0) AS b`);

const VERIFIED = prepared<RegisterEntry & Pick<Beneficiary, 'party'>>(`
  SELECT ${COLUMNS}, party FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM beneficiaries WHERE account_key = wanted OFFSET 0) AS b
  WHERE status = 'verified'
  UNION ALL
  SELECT ${COLUMNS}, party FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT * FROM beneficiaries WHERE name_key = wanted AND status = 'verified' ORDER BY id DESC LIMIT 1) AS b`);

const BLOCKED = prepared<Pick<Beneficiary, 'party'>>(
  "SELECT party FROM beneficiaries WHERE tenant_id = $1 AND status = 'blocked'",
);

/** The register's entries at some accounts. */
export class Register {
  private constructor(
    private readonly tenantId: string,
    private readonly byAccount: ReadonlyMap<string, RegisterEntry>,
    private readonly blocked: Party[],
  ) {}

  /** It reads nothing if there are no payees. */
  static async read(db: Queryable, tenantId: string, payees: Party[]): Promise<Register> {
    const keys = [...new Set(payees.map((party) => accountKeyOf(tenantId, party)))];
    const [entries, blocked] =
      keys.length > 0
        ? await Promise.all([db.query(AT_ACCOUNTS, [keys]), db.query(BLOCKED, [tenantId])])
        : [[], []];
    return new Register(
      tenantId,
      new Map(entries.map((entry) => [entry.accountKey, entry])),
      blocked.map(({ party }) => party),
    );
  }

  /** Whatever its name. */
  at(payee: Party): RegisterEntry | undefined {
    return this.byAccount.size > 0
      ? this.byAccount.get(accountKeyOf(this.tenantId, payee))
      : undefined;
  }

  hasNameOf(payee: Party): boolean {
    return this.at(payee)?.nameKey === nameKeyOf(this.tenantId, payee);
  }

  requireNotBlocked(payee: Party): void {
    if (
      this.blocked.some((party) => mayBeOneAccount(party, payee)) ||
      this.at(payee)?.status === 'blocked'
    )
      throw new Refusal(
        'beneficiary_blocked',
        'This account is blocked in the register of beneficiaries.',
      );
  }

  requireVerified(payee: Party): void {
    const status = this.at(payee)?.status;
    if (status === 'verified' && this.hasNameOf(payee)) return;
    const cause = !status
      ? 'is not in the register'
      : status === 'verified'
        ? 'is verified under another name'
        : 'has not been verified yet';
    throw new Refusal(
      'beneficiary_unverified',
      `The policy lets this plan pay only verified beneficiaries, and this account ${cause}.`,
    );
  }
}

/** The verified entries at these accounts, and the newest of each of these names. */
export function verifiedEntries(
  db: Queryable,
  payees: Pick<PayeeKeys, 'accountKey' | 'nameKey'>[],
): Promise<(RegisterEntry & Pick<Beneficiary, 'party'>)[]> {
  const distinct = (key: 'accountKey' | 'nameKey'): string[] => [
    ...new Set(payees.map((payee) => payee[key])),
  ];
  return db.query(VERIFIED, [distinct('accountKey'), distinct('nameKey')]);
}
