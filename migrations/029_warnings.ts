import { hash } from 'node:crypto';
import anyAscii from 'any-ascii';
import type { MigrationInterface, QueryRunner } from 'typeorm';

const ROWS_AT_A_TIME = 2000;

const CREATE = `
  CREATE TABLE draft_steps (plan_id uuid NOT NULL, key uuid NOT NULL, text text NOT NULL, PRIMARY KEY (plan_id, key, text));
  CREATE INDEX draft_steps_by_key ON draft_steps (key, plan_id);

  CREATE TABLE refunds (
    tenant_id  uuid NOT NULL,
    payment_id uuid NOT NULL,
    key        uuid NOT NULL,
    at         timestamptz NOT NULL,
    actor      json NOT NULL,
    PRIMARY KEY (tenant_id, payment_id)
  );
  CREATE INDEX refunds_by_key ON refunds (key, at);
  CREATE INDEX refunds_by_time ON refunds (at);

  DROP INDEX payment_lookups_by_account, payment_lookups_by_name, payment_lookups_by_text;
  ALTER TABLE payment_lookups ADD is_live boolean NOT NULL DEFAULT true`;

const INDEX = `
  CREATE INDEX payment_lookups_by_account ON payment_lookups (account_key, asset, amount, text_key, payment_id) WHERE is_live;
  CREATE INDEX payment_lookups_by_name_and_amount ON payment_lookups (name_key, asset, amount, text_key, payment_id) WHERE is_live;
  CREATE INDEX payment_lookups_by_name_and_account ON payment_lookups (name_key, account_key) WHERE is_live;
  CREATE INDEX payment_lookups_by_name ON payment_lookups (name_key, payment_id) WHERE is_live;
  CREATE INDEX payment_lookups_by_text ON payment_lookups USING gin (search_text gin_trgm_ops)`;

const PAYMENTS = `
  SELECT tenant_id AS "tenantId", id, asset, amount, instruction, status IN ('rejected', 'returned') AS "isRefunded",
         attention IS NOT NULL OR (status NOT IN ('cancelled', 'rejected') AND returned_amount < amount) AS "isLive"
  FROM payments ORDER BY tenant_id, id`;

const REKEY = `
  UPDATE payment_lookups SET name_key = l."nameKey", text_key = l."textKey", is_live = l."isLive"
  FROM json_to_recordset($1) AS l ("tenantId" uuid, id uuid, "nameKey" uuid, "textKey" uuid, "isLive" boolean)
  WHERE (tenant_id, payment_id) = (l."tenantId", l.id)`;

const NOTE_REFUNDS = `
  INSERT INTO refunds (tenant_id, payment_id, key, at, actor)
  SELECT r.*, '-infinity', '{"type": "system", "id": "system", "name": "CurrenciCombo"}'
  FROM json_to_recordset($1) AS r ("tenantId" uuid, id uuid, key uuid)`;

// A refund's time is its last entry's. Its actor is whoever last said something that could have caused it, if the history knows.
const DESCRIBE_REFUNDS = `
  UPDATE refunds r SET at = e.at FROM (
    SELECT b.tenant_id, cause_id, max(created_at) AS at FROM entries JOIN bookings b ON b.id = booking_id
    WHERE kind IN ('refund', 'return') GROUP BY 1, 2) AS e
  WHERE (e.tenant_id, e.cause_id) = (r.tenant_id, r.payment_id::text);

  WITH words AS (
    SELECT tenant_id, subject AS payment, at, actor FROM history
    WHERE (action = 'payment.resolved' AND detail #>> '{new,status}' = 'rejected')
       OR (action = 'payment.matched' AND detail ->> 'outcome' = 'applied')
    UNION ALL
    SELECT tenant_id, payment, at, actor FROM history, json_array_elements_text(detail -> 'paymentIds') AS payment
    WHERE action = 'line.matched'
    UNION ALL
    SELECT h.tenant_id, item ->> 'endToEndId', h.at, h.actor
    FROM history h JOIN bank_messages m ON (m.tenant_id, m.id::text) = (h.tenant_id, h.subject), json_array_elements(m.items) AS item
    WHERE action = 'bank_message.received' AND item ->> 'outcome' = 'applied')
  UPDATE refunds r SET actor = latest.actor FROM (
    SELECT DISTINCT ON (1, 2) tenant_id, lower(replace(payment, '-', '')) AS payment, actor FROM words ORDER BY 1, 2, at DESC) AS latest
  WHERE (latest.tenant_id, latest.payment) = (r.tenant_id, replace(r.payment_id::text, '-', ''))`;

