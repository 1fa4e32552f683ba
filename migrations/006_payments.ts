import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Payments implements MigrationInterface {
  name = '006_payments_1798156800006';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE executions ADD revision integer NOT NULL DEFAULT 0;

      CREATE TABLE bank_accounts (
        tenant_id uuid NOT NULL CONSTRAINT bank_accounts_tenant REFERENCES tenants,
        asset     text NOT NULL,
        holder    json NOT NULL,
        PRIMARY KEY (tenant_id, asset)
      );

      CREATE TABLE bank_files (
        tenant_id      uuid NOT NULL,
        id             uuid NOT NULL,
        plan_id        uuid NOT NULL CONSTRAINT bank_files_one_per_plan UNIQUE,
        xml            text NOT NULL,
        execution_date date NOT NULL,
        status         text NOT NULL,
        attempts       integer NOT NULL DEFAULT 0,
        sending_until  timestamptz,
        stopped_by     text,
        last_error     text,
        created_at     timestamptz NOT NULL,
        submitted_at   timestamptz,
        PRIMARY KEY (tenant_id, id)
      );

      CREATE TABLE payments (
        tenant_id       uuid NOT NULL,
        id              uuid NOT NULL,
        plan_id         uuid NOT NULL,
        step            integer NOT NULL,
        file_id         uuid NOT NULL,
        uetr            uuid NOT NULL CONSTRAINT payments_uetr_unique UNIQUE,
        account         text NOT NULL,
        asset           text NOT NULL,
        amount          numeric(60, 0) NOT NULL,
        status          text NOT NULL,
        reason          text,
        attention       text,
        returns         jsonb NOT NULL,
        returned_amount numeric(60, 0) NOT NULL,
        note            text,
        created_at      timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, id),
        CONSTRAINT payments_one_per_step UNIQUE (plan_id, step),
        CONSTRAINT payments_file FOREIGN KEY (tenant_id, file_id) REFERENCES bank_files,
        CONSTRAINT payments_return_at_most_amount
          CHECK (amount > 0 AND returned_amount BETWEEN 0 AND amount)
      );
      CREATE INDEX payments_by_status ON payments (status, tenant_id, id) WHERE status IS NOT NULL;
      CREATE INDEX payments_needing_attention ON payments (tenant_id, id) WHERE attention IS NOT NULL;

      CREATE TABLE bank_messages (
        id         uuid PRIMARY KEY,
        tenant_id  uuid NOT NULL,
        sha256     text NOT NULL,
        bytes      bytea NOT NULL,
        items      json NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        CONSTRAINT bank_messages_once UNIQUE (tenant_id, sha256)
      );

      CREATE TABLE unmatched_items (
        tenant_id          uuid NOT NULL,
        id                 uuid NOT NULL,
        bank_message_id    uuid NOT NULL,
        type               text NOT NULL,
        message_id         text,
        item               json NOT NULL,
        matched_payment_id uuid,
        created_at         timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (tenant_id, id)
      );
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE unmatched_items, bank_messages, payments, bank_files, bank_accounts;
      ALTER TABLE executions DROP revision;
    `);
  }
}
