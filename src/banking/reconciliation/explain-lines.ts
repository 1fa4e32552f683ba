import { hasOpenFundings } from '../../ledger/open-items/open-items.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { inPieces } from '../../platform/threads/packed.js';
import { deleteLine, readLines } from '../statements/lines/line-store.js';
import type { RecordedLines } from '../statements/record-pages.js';
import { bookExpected } from './expected/book-expected.js';
import { applyRules } from './rules/apply-rules.js';
import { reverseRuleBookings, ruleBookingsOf } from './ties/book-lines.js';
import { tieByReference } from './ties/tie-references.js';
import { isBookedForLine, tiesOfLines, undoTies } from './ties/ties.js';

/** After statements have been recorded and their payments followed: explains what else it can of their lines. */
export async function explainLinesOf(
  tx: Transaction,
  tenantId: string,
  recorded: RecordedLines,
  startedAt: string,
): Promise<void> {
  const {
    account: { asset, bankAccountId },
    changes,
    lineIds,
    closedPages: pages,
  } = recorded;
  await dropRepeats(tx, tenantId, changes.repeats);
  if (!bankAccountId) return;
  // By reference first, so that a rule never books what the ledger holds already.
  const ids = [...lineIds.values()]
    .flatMap((days) => [...days.values()].flat())
    .concat(changes.reread.map(({ lineId }) => lineId));
  if (ids.length > 0 && (await hasOpenFundings(tx, tenantId, asset)))
    await tieByReference(tx, { tenantId, asset, bankAccountId }, [...new Set(ids)]);
  const expected =
    ids.length > 0
      ? await bookExpected(tx, tenantId, bankAccountId, new Set(ids))
      : new Set<string>();
  await applyRules(tx, { tenantId, bankAccountId, pages, startedAt, expected });
}

async function dropRepeats(tx: Transaction, tenantId: string, lineIds: string[]): Promise<void> {
  for (const piece of inPieces(lineIds)) {
    const lines = await readLines(tx, tenantId, piece);
    await reverseRuleBookings(tx, tenantId, await ruleBookingsOf(tx, lines), 'repeat');
    await undoTies(
      tx,
      (await tiesOfLines(tx, piece)).filter((tie) => !isBookedForLine(tie)),
    );
    for (const line of lines) deleteLine(tx, line);
  }
}
