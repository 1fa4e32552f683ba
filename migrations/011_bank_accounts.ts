import { hash } from 'node:crypto';
import anyAscii from 'any-ascii';
import type { MigrationInterface, QueryRunner } from 'typeorm';

const PAYMENTS_AT_A_TIME = 5000;

const NEW_TABLES = `
  CREATE EXTENSION IF NOT EXISTS pg_trgm;

  ALTER TABLE bank_accounts
    DROP CONSTRAINT bank_accounts_pkey,
    ADD id uuid NOT NULL DEFAULT gen_random_uuid(),
    ADD number text,
    ADD label text,
    ADD is_default boolean NOT NULL DEFAULT true,
    ADD made_by_put boolean NOT NULL DEFAULT true,
    ADD connection text,
    ADD created_at timestamptz NOT NULL DEFAULT now();
  -- As ids that sort by time, these are older than any that is made from now on.
  UPDATE bank_accounts SET id = ('00000000' || substr(id::text, 9))::uuid,
    number = upper(coalesce(holder ->> 'IBAN', holder ->> 'accountNumber'));
  ALTER TABLE bank_accounts
    ALTER id DROP DEFAULT, ALTER is_default DROP DEFAULT, ALTER made_by_put DROP DEFAULT,
    ALTER created_at DROP DEFAULT, ALTER number SET NOT NULL,
    ADD PRIMARY KEY (tenant_id, id),
    ADD CONSTRAINT bank_accounts_one_per_number UNIQUE (tenant_id, asset, number);
  CREATE UNIQUE INDEX bank_accounts_one_default ON bank_accounts (tenant_id, asset) WHERE is_default;

  CREATE TABLE bank_account_listings (
    tenant_id       uuid NOT NULL,
    account         text NOT NULL,
    asset           text NOT NULL,
    bank_account_id uuid NOT NULL,
    CONSTRAINT one_bank_account_per_currency PRIMARY KEY (tenant_id, account, asset),
    CONSTRAINT listings_bank_account FOREIGN KEY (tenant_id, bank_account_id) REFERENCES bank_accounts
  );
  CREATE INDEX listings_by_bank_account ON bank_account_listings (bank_account_id);

  CREATE TABLE past_keepings (
    tenant_id       uuid NOT NULL,
    bank_account_id uuid NOT NULL,
    account         text NOT NULL,
    PRIMARY KEY (tenant_id, bank_account_id, account)
  );

  CREATE TABLE payment_lookups (
    tenant_id   uuid NOT NULL,
    payment_id  uuid NOT NULL,
    asset       text NOT NULL,
    amount      numeric(60, 0) NOT NULL,
    account_key uuid NOT NULL,
    name_key    uuid NOT NULL,
    text_key    uuid NOT NULL,
    search_text text NOT NULL,
    PRIMARY KEY (tenant_id, payment_id)
  );

  ALTER TABLE bank_files
    DROP CONSTRAINT bank_files_one_per_plan,
    ALTER xml DROP NOT NULL,
    ADD bank_account_id uuid,
    ADD connection text,
    ADD category_purpose text,
    ADD batch_booking boolean NOT NULL DEFAULT false,
    ADD count integer NOT NULL DEFAULT 0,
    ADD totals jsonb NOT NULL DEFAULT '{}';
  CREATE INDEX bank_files_by_plan ON bank_files (plan_id);

  ALTER TABLE payments
    ADD plan_reference text, ADD bank_account_id uuid, ADD scheme text, ADD batch text,
    ADD instruction json, ADD execution_date date, ADD reason_text text`;

// The released version wrote one PmtInf for each currency, always in the same way.
const FIND_PAYERS = String.raw`
  CREATE TEMPORARY TABLE payers AS
  SELECT f.tenant_id, f.id AS file_id, f.created_at, head ~ '<Cd>SEPA</Cd>' AS was_sepa,
    substring(head FROM '<Ccy>(\w+)<') AS asset,
    upper(coalesce(iban, other_id)) AS number,
    json_strip_nulls(json_build_object(
      'name', substring(head FROM '<Nm>([^<]+)<'), 'IBAN', iban, 'accountNumber', other_id,
      'BIC', substring(head FROM '<BICFI>(\w+)<'))) AS holder
  FROM bank_files f,
    unnest((string_to_array(f.xml, '<PmtInf>'))[2:]) AS batch,
    split_part(batch, '<CdtTrfTxInf>', 1) AS head,
    LATERAL (SELECT substring(head FROM '<IBAN>(\w+)<') AS iban,
      substring(head FROM '<DbtrAcct>\s*<Id>\s*<Othr>\s*<Id>([^<]+)<') AS other_id) AS debtor;

  -- A bank account that has since been replaced comes back, as it was last written.
  INSERT INTO bank_accounts (tenant_id, id, asset, number, holder, is_default, made_by_put, created_at)
  SELECT DISTINCT ON (tenant_id, asset, number) tenant_id,
    ('00000000' || substr(gen_random_uuid()::text, 9))::uuid, asset, number, holder, false, true, now()
  FROM payers ORDER BY tenant_id, asset, number, created_at DESC
  ON CONFLICT (tenant_id, asset, number) DO NOTHING;

  INSERT INTO past_keepings (tenant_id, bank_account_id, account)
  SELECT b.tenant_id, b.id, a.name FROM bank_accounts b JOIN accounts a USING (tenant_id)
  WHERE NOT b.is_default`;

