import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import type { Slot } from './pool-shares.js';

const CHECK_INTERVAL_MS = 500;
const CHECK_TIMEOUT_MS = 2000;
const STILL_WORKING = "SELECT pid FROM pg_stat_activity WHERE pid = ANY ($1) AND state = 'active'";

/**
 * Sessions that we hung up on. One whose commit waits for a lost standby lives on in the server, so
 * it keeps its place in the pool until it ends. It is never ended from here: that would show its
 * writes, and let them be replayed as done, while no standby has them.
 */
export class AbandonedSessions {
  private readonly sessions = new Set<{ pid: number; slot: Slot }>();

  constructor(private readonly databaseUrl: string) {}

  keepUntilEnded(pid: number, slot: Slot): void {
    this.sessions.add({ pid, slot });
    if (this.sessions.size === 1) void this.watch();
  }

  private async watch(): Promise<void> {
    while (this.sessions.size > 0) {
      await sleep(CHECK_INTERVAL_MS, undefined, { ref: false });
      const asked = [...this.sessions];
      const working = await this.stillWorking(asked.map(({ pid }) => pid));
      for (const session of asked.filter(({ pid }) => !working.includes(pid))) {
        this.sessions.delete(session);
        session.slot.release();
      }
    }
  }

  /** On a connection of its own, as the pool may have none left. All of them, if it cannot tell. */
  private async stillWorking(pids: number[]): Promise<number[]> {
    const client = new Client({
      connectionString: this.databaseUrl,
      application_name: 'currencicombo-watch',
      connectionTimeoutMillis: CHECK_TIMEOUT_MS,
      query_timeout: CHECK_TIMEOUT_MS,
    });
    try {
      await client.on('error', () => undefined).connect();
      const { rows } = await client.query<{ pid: number }>(STILL_WORKING, [pids]);
      return rows.map(({ pid }) => pid);
    } catch {
      return pids;
    } finally {
      void client.end();
    }
  }
}
