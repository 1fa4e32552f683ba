import { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { KEPT_NOW } from '../banking/accounts/kept-accounts.js';
import type { NamedAccount } from '../banking/formats/bank-report.js';
import { namedAccount } from '../banking/formats/named-account.js';
import { fittingAccounts } from '../banking/statements/accounts/account-numbers.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { lowerCased } from '../platform/validation/rules.js';
import { type Rights, reaches } from '../rights/rights.js';
import { type Complaint, settledBy } from './faults.js';

const MAX_CHOICES = 100;

const KEPT = statement<{ bankAccountId: string; account: string }>(`
  SELECT bank_account_id AS "bankAccountId", account FROM ${KEPT_NOW} AS k WHERE tenant_id = $1 AND bank_account_id = ANY ($2) ORDER BY account`);
const NAMED = statement<{ name: string }>(
  'SELECT name FROM accounts WHERE tenant_id = $1 AND name = $2',
);

const NOT_OURS: Complaint = {
  message:
    'is none of your bank accounts, or none that you may pay from; correct the file, or have an admin add it',
};

/** A bank account that a file names, in one of its currencies. */
interface OwnAccount {
  asset: string;
  /** The ledger accounts that it pays for. */
  kept: string[];
}

/** Who pays the steps of one plan. */
export interface Payer {
  account: string;
  /** By a step's currency, that of the bank account, where they differ. */
  fromAssets: Map<string, string>;
}

/** Finds whose money a file moves. It knows only what the caller may spend. */
export class PayerFinder {
  private banks: Promise<BankAccount[]> | undefined;
  private readonly found = new Map<string, Promise<OwnAccount[]>>();
  private readonly unused: Set<string>;

  constructor(
    private readonly db: Queryable,
    private readonly rights: Rights,
    private readonly chosen: string[] = [],
  ) {
    this.unused = new Set(chosen);
  }

  /** What is wrong if `?account=` names one that pays nothing. Ask it last. */
  get faultInChoice(): Complaint | undefined {
    const [name] = this.unused;
    return name === undefined
      ? undefined
      : settledBy(
          'account',
          `is not paid from a bank account that keeps "${name}"`,
          'leave ?account= out, or name one that is kept there',
        );
  }

  /** A cell names a ledger account, or a bank account by its number. */
  async byCell(text: string, assets: string[]): Promise<Payer | Complaint> {
    const [named] = await this.db.query(NAMED, [this.rights.tenantId, lowerCased(text)]);
    if (named && reaches(this.rights, named.name)) return this.payer(named.name, new Map());
    const payer = await this.byNumber(namedAccount(text), undefined, assets);
    return payer === NOT_OURS ? { message: 'is none of your accounts or bank accounts' } : payer;
  }

  /** One number may hold several currencies. Then each pays its own, unless the file names one. */
  async byNumber(
    named: NamedAccount,
    currency: string | undefined,
    assets: string[],
  ): Promise<Payer | Complaint> {
    const own = (await this.withNumber(named)).filter(({ asset }) => asset === (currency ?? asset));
    if (own.length === 0) return NOT_OURS;
    if (new Set(own.map(({ asset }) => asset)).size < own.length)
      return { message: 'fits several of your bank accounts; give its IBAN or its bank' };
    const payers = new Map<string, OwnAccount>();
    for (const asset of assets) {
      const payer = own.length === 1 ? own[0] : own.find((one) => one.asset === asset);
      if (!payer)
        return {
          message: `holds several currencies, and ${asset} is none of them; the file must say which one pays`,
        };
      payers.set(asset, payer);
    }
    const paying = payers.size > 0 ? [...payers.values()] : own;
    const kept =
      paying[0]?.kept.filter((name) => paying.every((one) => one.kept.includes(name))) ?? [];
    const choices = kept.filter((name) => reaches(this.rights, name));
    const [account, rival] =
      kept.length === 1 ? choices : choices.filter((name) => this.chosen.includes(name));
    if (account && !rival)
      return this.payer(
        account,
        new Map(
          [...payers].flatMap(([asset, one]) => (one.asset === asset ? [] : [[asset, one.asset]])),
        ),
      );
    const cause =
      kept.length > 1 ? 'keeps the money of several accounts' : 'keeps the money of no one account';
    const wayOut =
      kept.length > 1 ? 'say whose this is with ?account=' : 'list one at that bank account';
    return { ...settledBy('account', cause, wayOut), accounts: choices.slice(0, MAX_CHOICES) };
  }

  private payer(account: string, fromAssets: Payer['fromAssets']): Payer {
    this.unused.delete(account);
    return { account, fromAssets };
  }

  private withNumber(named: NamedAccount): Promise<OwnAccount[]> {
    const key = JSON.stringify(named);
    const found = this.found.get(key) ?? this.read(named);
    this.found.set(key, found);
    return found;
  }

  private async read(named: NamedAccount): Promise<OwnAccount[]> {
    const { db, rights } = this;
    this.banks ??= db.find(BankAccount, { where: { tenantId: rights.tenantId } });
    const banks = fittingAccounts(named, await this.banks);
    const rows =
      banks.length > 0 ? await db.query(KEPT, [rights.tenantId, banks.map(({ id }) => id)]) : [];
    return banks
      .map(({ id, asset }) => ({
        asset,
        kept: rows.flatMap(({ bankAccountId, account }) => (bankAccountId === id ? account : [])),
      }))
      .filter(({ kept }) => rights.accounts === null || kept.some((name) => reaches(rights, name)));
  }
}