// A file that has left keeps the scheme that it named. A queued one is written anew, by today's rules.
const DESCRIBE_PAYMENTS = `
  WITH steps AS (
    SELECT plans.id AS plan_id, reference, position - 1 AS step, json_strip_nulls(json_build_object(
      'beneficiary', s -> 'beneficiary', 'remittance', s -> 'remittance', 'purpose', s -> 'purpose'
    )) AS instruction, coalesce(s -> 'beneficiary' ->> 'IBAN', '') AS iban
    FROM plans, json_array_elements(terms -> 'steps') WITH ORDINALITY AS listed (s, position)
    WHERE status <> 'draft' AND s ->> 'type' = 'pay'
  ), described AS (
    SELECT p.tenant_id, p.id, p.file_id, p.asset, p.step, s.reference, s.instruction,
      b.id AS bank_account_id, f.execution_date,
      CASE
        WHEN f.status <> 'queued' THEN CASE WHEN was_sepa THEN 'sepa' ELSE 'other' END
        WHEN p.asset = 'EUR' AND p.amount < 1e11 AND own_iban ~ $1 AND s.iban ~ $1 THEN 'sepa'
        WHEN p.asset = 'GBP' AND own_iban ~ '^GB' AND s.iban ~ '^GB' THEN 'uk'
        ELSE 'other'
      END AS scheme
    FROM payments p
    JOIN steps s USING (plan_id, step)
    JOIN bank_files f ON (f.tenant_id, f.id) = (p.tenant_id, p.file_id)
    JOIN payers ON (payers.file_id, payers.asset) = (p.file_id, p.asset)
    JOIN bank_accounts b ON (b.tenant_id, b.asset, b.number) = (p.tenant_id, p.asset, payers.number),
    LATERAL (SELECT b.holder ->> 'IBAN' AS own_iban) AS own
  ), batched AS (
    SELECT *, CASE
        WHEN scheme = first_value(scheme) OVER (PARTITION BY file_id, asset ORDER BY step) THEN asset
        ELSE lpad((dense_rank() OVER (PARTITION BY file_id ORDER BY asset))::text, 3, '0')
      END AS batch
    FROM described)
  UPDATE payments p SET plan_reference = d.reference, instruction = d.instruction, scheme = d.scheme,
    batch = d.batch, bank_account_id = d.bank_account_id, execution_date = d.execution_date
  FROM batched d WHERE (p.tenant_id, p.id) = (d.tenant_id, d.id)`;

// Today's SEPA area, and no QR-IBAN.
const SEPA_IBAN =
  '^(?!(CH|LI)..3[01])(AD|AL|AT|BE|BG|CH|CY|CZ|DE|DK|EE|ES|FI|FR|GB|GI|GR|HR|HU|IE|IS|IT|LI|LT|LU|LV|MC|MD|ME|MK|MT|NL|NO|PL|PT|RO|RS|SE|SI|SK|SM|VA)';

const DESCRIBE_FILES = `
  UPDATE bank_files f SET count = t.count, totals = t.totals, bank_account_id = t.bank_account_id
  FROM (
    SELECT tenant_id, file_id, sum(count) AS count,
      coalesce(jsonb_object_agg(asset, total::text) FILTER (WHERE count > 0), '{}') AS totals,
      CASE WHEN count(*) = 1 THEN (array_agg(bank_account_id))[1] END AS bank_account_id
    FROM (
      SELECT tenant_id, file_id, asset, bank_account_id,
        count(*) FILTER (WHERE status <> 'cancelled') AS count,
        sum(amount) FILTER (WHERE status <> 'cancelled') AS total
      FROM payments GROUP BY 1, 2, 3, 4) AS by_currency
    GROUP BY 1, 2) AS t
  WHERE (f.tenant_id, f.id) = (t.tenant_id, t.file_id)`;

const CONSTRAIN = `
  DROP TABLE payers;
  ALTER TABLE bank_files
    ALTER batch_booking DROP DEFAULT, ALTER count DROP DEFAULT, ALTER totals DROP DEFAULT;
  ALTER TABLE payments
    ALTER bank_account_id SET NOT NULL, ALTER scheme SET NOT NULL, ALTER batch SET NOT NULL,
    ALTER instruction SET NOT NULL, ALTER execution_date SET NOT NULL;
  CREATE INDEX payments_by_bank_account ON payments (bank_account_id, id);
  CREATE INDEX payments_by_time ON payments (created_at);
  CREATE INDEX payment_lookups_by_account ON payment_lookups (account_key, asset, amount, text_key, payment_id);
  CREATE INDEX payment_lookups_by_name ON payment_lookups (name_key, payment_id);
  CREATE INDEX payment_lookups_by_text ON payment_lookups USING gin (search_text gin_trgm_ops)`;

