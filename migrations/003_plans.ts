import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Plans implements MigrationInterface {
  name = '003_plans_1798156800003';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE TABLE plans (
        tenant_id         uuid NOT NULL,
        id                uuid NOT NULL,
        status            text NOT NULL,
        creator           text NOT NULL,
        reference         text,
        holds_reference   boolean NOT NULL,
        hash              text NOT NULL,
        terms             json NOT NULL,
        created_by_key_id uuid NOT NULL,
        created_at        timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, id)
      );
      -- A condition that always holds keeps an index from being chosen for lookups by id alone.
      CREATE INDEX plans_by_status ON plans (tenant_id, status, id) WHERE status IS NOT NULL;
      CREATE INDEX plans_by_creator ON plans (tenant_id, creator, id) WHERE creator IS NOT NULL;
      CREATE INDEX plans_by_reference ON plans (tenant_id, reference, id) WHERE reference IS NOT NULL;
      CREATE UNIQUE INDEX plans_reference_unique ON plans (tenant_id, reference) WHERE holds_reference;

      -- Lets an insert that nobody waits for fail with the id of the plan that has its reference.
      CREATE FUNCTION refuse_duplicate_reference(p_holder uuid) RETURNS void LANGUAGE plpgsql AS $$
      BEGIN
        RAISE 'another plan has the reference' USING ERRCODE = 'PL001', DETAIL = p_holder;
      END $$;

      CREATE TABLE executions (
        tenant_id          uuid NOT NULL,
        plan_id            uuid NOT NULL,
        id                 uuid NOT NULL,
        steps              json NOT NULL,
        history            jsonb NOT NULL,
        executed_by_key_id uuid NOT NULL,
        started_at         timestamptz NOT NULL,
        CONSTRAINT executions_one_per_plan PRIMARY KEY (tenant_id, plan_id),
        CONSTRAINT executions_plan FOREIGN KEY (tenant_id, plan_id) REFERENCES plans
      );
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP FUNCTION refuse_duplicate_reference;
      DROP TABLE executions, plans;
    `);
  }
}