const DRAFTS = `SELECT tenant_id AS "tenantId", id, terms -> 'steps' AS steps FROM plans WHERE status = 'draft'`;

const NOTE_DRAFTS = `
  INSERT INTO draft_steps SELECT * FROM json_to_recordset($1) AS s ("planId" uuid, key uuid, text text) ON CONFLICT DO NOTHING`;

const REVERT = `
  DROP TABLE draft_steps, refunds;
  ALTER TABLE payment_lookups DROP is_live;
  CREATE INDEX payment_lookups_by_account ON payment_lookups (account_key, asset, amount, text_key, payment_id);
  CREATE INDEX payment_lookups_by_name ON payment_lookups (name_key, payment_id)`;

interface Instruction {
  beneficiary: Record<
    'IBAN' | 'accountNumber' | 'BIC' | 'sortCode' | 'routingNumber',
    string | undefined
  > & { name: string };
  remittance?: string;
  creditorReference?: string;
  reference?: string;
}

interface StoredPayment {
  tenantId: string;
  id: string;
  asset: string;
  amount: string;
  instruction: Instruction;
  isRefunded: boolean;
  isLive: boolean;
}

type Amount = string | { step: number } | undefined;
type Step = Instruction &
  Record<'type' | 'asset' | 'from', string> &
  Record<'amount' | 'buyAmount', Amount>;

export class Warnings implements MigrationInterface {
  name = '029_warnings_1798156800029';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(CREATE);
    for await (const payments of rowsOf<StoredPayment>(queryRunner, PAYMENTS)) {
      const rekeyed = payments.map(({ tenantId, id, instruction, isLive }) => {
        const nameKey = keyOf(tenantId, plainName(instruction.beneficiary.name));
        return { tenantId, id, isLive, nameKey, textKey: keyOf(tenantId, digitsOf(instruction)) };
      });
      const refunds = payments
        .filter(({ isRefunded }) => isRefunded)
        .map(({ tenantId, id, asset, amount, instruction }) => {
          const key = keyOf(
            accountKeyOf(tenantId, instruction),
            ` ${asset} ${amount} ${digitsOf(instruction)}`,
          );
          return { tenantId, id, key };
        });
      await queryRunner.query(REKEY, [JSON.stringify(rekeyed)]);
      await queryRunner.query(NOTE_REFUNDS, [JSON.stringify(refunds)]);
    }
    await queryRunner.query(INDEX);
    await queryRunner.query(DESCRIBE_REFUNDS);
    for await (const drafts of rowsOf<Draft>(queryRunner, DRAFTS, 50))
      await queryRunner.query(NOTE_DRAFTS, [JSON.stringify(drafts.flatMap(draftSteps))]);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    for await (const payments of rowsOf<StoredPayment>(queryRunner, PAYMENTS)) {
      const unspaced = (text: string): string => folded(text).replaceAll(' ', '');
      const rekeyed = payments.map(({ tenantId, id, instruction }) => {
        const nameKey = keyOf(
          tenantId,
          unspaced(instruction.beneficiary.name).replace(/([aou])e/g, '$1'),
        );
        return {
          tenantId,
          id,
          isLive: false,
          nameKey,
          textKey: keyOf(tenantId, unspaced(textOf(instruction))),
        };
      });
      await queryRunner.query(REKEY, [JSON.stringify(rekeyed)]);
    }
    await queryRunner.query(REVERT);
  }
}