// The earlier version could send neither a file with no XML, nor follow a plan that has several.
const REQUIRE_SIMPLE_FILES = `
  DO $$ BEGIN
    IF EXISTS (SELECT FROM bank_files WHERE status = 'queued' AND xml IS NULL) THEN
      RAISE 'Some bank files are queued. Release or cancel them before reverting.';
    END IF;
    IF EXISTS (SELECT FROM bank_files GROUP BY plan_id HAVING count(*) > 1) THEN
      RAISE 'Some plans have several bank files, which the earlier schema cannot hold. Restore a backup instead.';
    END IF;
  END $$`;

const REVERT = `
  DROP TABLE payment_lookups, past_keepings, bank_account_listings;
  DROP EXTENSION pg_trgm;
  DROP INDEX payments_by_time, bank_files_by_plan;
  ALTER TABLE payments
    DROP plan_reference, DROP bank_account_id, DROP scheme, DROP batch, DROP instruction,
    DROP execution_date, DROP reason_text;
  UPDATE bank_files SET xml = '' WHERE xml IS NULL;
  ALTER TABLE bank_files
    DROP bank_account_id, DROP connection, DROP category_purpose, DROP batch_booking, DROP count,
    DROP totals, ALTER xml SET NOT NULL, ADD CONSTRAINT bank_files_one_per_plan UNIQUE (plan_id);
  DELETE FROM bank_accounts WHERE NOT is_default;
  ALTER TABLE bank_accounts
    DROP id, DROP number, DROP label, DROP is_default, DROP made_by_put, DROP connection,
    DROP created_at, ADD PRIMARY KEY (tenant_id, asset)`;

interface Beneficiary {
  name: string;
  IBAN?: string;
  accountNumber?: string;
  BIC?: string;
}

interface StoredPayment {
  tenantId: string;
  id: string;
  asset: string;
  amount: string;
  planReference: string | null;
  instruction: { beneficiary: Beneficiary; remittance?: string };
}

export class BankAccounts implements MigrationInterface {
  name = '011_bank_accounts_1798156800011';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(NEW_TABLES);
    await queryRunner.query(FIND_PAYERS);
    await queryRunner.query(DESCRIBE_PAYMENTS, [SEPA_IBAN]);
    await queryRunner.query(DESCRIBE_FILES);
    await fillLookups(queryRunner);
    await queryRunner.query(CONSTRAIN);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(REQUIRE_SIMPLE_FILES);
    await queryRunner.query(REVERT);
  }
}

async function fillLookups(queryRunner: QueryRunner): Promise<void> {
  await queryRunner.query(`
    DECLARE stored CURSOR FOR
    SELECT tenant_id AS "tenantId", id, asset, amount, plan_reference AS "planReference", instruction
    FROM payments ORDER BY id`);
  for (;;) {
    const payments = (await queryRunner.query(
      `FETCH ${PAYMENTS_AT_A_TIME} FROM stored`,
    )) as StoredPayment[];
    if (payments.length === 0) break;
    await queryRunner.query(
      `INSERT INTO payment_lookups SELECT * FROM json_to_recordset($1) AS l (
        "tenantId" uuid, "paymentId" uuid, asset text, amount numeric,
        "accountKey" uuid, "nameKey" uuid, "textKey" uuid, "searchText" text)`,
      [JSON.stringify(payments.map(lookupOf))],
    );
  }
  await queryRunner.query('CLOSE stored');
}

/** The keys as the service made them when this migration was released, so this never changes. */
function lookupOf({
  tenantId,
  id,
  asset,
  amount,
  planReference,
  instruction,
}: StoredPayment): object {
  const { beneficiary, remittance = '' } = instruction;
  const number = beneficiary.IBAN ?? (beneficiary.accountNumber ?? '').toUpperCase();
  const keyOf = (text: string): string => hash('sha256', tenantId + text).slice(0, 32);
  const unspaced = (text: string): string => folded(text).replaceAll(' ', '');
  const texts = [beneficiary.name, number, remittance, id.replaceAll('-', ''), planReference];
  return {
    tenantId,
    paymentId: id,
    asset,
    amount,
    accountKey: keyOf(accountOf(beneficiary, number)),
    nameKey: keyOf(unspaced(beneficiary.name).replace(/([aou])e/g, '$1')),
    textKey: keyOf(unspaced(remittance)),
    searchText: texts.flatMap((text) => (text ? [folded(text)] : [])).join('\n'),
  };
}

function accountOf({ IBAN, BIC }: Beneficiary, number: string): string {
  if (IBAN?.startsWith('GB')) return `${IBAN.slice(8, 14)} ${IBAN.slice(14)}`;
  return IBAN ?? `${BIC?.slice(0, 8)} ${number.replace(/[./-]/g, '')}`;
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
