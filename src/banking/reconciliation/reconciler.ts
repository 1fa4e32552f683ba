import { Injectable } from '@nestjs/common';
import { FundingDesk } from '../../ledger/fundings/funding-desk.js';
import { hasOpenFundings } from '../../ledger/open-items/open-items.js';
import type { PaymentChange } from '../../payments/transition.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { BankAccountEditor } from '../accounts/bank-account-editor.js';
import type { BankAccount } from '../accounts/bank-account.entity.js';
import { FileWriter } from '../files/file-writer.js';
import { openLineIds } from '../messages/lines/line-store.js';
import { adoptStatements } from '../messages/statements/adopt-statements.js';
import { lockReconciliation, shareReconciliation } from './explaining/reconciliation-lock.js';
import { tieByReference, tieFunding } from './explaining/tie-references.js';
import { hearWaiting } from './hearing/batch-debits.js';
import { Hearing } from './hearing/hearing.js';

/** Explains lines by what comes after them: a deposit, an operator's `resolve`, or their bank account. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly writer: FileWriter,
    desk: FundingDesk,
    editor: BankAccountEditor,
  ) {
    desk.starting.on(shareReconciliation);
    desk.booked.on(tieFunding);
    editor.accountsChanged.on(adopt);
  }

  /** After a `resolve`, under `lockReconciliation`. */
  async review(tx: Transaction, { before, after }: PaymentChange): Promise<void> {
    const { tenantId, fileId, id } = after;
    const hearing = await Hearing.open(tx, { tenantId, fileIds: [fileId] });
    const target = hearing.finder.byId(id);
    const isTakenBack = before.status === 'rejected' && after.status !== 'rejected';
    if (target && isTakenBack && hearing.isPaidTwice(after))
      hearing.apply(target, { signal: 'debitAgain' });
    hearing.review(id);
    await hearWaiting(hearing);
    await hearing.save(tx, this.writer);
  }
}

/** Deposits and withdrawals explain lines only where their ledger account is kept. */
async function adopt(tx: Transaction, bankAccount: BankAccount): Promise<void> {
  const { tenantId, asset, id: bankAccountId } = bankAccount;
  lockReconciliation(tx, tenantId);
  const account = await adoptStatements(tx, bankAccount);
  if (!account || !(await hasOpenFundings(tx, tenantId, asset))) return;
  await tieByReference(tx, { tenantId, asset, bankAccountId }, await openLineIds(tx, account.id));
}
