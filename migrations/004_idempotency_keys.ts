import type { MigrationInterface, QueryRunner } from 'typeorm';

export class IdempotencyKeys implements MigrationInterface {
  name = '004_idempotency_keys_1798156800004';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE TABLE idempotency_keys (
        id               uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        tenant_id        uuid NOT NULL,
        method           varchar(8) NOT NULL,
        path             varchar(512) NOT NULL,
        key              varchar(255) NOT NULL,
        request_hash     char(64) NOT NULL,
        status_code      integer NOT NULL,
        response_body    jsonb NOT NULL,
        response_headers jsonb NOT NULL DEFAULT '{}',
        created_at       timestamptz NOT NULL DEFAULT now(),
        expires_at       timestamptz NOT NULL DEFAULT (CURRENT_TIMESTAMP + INTERVAL '24 hours'),
        CONSTRAINT idempotency_keys_unique UNIQUE (tenant_id, method, path, key)
      );
      CREATE INDEX idx_idempotency_expires_at ON idempotency_keys (expires_at);
      CREATE INDEX idx_idempotency_key ON idempotency_keys (key);

      -- Takes the key until the transaction ends, or raises IK001 if it is held or has a live record.
      -- A volatile function takes a new snapshot for each statement. One statement alone could win
      -- the lock and yet miss the row that the previous holder had just committed.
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

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP FUNCTION claim_idempotency_key;
      DROP TABLE idempotency_keys;
    `);
  }
}
