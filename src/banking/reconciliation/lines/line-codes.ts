import { describeMoney } from '../../../money/amounts.js';
import { unitsOfField } from '../../../money/money-rules.js';
import { keyOf } from '../../../payments/lookups/lookup-keys.js';
import { plainName } from '../../../payments/lookups/plain-name.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { type Rights, beyondAccounts, reaches } from '../../../rights/rights.js';
import { lockPaymentsById } from '../../matching/evidence-store.js';
import { IS_CLOSED, type Line } from '../../statements/lines/line-store.js';
import type { Tie } from '../ties/tie.entity.js';
import { tiesOfLines } from '../ties/ties.js';
import { mismatch } from './line-guards.js';
import type { PartDto } from './lines.dto.js';

const REMEMBER = statement(`
  INSERT INTO party_codes (bank_account_id, party_key, code) VALUES ($1, $2, $3)
  ON CONFLICT (bank_account_id, party_key) DO UPDATE SET code = $3`);
const LAST_USED = statement<{ code: string }>(
  'SELECT code FROM party_codes WHERE bank_account_id = $1 AND party_key = $2',
);
const RECODE_BOOKINGS = statement(`
  UPDATE ties SET code = CASE WHEN parts IS NULL THEN $2 END,
    parts = (SELECT json_agg(json_build_object('units', part ->> 'units', 'code', $2::text)) FROM json_array_elements(parts) AS part)
  WHERE line_id = $1 AND payment_id IS NULL`);
// A payment's returns share its code, so its rows change on every line that is not closed.
const RECODE_PAYMENTS = statement(`
  WITH recoded AS (UPDATE payments SET code = $3 WHERE tenant_id = $1 AND id = ANY ($2))
  UPDATE ties t SET code = $3 FROM bank_lines l JOIN statement_accounts a ON a.id = l.statement_account_id
  WHERE t.payment_id = ANY ($2) AND l.id = t.line_id AND NOT ${IS_CLOSED}`);

export function partsOfLine({ asset, open }: Line, given: PartDto[]): NonNullable<Tie['parts']> {
  const parts = given.map(({ amount, code }, index) => ({
    units: String(unitsOfField(`parts[${index}].amount`, amount, asset)),
    code,
  }));
  const units = parts.reduce((sum, part) => sum + BigInt(part.units), 0n);
  if (units === BigInt(open)) return parts;
  throw mismatch(
    `The parts add up to ${describeMoney({ asset, units })}, and ${describeMoney({ asset, units: BigInt(open) })} is open.`,
  );
}

/** With no payment named, it recodes the line's other bookings, or its payments if it has none. Gives the codes that they had. */
export async function recode(
  tx: Transaction,
  rights: Rights,
  line: Line,
  code: string,
  paymentId: string | undefined,
): Promise<(string | null)[]> {
  const all = await tiesOfLines(tx, [line.id]);
  const named = all.filter((tie) => tie.paymentId === (paymentId ?? null));
  const ties = named.length > 0 || paymentId !== undefined ? named : all;
  if (ties.length === 0)
    throw mismatch(
      paymentId === undefined
        ? 'Nothing explains the line yet. Book it with its code.'
        : 'The payment is not tied to this line.',
    );
  if (!ties.every(({ account }) => reaches(rights, account)))
    throw beyondAccounts("recode what another's account has on this line");
  const paymentIds = ties.flatMap((tie) => tie.paymentId ?? []);
  if (paymentIds.length > 0) {
    await lockPaymentsById(tx, rights.tenantId, paymentIds);
    tx.send(RECODE_PAYMENTS, [rights.tenantId, paymentIds, code]);
  } else {
    tx.send(RECODE_BOOKINGS, [line.id, code]);
    rememberCode(tx, line, code);
  }
  return [...new Set(ties.flatMap((tie) => tie.parts?.map((part) => part.code) ?? [tie.code]))];
}

export function rememberCode(tx: Transaction, line: Line, code: string): void {
  const key = partyKeyOf(line);
  if (key) tx.send(REMEMBER, [line.bankAccountId, key, code]);
}

export async function lastCodeFor(db: Queryable, line: Line): Promise<string | null> {
  const key = partyKeyOf(line);
  return (key && (await db.query(LAST_USED, [line.bankAccountId, key]))[0]?.code) || null;
}

/** A bank's own fee names no party, so it goes by the words of its text. Money in and out have codes of their own. */
function partyKeyOf({ counterparty, text, amount }: Line): string | undefined {
  const name = counterparty ?? text?.replace(/\P{L}+/gu, ' ').trim();
  return name ? keyOf(amount.startsWith('-') ? 'out' : 'in', plainName(name)) : undefined;
}
