import type { Transaction } from '../../platform/database/transaction.js';
import { groupBy } from '../../platform/group-by.js';
import { inPieces, unpack } from '../../platform/threads/packed.js';
import type { AccountReport, ReportedEntry, BankReport } from '../formats/bank-report.js';
import { type Naming, keepAdvised, namingsByAdvice } from './lines/advices.js';
import { LineIntake } from './lines/line-intake.js';
import type { NamedIds } from './payment-finder.js';
import type { OpenAccounts } from './statements/open-accounts.js';
import type { StatementAccount } from './statements/statement-account.entity.js';
import type { StatementSeries } from './statements/statement-store.js';

/** What one message added to one account. Its entries have places, counted through its reports. */
export interface StoredAccount {
  /** Undefined for advices that name no account. */
  account?: StatementAccount;
  reports: AccountReport[];
  /** See `LineIntake`. */
  strays: ReadonlySet<number>;
  newLines: ReadonlyMap<number, string>;
  namings: Naming[];
  /** The sum of the new lines. */
  total: bigint;
}

/**
 * Stores a camt message's statements, lines and advised entries, and gathers the ids in them. It
 * only adds rows, which nobody else sees yet, so the longest part of the work holds up no operator.
 */
export async function storeAccounts(
  tx: Transaction,
  accounts: OpenAccounts,
  message: BankReport,
  ids: NamedIds,
): Promise<StoredAccount[]> {
  if (message.accounts.length === 0) return [];
  const directory = await accounts.directory();
  const byAccount = groupBy(message.accounts, ({ number, asset, statement }) =>
    asset && (statement || number) ? directory.accountOf(tx, number, asset) : undefined,
  );
  const stored: StoredAccount[] = [];
  for (const [account, reports] of byAccount) {
    const hasStatements = account && reports.some(({ statement }) => statement);
    const series = hasStatements ? await accounts.seriesOf(account) : undefined;
    stored.push(await new AccountStore(tx, account, ids).add(message, reports, series));
  }
  return stored;
}

class AccountStore {
  private readonly keysToName = new Set<string>();
  private places = 0;

  constructor(
    private readonly tx: Transaction,
    private readonly account: StatementAccount | undefined,
    private readonly ids: NamedIds,
  ) {}

  async add(
    message: BankReport,
    reports: AccountReport[],
    series: StatementSeries | undefined,
  ): Promise<StoredAccount> {
    const { tx, account } = this;
    const statements = reports.map(({ statement }) => statement && series?.add(statement, message));
    series?.insertNew(tx);
    const intake = series && new LineIntake(tx, series);

    for (const [index, report] of reports.entries()) {
      const statement = statements[index];
      if (statement) await intake?.begin(statement);
      for await (const entries of unpack(report.entries))
        await this.addPiece(entries, statement && intake);
    }
    await intake?.end(statements.flatMap((one) => one ?? []));

    const namings = await this.withAdvices(intake?.namings ?? []);
    for (const { items } of namings) this.ids.add(items);
    return {
      account,
      reports,
      strays: intake?.strays ?? new Set(),
      namings,
      newLines: intake?.newLines ?? new Map(),
      total: intake?.total ?? 0n,
    };
  }

  private async addPiece(entries: ReportedEntry[], intake: LineIntake | undefined): Promise<void> {
    const first = this.places;
    this.places += entries.length;
    for (const { items } of entries) this.ids.add(items);
    if (!this.account) return;
    if (!intake) {
      for (const key of keepAdvised(this.tx, this.account.id, entries)) this.keysToName.add(key);
      return this.tx.catchUp();
    }
    const sightings = entries.flatMap(({ booked, items }, index) =>
      booked ? { booked, items, place: first + index } : [],
    );
    for (const { booked } of sightings)
      if (booked.reference && !booked.ids) this.keysToName.add(booked.key);
    await intake.add(sightings);
  }

  private async withAdvices(namings: Naming[]): Promise<Naming[]> {
    if (!this.account) return namings;
    const named = new Set(namings.flatMap(({ lineId, ids }) => (ids ? lineId : [])));
    const pieces = [namings];
    for (const keys of inPieces([...this.keysToName])) {
      const advised = await namingsByAdvice(this.tx, this.account.id, keys);
      pieces.push(advised.filter(({ lineId }) => !named.has(lineId)));
    }
    return pieces.flat();
  }
}
