import type { MigrationInterface, QueryRunner } from 'typeorm';

export class DuplicateKeys implements MigrationInterface {
  name = '024_duplicate_keys_1798156800024';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE executions ADD allowed_duplicates json;
      CREATE INDEX bank_files_queued ON bank_files (tenant_id, execution_date) WHERE status = 'queued';

      -- An IBAN is the same account in whichever field it was given.
      UPDATE payment_lookups l SET account_key = left(encode(sha256(convert_to(p.tenant_id ||
        CASE WHEN iban LIKE 'GB%' THEN substr(iban, 9, 6) || ' ' || substr(iban, 15) ELSE iban END, 'UTF8')), 'hex'), 32)::uuid
      FROM payments p, translate(upper(p.instruction #>> '{beneficiary,accountNumber}'), './-', '') AS iban
      WHERE (l.tenant_id, l.payment_id) = (p.tenant_id, p.id) AND iban ~ '^[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}$';

      -- No payment has a reference yet. The third line of its search text is its own text, folded, if it has one.
      CREATE TABLE duplicate_keys AS
      SELECT left(encode(sha256(convert_to(
               replace(l.account_key::text, '-', '') || ' text ' || digits, 'UTF8')), 'hex'), 32)::uuid AS key,
             p.execution_date AS day, p.id AS payment_id
      FROM payments p JOIN payment_lookups l ON (l.tenant_id, l.payment_id) = (p.tenant_id, p.id),
        regexp_replace(split_part(l.search_text, chr(10), 3), '[^0123456789]', '', 'g') AS digits
      WHERE coalesce(p.instruction ->> 'creditorReference', p.instruction ->> 'remittance', '') <> ''
        AND digits <> '';
      ALTER TABLE duplicate_keys ADD CONSTRAINT duplicate_keys_pkey PRIMARY KEY (key, day, payment_id);
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE duplicate_keys;
      DROP INDEX bank_files_queued;
      ALTER TABLE executions DROP allowed_duplicates;
    `);
  }
}
