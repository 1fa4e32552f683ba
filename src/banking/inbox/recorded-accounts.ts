import type { Transaction } from '../../platform/database/transaction.js';
import { groupBy } from '../../platform/group-by.js';
import type { AccountReport, BankReport } from '../formats/bank-report.js';
import type { LockedPayments } from '../matching/locked-payments.js';
import { type ReportPlace, lineReader, matchRereadLines } from '../matching/match-message.js';
import { lockReconciliation } from '../reconciliation/reconciliation-lock.js';
import { AccountDirectory } from '../statements/accounts/account-directory.js';
import {
  type RecordedLines,
  type StoredPages,
  recordLines,
  storePages,
} from '../statements/record-pages.js';
import { type StatementView, viewStatement } from '../statements/statements.views.js';

/** The statements and advices of some messages, once they are stored and their lines worked out. */
export class RecordedAccounts {
  private constructor(
    private readonly directory: AccountDirectory | undefined,
    private readonly byReport: Map<AccountReport, { stored: StoredPages; lines: RecordedLines }>,
    readonly recorded: RecordedLines[],
  ) {}

  /** If any report has an account, hold `lockBankAccounts`. It takes `lockReconciliation` as late as it can. */
  static async record(
    tx: Transaction,
    tenantId: string,
    reports: BankReport[],
  ): Promise<RecordedAccounts> {
    const arrivals = reports.flatMap((message) =>
      message.accounts.map((report) => ({ message, report })),
    );
    const directory = arrivals.length > 0 ? await AccountDirectory.read(tx, tenantId) : undefined;
    const byAccount = groupBy(arrivals, ({ report }) =>
      report.asset && (report.statement ?? report.number)
        ? directory?.accountOf(tx, report, report.asset)
        : undefined,
    );
    const pages: StoredPages[] = [];
    for (const [account, own] of byAccount)
      if (account) pages.push(await storePages(tx, account, own));

    lockReconciliation(tx, tenantId);
    const accounts = new RecordedAccounts(directory, new Map(), []);
    for (const stored of pages) {
      const lines = await recordLines(tx, stored);
      accounts.recorded.push(lines);
      for (const report of stored.pageOf.keys()) accounts.byReport.set(report, { stored, lines });
    }
    return accounts;
  }

  placeOf(report: AccountReport, { type }: BankReport): ReportPlace {
    const place = this.directory?.placeOf(report, report.isAssetStated) ?? {
      numbers: [],
      bankAccountIds: undefined,
    };
    const { stored, lines } = this.byReport.get(report) ?? {};
    if (!stored || !lines) return { ...place, series: type };
    const page = stored.pageOf.get(report);
    const nextLine = lineReader(
      page?.isNew ? lines.lineIds.get(page.id) : undefined,
      lines.changes.dismissed,
    );
    return { ...place, series: stored.account.id, nextLine };
  }

  async matchReread(payments: LockedPayments): Promise<void> {
    for (const { account, changes } of this.recorded)
      if (this.directory)
        await matchRereadLines(payments, changes, this.directory.placeOfLines(account));
  }

  /** The statements that have just become whole. */
  get received(): StatementView[] {
    return [...new Set([...this.byReport.values()].map(({ stored }) => stored))].flatMap(
      ({ account: { bankAccountId, asset }, received }) =>
        received.map((statement) =>
          viewStatement({
            ...statement,
            bankAccountId,
            asset,
            number: statement.pages[0]?.number ?? '',
          }),
        ),
    );
  }

  /** Undefined if there are none. */
  countSetAside(reports: BankReport[]): number | undefined {
    const pages = reports
      .flatMap(({ accounts }) => accounts)
      .map((report) => this.byReport.get(report)?.stored.pageOf.get(report));
    return pages.filter((page) => page?.isSetAside).length || undefined;
  }

  /** Each as it is listed now. Undefined if the reports hold none. */
  statementsOf(reports: BankReport[]): StatementView[] | undefined {
    const views = new Map<string, StatementView>();
    for (const report of reports.flatMap(({ accounts }) => accounts)) {
      const { stored } = this.byReport.get(report) ?? {};
      const statement = stored?.statements?.listedFor(stored.pageOf.get(report)?.id);
      if (!stored || !statement) continue;
      const { bankAccountId, asset } = stored.account;
      views.set(
        statement.id,
        viewStatement({ ...statement, bankAccountId, asset, number: report.number }),
      );
    }
    return views.size > 0 ? [...views.values()] : undefined;
  }
}
