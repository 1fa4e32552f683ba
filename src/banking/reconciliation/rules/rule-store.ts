import type { Proposable } from '../../../approvals/proposals/proposals.js';
import type { Author } from '../../../history/actor.js';
import { recordHistory } from '../../../history/history-log.js';
import { unitsOfField } from '../../../money/money-rules.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { invalidField, notFound } from '../../../platform/errors/refusal.js';
import { isUuid } from '../../../platform/validation/rules.js';
import { findBankAccount } from '../../accounts/bank-accounts.js';
import { requireKept } from '../lines/line-guards.js';
import { lockReconciliation } from '../reconciliation-lock.js';
import { BankRule } from './bank-rule.entity.js';
import { type CreateRuleDto, type RuleView, viewRule } from './rules.dto.js';

// Every new line is compared with each of its bank account's rules.
const MAX_RULES = 500;

const INSERT = statement(`
  INSERT INTO bank_rules (tenant_id, id, bank_account_id, direction, text, account, asset, max_amount, code, created_at)
  SELECT * FROM json_to_record($1) AS r ("tenantId" uuid, id uuid, "bankAccountId" uuid, direction text, text text,
    account text, asset text, "maxAmount" numeric, code text, "createdAt" timestamptz)`);

const DELETE = statement('DELETE FROM bank_rules WHERE tenant_id = $1 AND id = $2');

/** Oldest first, which is the order in which they are tried. */
export function rulesOf(
  db: Queryable,
  tenantId: string,
  bankAccountId: string,
): Promise<BankRule[]> {
  return db.find(BankRule, { where: { tenantId, bankAccountId }, order: { id: 'ASC' } });
}

export async function findRule(db: Queryable, tenantId: string, id: string): Promise<BankRule> {
  const [rule] = await db.find(BankRule, { where: { tenantId, id } });
  if (!rule) throw notFound('rule');
  return rule;
}

export type NewRule = CreateRuleDto & { ruleId: string };

/** A rule for debits takes money off the books unseen, and so could hide a theft. */
export const NEW_RULE: Proposable<NewRule, RuleView> = {
  action: 'rule.create',
  lock: (_tx, _tenantId, { ruleId, ...detail }) =>
    Promise.resolve({
      subject: ruleId,
      within: detail.bankAccountId,
      version: '',
      detail,
      isHarmless: detail.direction === 'credit',
    }),
  perform: createRule,
};

async function createRule(tx: Transaction, author: Author, fields: NewRule): Promise<RuleView> {
  const [{ tenantId }, { bankAccountId, direction, text, account }] = [author, fields];
  if (!isUuid(bankAccountId)) throw notFound('bank account');
  lockReconciliation(tx, tenantId);
  const { asset } = await findBankAccount(tx, tenantId, bankAccountId);
  const maxAmount =
    fields.maxAmount === undefined
      ? null
      : String(unitsOfField('maxAmount', fields.maxAmount, asset));
  await requireKept(tx, tenantId, bankAccountId, account);
  if ((await rulesOf(tx, tenantId, bankAccountId)).length >= MAX_RULES) {
    throw invalidField('bankAccountId', `has ${MAX_RULES} rules already, which is the most`);
  }
  const rule: BankRule = {
    tenantId,
    id: fields.ruleId,
    bankAccountId,
    direction,
    text,
    account,
    asset,
    maxAmount,
    code: fields.code ?? null,
    createdAt: new Date(),
  };
  tx.send(INSERT, [JSON.stringify(rule)]);
  const view = viewRule(rule);
  recordHistory(tx, author, { action: 'rule.created', subject: rule.id, detail: view });
  return view;
}

export async function deleteRule(tx: Transaction, author: Author, id: string): Promise<RuleView> {
  lockReconciliation(tx, author.tenantId);
  const view = viewRule(await findRule(tx, author.tenantId, id));
  tx.send(DELETE, [author.tenantId, id]);
  recordHistory(tx, author, { action: 'rule.deleted', subject: id, detail: view });
  return view;
}
