import type { MigrationInterface, QueryRunner } from 'typeorm';

const QUEUED = "connection IS NULL AND status = 'queued'";

export class GatewayJobs implements MigrationInterface {
  name = '021_gateway_jobs_1798156800021';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP FUNCTION claim_idempotency_key;

      -- A worker with a gateway finds these files by itself, and no other would take their jobs.
      CREATE INDEX bank_files_without_connection ON bank_files (tenant_id)
        WHERE connection IS NULL AND stopped_by IS NULL;
      SELECT graphile_worker.remove_job(id::text) FROM bank_files WHERE ${QUEUED};
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      SELECT graphile_worker.add_job('send_bank_file:' || t.name,
        json_build_object('tenantId', t.id, 'fileId', f.id), job_key => f.id::text, max_attempts => 32767)
      FROM bank_files f JOIN tenants t ON t.id = f.tenant_id WHERE ${QUEUED};
      DROP INDEX bank_files_without_connection;

      -- The first release calls this, and reverting its migration drops it.
      CREATE FUNCTION claim_idempotency_key(
        p_tenant_id uuid, p_method text, p_path text, p_key text, p_is_known_blocked boolean
      ) RETURNS void LANGUAGE plpgsql VOLATILE SET lock_timeout = '1s' AS $$
      DECLARE
        recorded_until timestamptz;
      BEGIN
        IF NOT pg_try_advisory_xact_lock(
          hashtextextended(p_tenant_id::text || ' ' || p_method || ' ' || p_path || ' ' || p_key, 0)
        ) THEN
          RAISE 'the idempotency key is in use' USING ERRCODE = 'IK001';
        END IF;
        IF p_is_known_blocked THEN
          SET LOCAL lock_timeout = '5ms';
        END IF;

        SELECT expires_at INTO recorded_until FROM idempotency_keys
        WHERE (tenant_id, method, path, key) = (p_tenant_id, p_method, p_path, p_key);

        IF NOT FOUND THEN
          -- The lock that the later INSERT needs, taken here under the one-second limit.
          LOCK TABLE idempotency_keys IN ROW EXCLUSIVE MODE;
        ELSIF recorded_until > clock_timestamp() THEN
          RAISE 'the idempotency key has a record' USING ERRCODE = 'IK001';
        ELSE
          DELETE FROM idempotency_keys
          WHERE (tenant_id, method, path, key) = (p_tenant_id, p_method, p_path, p_key);
        END IF;
      END $$;
    `);
  }
}
