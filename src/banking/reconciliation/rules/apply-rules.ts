import type { Transaction } from '../../../platform/database/transaction.js';
import { entriesOfPages } from '../../statements/page-store.js';
import type { KeptEntry, StatementPage } from '../../statements/statement-page.entity.js';
import { bookLinesUnasked } from '../ties/book-lines.js';
import { unclaimedLines } from '../ties/unclaimed-lines.js';
import { type AwaitedAmounts, readAwaitedAmounts } from './awaited-amounts.js';
import type { BankRule } from './bank-rule.entity.js';
import { rulesOf } from './rule-store.js';

/** Whose lines the rules are tried on. */
export interface RuleRun {
  tenantId: string;
  bankAccountId: string;
  /** Of statements that have closed and add up. */
  pages: StatementPage[];
  /** Lines with a higher id were made just now. */
  startedAt: string;
  /** The lines that fit an expected item. */
  expected: ReadonlySet<string>;
}

/** Books each line by the oldest rule that fits it, unless it is explained, or may be a payment's or an expected item's. */
export async function applyRules(
  tx: Transaction,
  { tenantId, bankAccountId, pages, startedAt, expected }: RuleRun,
): Promise<void> {
  const rules = pages.length > 0 ? await rulesOf(tx, tenantId, bankAccountId) : [];
  if (rules.length === 0) return;
  const ruleFor = ruleFinder(rules, startedAt);
  let awaited: AwaitedAmounts | undefined;
  for await (const entries of entriesOfPages(tx, pages)) {
    const fitting = new Map<string, BankRule>();
    for (const { lineId, entry } of entries) {
      const rule = fitting.get(lineId) ?? ruleFor(lineId, entry);
      if (rule) fitting.set(lineId, rule);
    }
    if (fitting.size === 0) continue;
    const lines = await unclaimedLines(
      tx,
      tenantId,
      [...fitting.keys()].filter((id) => !expected.has(id)),
    );
    const free = lines.filter(({ open, amount }) => open === amount);
    if (free.length === 0) continue;
    awaited ??= await readAwaitedAmounts(tx, tenantId, bankAccountId);
    const orders = free.flatMap((line) => {
      const rule = fitting.get(line.id);
      if (!rule || awaited?.mayBe(line)) return [];
      return {
        line,
        account: rule.account,
        code: rule.code,
        ruleId: rule.id,
        cause: { ruleId: rule.id },
      };
    });
    await bookLinesUnasked(tx, tenantId, orders);
  }
}

/** A rule is only for lines that come after it, even if a later statement shows an earlier one again. */
export function ruleFinder(
  rules: BankRule[],
  startedAt: string,
): (lineId: string, entry: KeptEntry) => BankRule | undefined {
  const foldedRules = rules.map((rule) => ({ ...rule, text: folded(rule.text) }));
  return (lineId, { counterparty = '', text = '', units }) => {
    const words = `${folded(counterparty)}\n${folded(text)}`;
    return foldedRules.find(
      (rule) =>
        words.includes(rule.text) &&
        takes(rule, BigInt(units)) &&
        (lineId > startedAt || lineId > rule.id),
    );
  };
}

function takes({ direction, maxAmount }: BankRule, amount: bigint): boolean {
  const units = direction === 'debit' ? -amount : amount;
  return units > 0n && (maxAmount === null || units <= BigInt(maxAmount));
}

/** Upper case, since that makes one of "ß" and "SS". */
function folded(text: string): string {
  return text.replace(/\s+/g, ' ').toUpperCase();
}
