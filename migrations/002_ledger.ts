import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Ledger implements MigrationInterface {
  name = '002_ledger_1798156800002';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE TABLE accounts (
        tenant_id  uuid NOT NULL CONSTRAINT accounts_tenant REFERENCES tenants,
        name       text NOT NULL
                   CONSTRAINT accounts_name_is_valid CHECK (name ~ '^[a-z0-9][a-z0-9_-]{0,63}$'),
        id         uuid NOT NULL,
        created_at timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, name)
      );
      CREATE INDEX accounts_by_age ON accounts (tenant_id, id) WHERE id IS NOT NULL;

      CREATE TABLE balances (
        tenant_id  uuid NOT NULL,
        account    text NOT NULL,
        asset      text NOT NULL,
        available  numeric(60, 0) NOT NULL,
        in_flight  numeric(60, 0) NOT NULL,
        pledged    numeric(60, 0) NOT NULL,
        owed       numeric(60, 0) NOT NULL,
        updated_at timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, account, asset),
        CONSTRAINT balances_account FOREIGN KEY (tenant_id, account) REFERENCES accounts,
        CONSTRAINT balances_not_negative CHECK (least(available, in_flight, pledged, owed) >= 0)
      );

      CREATE TABLE debts (
        tenant_id uuid NOT NULL,
        borrower  text NOT NULL,
        lender    text NOT NULL,
        asset     text NOT NULL,
        amount    numeric(60, 0) NOT NULL CONSTRAINT debts_not_negative CHECK (amount >= 0),
        PRIMARY KEY (tenant_id, borrower, lender, asset),
        CONSTRAINT debts_borrower FOREIGN KEY (tenant_id, borrower) REFERENCES accounts,
        CONSTRAINT debts_lender FOREIGN KEY (tenant_id, lender) REFERENCES accounts
      );

      CREATE TABLE entries (
        id            bigint GENERATED ALWAYS AS IDENTITY,
        tenant_id     uuid NOT NULL,
        account       text NOT NULL,
        bucket        text NOT NULL,
        asset         text NOT NULL,
        amount        numeric(60, 0) NOT NULL CONSTRAINT entries_not_zero CHECK (amount <> 0),
        balance_after numeric(60, 0) CONSTRAINT entries_never_overdraw CHECK (balance_after >= 0),
        kind          text NOT NULL,
        plan_id       uuid,
        reference     text,
        created_at    timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, account, asset, bucket, created_at, id),
        CONSTRAINT entries_balance_unless_system
          CHECK ((bucket = 'system') = (balance_after IS NULL))
      );
      CREATE INDEX entries_statement ON entries (tenant_id, account, created_at, id)
        WHERE bucket = 'available';

      CREATE FUNCTION refuse_change_to_entries() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        RAISE EXCEPTION 'entries are append-only' USING ERRCODE = 'restrict_violation';
      END $$;
      CREATE TRIGGER entries_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entries
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change_to_entries();

      CREATE TABLE fundings (
        tenant_id  uuid NOT NULL,
        reference  text NOT NULL,
        type       text NOT NULL,
        account    text NOT NULL,
        asset      text NOT NULL,
        amount     numeric(60, 0) NOT NULL CONSTRAINT fundings_positive CHECK (amount > 0),
        created_at timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, reference)
      );

      CREATE TABLE rate_tables (
        id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        tenant_id  uuid NOT NULL CONSTRAINT rate_tables_tenant REFERENCES tenants,
        base       text NOT NULL,
        rates      json NOT NULL,
        spread_bps integer NOT NULL
                   CONSTRAINT rate_tables_spread_in_range CHECK (spread_bps BETWEEN 0 AND 9999),
        as_of      timestamptz NOT NULL,
        source     text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now()
      );
      CREATE INDEX rate_tables_by_tenant ON rate_tables (tenant_id, id);
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE rate_tables, fundings, entries, debts, balances, accounts;
      DROP FUNCTION refuse_change_to_entries;
    `);
  }
}