async function* rowsOf<Row>(
  queryRunner: QueryRunner,
  sql: string,
  atATime = ROWS_AT_A_TIME,
): AsyncGenerator<Row[]> {
  await queryRunner.query(`DECLARE stored CURSOR FOR ${sql}`);
  for (;;) {
    const rows = (await queryRunner.query(`FETCH ${atATime} FROM stored`)) as Row[];
    if (rows.length === 0) break;
    yield rows;
  }
  await queryRunner.query('CLOSE stored');
}

// From here on, the keys as the service made them when this migration was released, so this never changes.

type Draft = { tenantId: string; id: string; steps: Step[] };

function draftSteps({ tenantId, id: planId, steps }: Draft): object[] {
  return steps
    .filter(({ type }) => type === 'pay')
    .flatMap((step) => {
      const [accountKey, text] = [accountKeyOf(tenantId, step), textOf(step)];
      const byLikeness = ` ${amountAsWritten(step.asset, step.amount, steps)} ${digitsOf(step)}`;
      const names =
        step.reference === undefined ? [byLikeness] : [byLikeness, ` reference ${step.reference}`];
      return names.map((name) => ({ planId, key: keyOf(accountKey, name), text }));
    });
}

/** A stored amount has all of its currency's decimals, so without its point it is in minor units. */
function amountAsWritten(asset: string, amount: Amount, steps: Step[]): string {
  const source = typeof amount === 'object' ? steps[amount.step] : undefined;
  if (!source)
    return `${asset} ${BigInt(typeof amount === 'string' ? amount.replace('.', '') : 0)}`;
  if (source.type !== 'swap') return amountAsWritten(asset, source.amount, steps);
  return source.amount === undefined
    ? amountAsWritten(asset, source.buyAmount, steps)
    : `${asset} for ${amountAsWritten(source.from, source.amount, steps)}`;
}

function accountKeyOf(tenantId: string, { beneficiary }: Instruction): string {
  const { IBAN, accountNumber = '', sortCode, routingNumber, BIC } = beneficiary;
  const number = IBAN ?? accountNumber.toUpperCase().replace(/[./-]/g, '');
  if (!/^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(number))
    return keyOf(tenantId, `${sortCode ?? routingNumber ?? BIC?.slice(0, 8)} ${number}`);
  const isBritish = number.startsWith('GB');
  return keyOf(tenantId, isBritish ? `${number.slice(8, 14)} ${number.slice(14)}` : number);
}

const LEGAL_FORMS = new Set(
  `ab ag aktiengesellschaft aps as asa bv bvba cie co company corp corporation cv eg ek eood ev gbr ggmbh gmbh
   haftungsbeschrankt inc incorporated kft kg kgaa lda limited llc llp lp ltd ltda mbh nv ohg oy oyj plc pte pty sa
   sarl sas sasu se sl slu snc spa spzoo sprl srl sro ug vof zrt`.split(/\s+/),
);

function plainName(name: string): string {
  const spaced = folded(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
  const words = spaced
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => !['', 'and', 'und', 'et'].includes(word));
  const formAtEnd = (): number | undefined =>
    [4, 3, 2, 1].find(
      (count) => count < words.length && LEGAL_FORMS.has(words.slice(-count).join('')),
    );
  for (let count = formAtEnd(); count; count = formAtEnd()) words.splice(-count);
  return (words.join('') || spaced).replace(/([aou])e/g, '$1');
}

function textOf({ creditorReference, remittance }: Instruction): string {
  return creditorReference ?? remittance ?? '';
}

function digitsOf(instruction: Instruction): string {
  return folded(textOf(instruction)).replace(/\D/g, '');
}

function keyOf(scope: string, text: string): string {
  return hash('sha256', scope + text).slice(0, 32);
}

function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?![A-Za-z])\p{Script=Latin}/gu, (letter) => anyAscii(letter))
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/\s+/g, ' ');
}
