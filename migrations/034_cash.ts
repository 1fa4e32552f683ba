import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CashAndClosing implements MigrationInterface {
  name = '034_cash_1798156800034';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE accounts ADD overdrafts jsonb;
      ALTER TABLE bank_accounts ADD overdraft numeric(60, 0);
      ALTER TABLE balances DROP CONSTRAINT balances_not_negative,
        ADD CONSTRAINT balances_not_negative CHECK (least(in_flight, pledged, owed) >= 0);
      ALTER TABLE entries ADD overdraft numeric(60, 0), DROP CONSTRAINT entries_never_overdraw,
        ADD CONSTRAINT entries_never_overdraw CHECK (balance_after >= 0 OR bucket = 'available' AND (
          amount > 0 OR kind IN ('settlement', 'reversal') OR kind = 'withdrawal' AND reference LIKE 'line/%'
          OR balance_after >= -coalesce(overdraft, 0)));

      ALTER TABLE payments ADD code text;
      ALTER TABLE bank_rules ADD code text;
      ALTER TABLE ties ADD code text, ADD parts json, ADD expected_id uuid;
      CREATE TABLE party_codes (
        bank_account_id uuid NOT NULL,
        party_key       uuid NOT NULL,
        code            text NOT NULL,
        CONSTRAINT party_codes_pkey PRIMARY KEY (bank_account_id, party_key)
      );

      ALTER TABLE statement_accounts ADD began_on date, ADD closed_through date;
      UPDATE statement_accounts a SET began_on = (
        SELECT min(least(opening_date, first_day, day)) FROM statement_pages WHERE statement_account_id = a.id AND opening IS NOT NULL);
      ALTER TABLE statement_pages ADD is_set_aside boolean NOT NULL DEFAULT false;
      ALTER TABLE bank_lines ADD journal_on date;
      CREATE INDEX bank_lines_late ON bank_lines (statement_account_id, journal_on, id) WHERE journal_on IS NOT NULL;

      CREATE TABLE own_credits (
        line_id    uuid NOT NULL CONSTRAINT own_credits_pkey PRIMARY KEY CONSTRAINT own_credits_line REFERENCES bank_lines ON DELETE CASCADE,
        payment_id uuid NOT NULL
      );
      CREATE INDEX own_credits_of_payment ON own_credits (payment_id);

      CREATE TABLE expected_items (
        tenant_id       uuid NOT NULL,
        id              uuid NOT NULL,
        bank_account_id uuid NOT NULL,
        account         text NOT NULL,
        asset           text NOT NULL,
        amount          numeric(60, 0) NOT NULL,
        date            date NOT NULL,
        reference       text NOT NULL,
        counterparty    text,
        code            text,
        line_id         uuid,
        created_at      timestamptz NOT NULL,
        CONSTRAINT expected_items_pkey PRIMARY KEY (tenant_id, id),
        CONSTRAINT expected_items_bank_account FOREIGN KEY (tenant_id, bank_account_id) REFERENCES bank_accounts (tenant_id, id)
      );
      CREATE INDEX expected_items_by_date ON expected_items (tenant_id, date);
      CREATE INDEX expected_items_open ON expected_items (bank_account_id, date) WHERE line_id IS NULL`);
  }

  // An account may be below zero by now, so the earlier checks hold only for what comes next.
  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE expected_items, own_credits, party_codes;
      ALTER TABLE bank_lines DROP journal_on;
      DELETE FROM page_entries WHERE page_id IN (SELECT id FROM statement_pages WHERE is_set_aside);
      DELETE FROM statement_pages WHERE is_set_aside;
      ALTER TABLE statement_pages DROP is_set_aside;
      ALTER TABLE statement_accounts DROP began_on, DROP closed_through;
      ALTER TABLE ties DROP code, DROP parts, DROP expected_id;
      ALTER TABLE bank_rules DROP code;
      ALTER TABLE payments DROP code;
      ALTER TABLE entries DROP CONSTRAINT entries_never_overdraw, DROP overdraft,
        ADD CONSTRAINT entries_never_overdraw CHECK (balance_after >= 0) NOT VALID;
      ALTER TABLE balances DROP CONSTRAINT balances_not_negative,
        ADD CONSTRAINT balances_not_negative CHECK (least(available, in_flight, pledged, owed) >= 0) NOT VALID;
      ALTER TABLE bank_accounts DROP overdraft;
      ALTER TABLE accounts DROP overdrafts`);
  }
}
