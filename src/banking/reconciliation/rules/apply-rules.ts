import { SYSTEM_ACTOR } from '../../../history/actor.js';
import { type Change, recordHistory } from '../../../history/history-log.js';
import { formatUnits } from '../../../money/amounts.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { type Line, readLines } from '../../messages/lines/line-store.js';
import { bookLines } from '../explaining/book-lines.js';
import { mentionsOnLines } from '../hearing/mentions.js';
import type { BankRule } from './bank-rule.entity.js';
import { rulesOf } from './rule-store.js';

/** Books each new line by the oldest rule that fits it, unless it is explained, names a payment or the funds are short. */
export async function applyRules(
  tx: Transaction,
  tenantId: string,
  bankAccountId: string,
  lineIds: string[],
): Promise<void> {
  const rules = await rulesOf(tx, tenantId, bankAccountId);
  if (rules.length === 0) return;
  const foldedRules = rules.map((rule) => ({ ...rule, text: folded(rule.text) }));
  for (const piece of inPieces(lineIds)) {
    const lines = await readLines(tx, tenantId, piece);
    await bookByRules(
      tx,
      tenantId,
      foldedRules,
      lines.filter(({ open, amount }) => open === amount),
    );
  }
}

async function bookByRules(
  tx: Transaction,
  tenantId: string,
  foldedRules: BankRule[],
  lines: Line[],
): Promise<void> {
  const fitting = lines.flatMap((line) => {
    const words = `${folded(line.counterparty ?? '')}\n${folded(line.text ?? '')}`;
    const rule = foldedRules.find(
      (one) => words.includes(one.text) && takes(one, BigInt(line.amount)),
    );
    return rule ? { line, account: rule.account, ruleId: rule.id } : [];
  });
  if (fitting.length === 0) return;
  const mentions = await mentionsOnLines(
    tx,
    fitting.map(({ line }) => line.id),
  );
  const naming = new Set(mentions.map(({ lineId }) => lineId));
  const orders = fitting.filter(({ line }) => !naming.has(line.id));
  if (orders.length === 0) return;

  const results = await bookLines(tx, tenantId, orders);
  const booked = orders.filter((_order, index) => !(results[index] instanceof Refusal));
  recordHistory(
    tx,
    { tenantId, actor: SYSTEM_ACTOR },
    booked.map(({ line: { id, asset, open }, account, ruleId }): Change => ({
      action: 'line.booked',
      subject: id,
      detail: { account, asset, amount: formatUnits(open, asset), ruleId },
    })),
  );
}

function takes({ direction, maxAmount }: BankRule, amount: bigint): boolean {
  const units = direction === 'debit' ? -amount : amount;
  return units > 0n && (maxAmount === null || units <= BigInt(maxAmount));
}

/** Upper case, since that makes one of "ß" and "SS". */
function folded(text: string): string {
  return text.replace(/\s+/g, ' ').toUpperCase();
}
