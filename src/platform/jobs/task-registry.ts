import { Injectable } from '@nestjs/common';

/** Tasks keep within this many leases, so a lock that is much older belongs to a dead or frozen worker. */
export const JOB_LEASES = 2;

/** Each lane has workers of its own, so that slow jobs in one cannot hold up another. */
export const WORKERS_BY_LANE = { main: 8, gateway: 8, webhooks: 4 };
export type Lane = keyof typeof WORKERS_BY_LANE;

export interface Task<Payload = never> {
  name: string;
  lane: Lane;
  /** For a task that every worker also queues when it starts, and then this often. */
  everySeconds?: number;
  /** The signal fires at the time limit. A task that throws is retried later. */
  run(payload: Payload, timeLimit: AbortSignal): Promise<void>;
}

/** Where modules declare their background work. */
@Injectable()
export class TaskRegistry {
  readonly tasks: Task[] = [];
  readonly checks: { pauseMs: number; run: () => Promise<void> }[] = [];

  register<Payload>(task: Task<Payload>): void {
    this.tasks.push(task);
  }

  /** For a quick check that every worker makes for itself, with no job. */
  repeat(pauseMs: number, run: () => Promise<void>): void {
    this.checks.push({ pauseMs, run });
  }
}
