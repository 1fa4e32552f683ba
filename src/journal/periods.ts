import { Injectable } from '@nestjs/common';
import type { Proposable } from '../approvals/proposals/proposals.js';
import {
  type ListedBankAccount,
  findBankAccount,
  lockBankAccounts,
} from '../banking/accounts/bank-accounts.js';
import {
  BankAccountDetailsView,
  viewBankAccount,
} from '../banking/accounts/bank-accounts.views.js';
import { applyAgain } from '../banking/reconciliation/assign-statements.js';
import { Reconciler } from '../banking/reconciliation/reconciler.js';
import { lockReconciliation } from '../banking/reconciliation/reconciliation-lock.js';
import {
  AccountDirectory,
  setClosedThrough,
  statementAccounts,
} from '../banking/statements/accounts/account-directory.js';
import { StatementAccount } from '../banking/statements/accounts/statement-account.entity.js';
import { recordAgain } from '../banking/statements/move-pages.js';
import { takeUpPages } from '../banking/statements/page-store.js';
import type { Author } from '../history/actor.js';
import { recordHistory } from '../history/history-log.js';
import { newId } from '../platform/database/ids.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, invalidField } from '../platform/errors/refusal.js';
import { changedMeanwhile, isStale } from '../platform/http/version.js';
import { ReopenPeriodDto } from './journal.dto.js';
import { notReconciled, obstaclesToClosing } from './obstacles.js';

export type ReopenPeriod = ReopenPeriodDto & { bankAccountId: string };

/** Closes a bank account's journal through a day, and moves that day back. */
@Injectable()
export class Periods {
  constructor(private readonly reconciler: Reconciler) {}

  async close(
    tx: Transaction,
    author: Author,
    id: string,
    through: string,
  ): Promise<BankAccountDetailsView> {
    const { bankAccount, account } = await lockPeriod(tx, author.tenantId, id);
    const { closedThrough } = bankAccount;
    if (through === closedThrough) return viewBankAccount(bankAccount);
    if (closedThrough !== null && through < closedThrough)
      throw new Refusal(
        'period_closed',
        `It is closed through ${closedThrough} already. Reopen the period to move that back.`,
      );
    const obstacles = await obstaclesToClosing(tx, bankAccount, through);
    if (!obstacles.ready || !account) throw notReconciled(obstacles, through);
    setClosedThrough(tx, account, through);
    recordHistory(tx, author, { action: 'period.closed', subject: id, detail: { through } });
    return viewBankAccount({ ...bankAccount, closedThrough: through });
  }

  /** Reopening lets a journal change that has been handed on, so it may need a second person. */
  get reopening(): Proposable<ReopenPeriod, BankAccountDetailsView> {
    return {
      action: 'period.reopen',
      async lock(tx, tenantId, { bankAccountId, through = null, note }) {
        const { closedThrough } = (await lockPeriod(tx, tenantId, bankAccountId)).bankAccount;
        const detail = { through, closedThrough, note };
        return {
          subject: bankAccountId,
          within: bankAccountId,
          version: closedThrough ?? '',
          detail,
          isHarmless: through === closedThrough,
        };
      },
      perform: (tx, author, request) => this.reopen(tx, author, request),
    };
  }

  private async reopen(
    tx: Transaction,
    author: Author,
    { bankAccountId, through: given, closedThrough: seen, note }: ReopenPeriod,
  ): Promise<BankAccountDetailsView> {
    const { bankAccount, account } = await lockPeriod(tx, author.tenantId, bankAccountId);
    const [{ closedThrough }, through] = [bankAccount, given ?? null];
    if (through === closedThrough) return viewBankAccount(bankAccount);
    if (isStale(seen, closedThrough ?? '')) throw changedMeanwhile('The last closed day');
    if (!account || closedThrough === null || (through !== null && through > closedThrough))
      throw invalidField(
        'through',
        closedThrough
          ? `must not be after ${closedThrough}, the last closed day`
          : 'must be null, as no day is closed',
      );
    setClosedThrough(tx, account, through);
    recordHistory(tx, author, {
      action: 'period.reopened',
      subject: bankAccountId,
      detail: { through, closedThrough, note },
    });
    if (through === null) await this.takeUpOlderStatements(tx, account);
    return viewBankAccount({ ...bankAccount, closedThrough: through });
  }

  private async takeUpOlderStatements(tx: Transaction, account: StatementAccount): Promise<void> {
    const [startedAt, pages] = [newId(), await takeUpPages(tx, account.id)];
    if (pages.length === 0) return;
    const directory = await AccountDirectory.read(tx, account.tenantId);
    await applyAgain(
      tx,
      this.reconciler,
      directory,
      await recordAgain(tx, account, pages),
      startedAt,
    );
  }
}

/** A statement stores its lines under the first lock, and all else that changes a journal holds the second. */
async function lockPeriod(
  tx: Transaction,
  tenantId: string,
  id: string,
): Promise<{ bankAccount: ListedBankAccount; account?: StatementAccount }> {
  lockBankAccounts(tx, tenantId);
  lockReconciliation(tx, tenantId);
  const [bankAccount, [account]] = await Promise.all([
    findBankAccount(tx, tenantId, id),
    statementAccounts(tx, tenantId, id),
  ]);
  return { bankAccount, account };
}
