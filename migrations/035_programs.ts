import type { MigrationInterface, QueryRunner } from 'typeorm';

export class EventsForPrograms implements MigrationInterface {
  name = '035_programs_1798156800035';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE INDEX events_by_type ON events (tenant_id, type, position) WHERE position IS NOT NULL;
      CREATE INDEX payment_lookups_refunded ON payment_lookups (account_key, amount) WHERE NOT is_live;
      ALTER TABLE webhooks ADD old_secrets json NOT NULL DEFAULT '[]';
      ALTER TABLE webhook_deliveries ADD resent_at timestamptz;
      ALTER TABLE bank_connections ADD failing_since timestamptz, ADD is_outage_announced boolean NOT NULL DEFAULT false;

      -- For work that has assumed, without asking, that the tenant has no policy. The error is the one that makes it run again.
      CREATE FUNCTION require_no_policy(p_tenant_id uuid) RETURNS void LANGUAGE plpgsql AS $$
      BEGIN
        IF EXISTS (SELECT FROM tenants WHERE id = p_tenant_id AND (approvals > 0 OR rules::text <> '[]')) THEN
          RAISE 'the tenant has a policy' USING ERRCODE = 'serialization_failure';
        END IF;
      END $$`);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP FUNCTION require_no_policy;
      ALTER TABLE bank_connections DROP failing_since, DROP is_outage_announced;
      ALTER TABLE webhook_deliveries DROP resent_at;
      ALTER TABLE webhooks DROP old_secrets;
      DROP INDEX events_by_type, payment_lookups_refunded`);
  }
}
