import anyAscii from 'any-ascii';
import type { MigrationInterface, QueryRunner } from 'typeorm';

const ROWS_AT_A_TIME = 2000;

const CREATE = `
  ALTER TABLE bank_accounts ADD time_zone text NOT NULL DEFAULT 'UTC', ADD calendar text;
  UPDATE bank_accounts SET calendar =
    CASE asset WHEN 'EUR' THEN 'TARGET' WHEN 'GBP' THEN 'GB' WHEN 'USD' THEN 'US' WHEN 'CHF' THEN 'CH' ELSE 'weekdays' END;
  ALTER TABLE bank_accounts ALTER time_zone DROP DEFAULT, ALTER calendar SET NOT NULL;

  ALTER TABLE payments ADD short_id text, ADD instructed_asset text, ADD instructed_amount numeric(60, 0),
    DROP CONSTRAINT payments_return_at_most_amount,
    ADD CONSTRAINT payments_return_at_most_amount
      CHECK (amount > 0 AND returned_amount >= 0 AND (returned_amount <= amount OR instructed_asset IS NOT NULL));
  CREATE UNIQUE INDEX payments_by_short_id ON payments (short_id) WHERE short_id IS NOT NULL;

  CREATE TABLE deals (
    tenant_id uuid NOT NULL,
    reference text NOT NULL,
    plan_id   uuid NOT NULL,
    booking_id uuid NOT NULL,
    account   text NOT NULL,
    assets    text[] NOT NULL,
    day       date NOT NULL,
    CONSTRAINT deals_pkey PRIMARY KEY (tenant_id, reference)
  )`;

const REVERT = `
  DROP TABLE deals;
  UPDATE payments SET returned_amount = amount WHERE returned_amount > amount;
  ALTER TABLE payments DROP CONSTRAINT payments_return_at_most_amount, DROP short_id, DROP instructed_asset, DROP instructed_amount,
    ADD CONSTRAINT payments_return_at_most_amount CHECK (amount > 0 AND returned_amount BETWEEN 0 AND amount);
  ALTER TABLE bank_accounts DROP time_zone, DROP calendar`;

const TEXTS = `
  SELECT tenant_id AS "tenantId", id, ARRAY[
    instruction #>> '{beneficiary,name}',
    coalesce(instruction #>> '{beneficiary,IBAN}', instruction #>> '{beneficiary,accountNumber}'),
    instruction ->> 'remittance', instruction ->> 'creditorReference', replace(id::text, '-', ''),
    plan_reference, instruction ->> 'reference'] AS texts
  FROM payments ORDER BY tenant_id, id`;

const STORE = `
  UPDATE payment_lookups SET search_text = l.text FROM json_to_recordset($1) AS l ("tenantId" uuid, id uuid, text text)
  WHERE (tenant_id, payment_id) = (l."tenantId", l.id)`;

export class Schemes implements MigrationInterface {
  name = '033_schemes_1798156800033';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(CREATE);
    await rewriteSearchTexts(queryRunner, searchForms);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await rewriteSearchTexts(queryRunner, (text) => [folded(text)]);
    await queryRunner.query(REVERT);
  }
}

async function rewriteSearchTexts(
  queryRunner: QueryRunner,
  formsOf: (text: string) => string[],
): Promise<void> {
  await queryRunner.query(`DROP INDEX payment_lookups_by_text; DECLARE stored CURSOR FOR ${TEXTS}`);
  for (;;) {
    const rows = (await queryRunner.query(`FETCH ${ROWS_AT_A_TIME} FROM stored`)) as {
      texts: (string | null)[];
    }[];
    if (rows.length === 0) break;
    const rewritten = rows.map(({ texts, ...key }) => ({
      ...key,
      text: texts.flatMap((text) => (text ? formsOf(text) : [])).join('\n'),
    }));
    await queryRunner.query(STORE, [JSON.stringify(rewritten)]);
  }
  await queryRunner.query(
    'CLOSE stored; CREATE INDEX payment_lookups_by_text ON payment_lookups USING gin (search_text gin_trgm_ops)',
  );
}

// From here on, the forms as the service made them when this migration was released, so this never changes.

function searchForms(text: string): string[] {
  const forms = [text, text.normalize('NFC').replace(/[äöüÄÖÜ]/g, '$&e')];
  return [...new Set(forms.map((form) => folded(form).replace(/[^\p{L}\p{N}]/gu, '')))].filter(
    Boolean,
  );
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
