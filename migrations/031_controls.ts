import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Controls implements MigrationInterface {
  name = '031_controls_1798156800031';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE tenants ADD rules json NOT NULL DEFAULT '[]';
      ALTER TABLE people ADD groups text[] NOT NULL DEFAULT '{}';
      ALTER TABLE api_keys ADD owner_id uuid CONSTRAINT api_keys_owner REFERENCES people;
      ALTER TABLE plans ADD owned_by uuid;
      ALTER TABLE approvals ADD has_new_warning boolean NOT NULL DEFAULT false, ADD checked_at timestamptz;

      CREATE TABLE beneficiaries (
        tenant_id uuid NOT NULL CONSTRAINT beneficiaries_tenant REFERENCES tenants,
        id uuid NOT NULL,
        party json NOT NULL,
        code text,
        status text NOT NULL,
        note text,
        account_key uuid NOT NULL CONSTRAINT beneficiaries_one_per_account UNIQUE,
        name_key uuid NOT NULL,
        search_text text NOT NULL,
        created_by uuid NOT NULL,
        owned_by uuid,
        created_at timestamptz NOT NULL,
        CONSTRAINT beneficiaries_pkey PRIMARY KEY (tenant_id, id)
      );
      CREATE INDEX beneficiaries_by_name ON beneficiaries (name_key);
      CREATE INDEX beneficiaries_blocked ON beneficiaries (tenant_id) WHERE status = 'blocked';

      CREATE TABLE proposals (
        tenant_id uuid NOT NULL CONSTRAINT proposals_tenant REFERENCES tenants,
        id uuid NOT NULL,
        action text NOT NULL,
        subject text NOT NULL,
        subject_version text NOT NULL,
        detail json NOT NULL,
        request json NOT NULL,
        status text NOT NULL,
        approvals json NOT NULL,
        result json,
        reason text,
        created_by uuid NOT NULL,
        owned_by uuid,
        created_at timestamptz NOT NULL,
        CONSTRAINT proposals_pkey PRIMARY KEY (tenant_id, id)
      );
      CREATE INDEX proposals_by_status ON proposals (tenant_id, status, id)`);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE proposals, beneficiaries;
      UPDATE approvals SET coverage = coverage - 'amounts' - 'warnings';
      ALTER TABLE approvals DROP has_new_warning, DROP checked_at;
      ALTER TABLE plans DROP owned_by;
      ALTER TABLE api_keys DROP owner_id;
      ALTER TABLE people DROP groups;
      ALTER TABLE tenants DROP rules`);
  }
}
