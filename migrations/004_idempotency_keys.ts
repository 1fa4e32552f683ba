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

      -- The state is 'recorded' (with the record), 'claimed' (until the transaction ends) or 'in_use'.
      -- A volatile function takes a new snapshot for each statement. One statement alone could win
      -- the lock and yet miss the row that the previous holder had just committed.
      CREATE FUNCTION claim_idempotency_key(
        p_tenant_id uuid, p_method text, p_path text, p_key text, p_is_known_blocked boolean,
        OUT state text, OUT request_hash text, OUT status_code integer,
        OUT response_headers jsonb, OUT response_body jsonb, OUT expires_at timestamptz
      ) LANGUAGE plpgsql VOLATILE SET lock_timeout = '1s' AS $$
      BEGIN
        IF p_is_known_blocked THEN
          SET LOCAL lock_timeout = '5ms';
        END IF;

        IF NOT pg_try_advisory_xact_lock(
          hashtextextended(p_tenant_id::text || ' ' || p_method || ' ' || p_path || ' ' || p_key, 0)
        ) THEN
          -- The holder may itself be only replaying, so look for the record anyway. If the table
          -- cannot be read, the key is still in use: contention must never fail open.
          BEGIN
            SELECT k.request_hash, k.status_code, k.response_headers, k.response_body, k.expires_at
            INTO request_hash, status_code, response_headers, response_body, expires_at
            FROM idempotency_keys k
            WHERE (k.tenant_id, k.method, k.path, k.key) = (p_tenant_id, p_method, p_path, p_key);
          EXCEPTION WHEN OTHERS THEN
            NULL;
          END;
          state := CASE WHEN expires_at > clock_timestamp() THEN 'recorded' ELSE 'in_use' END;
          RETURN;
        END IF;

        SELECT k.request_hash, k.status_code, k.response_headers, k.response_body, k.expires_at
        INTO request_hash, status_code, response_headers, response_body, expires_at
        FROM idempotency_keys k
        WHERE (k.tenant_id, k.method, k.path, k.key) = (p_tenant_id, p_method, p_path, p_key);

        IF expires_at > clock_timestamp() THEN
          state := 'recorded';
          RETURN;
        ELSIF FOUND THEN
          DELETE FROM idempotency_keys k
          WHERE (k.tenant_id, k.method, k.path, k.key) = (p_tenant_id, p_method, p_path, p_key);
        ELSE
          -- The lock that the later INSERT needs, taken here under the one-second limit.
          LOCK TABLE idempotency_keys IN ROW EXCLUSIVE MODE;
        END IF;
        state := 'claimed';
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
