import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Logger as EngineLogger,
  type Runner,
  type TaskList,
  type WorkerEvents,
  run,
} from 'graphile-worker';
import { Settings } from '../config/settings.js';
import type { Logger } from '../observability/logger.js';
import { EnginePool } from './engine-pool.js';
import { type Lane, type Task, WORKERS_BY_LANE, JOB_LEASES } from './task-registry.js';

const POLL_INTERVAL_MS = 1000;
// Each lane listens on one connection, and all lanes share these for fetching and finishing jobs.
const SHARED_CONNECTIONS = 2;
// Time to record how the last jobs ended. After two failures to do so, the engine never stops.
const STOP_WAIT_MS = 3000;
const FAILURES = ['worker:getJob:error', 'pool:listen:error', 'pool:fatalError'] as const;

/**
 * One run of graphile-worker, on connections of its own, which lasts until its first database error.
 * Left to recover, it would back off for minutes, or keep its connections to a demoted server.
 */
export class Engine {
  /** What its jobs are locked under. */
  readonly lockNames: string[] = [];
  private readonly lanes: Lane[];
  private readonly pool: EnginePool;
  private readonly runners: Runner[] = [];
  private readonly jobs = new Set<Promise<void>>();

  constructor(
    private readonly tasks: Task[],
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.lanes = [...new Set(tasks.map(({ lane }) => lane))];
    this.pool = new EnginePool(
      settings.databaseUrl,
      this.lanes.length + SHARED_CONNECTIONS,
      logger,
    );
  }

  /** Rejects at the first failure. Either way, the engine must then be stopped. */
  async runUntil(signal: AbortSignal): Promise<void> {
    const events: WorkerEvents = new EventEmitter();
    events.on('pool:create', ({ workerPool }) => this.lockNames.push(workerPool.id));
    let end: (failure?: unknown) => void = () => undefined;
    const ended = new Promise<unknown>((resolve) => (end = resolve));
    const onAbort = (): void => end();
    for (const failure of FAILURES)
      events.on(failure, ({ error }: { error: unknown }) => end(error));
    signal.addEventListener('abort', onAbort);
    try {
      for (const lane of this.lanes) {
        const runner = await this.startLane(lane, events);
        this.runners.push(runner);
        runner.promise.then(() => end(new Error('The engine stopped')), end);
      }
      const cause = await ended;
      if (cause) throw new Error('The job engine lost its database', { cause });
    } finally {
      signal.removeEventListener('abort', onAbort);
    }
  }

  /** Takes no new job, and waits for those in progress. It never rejects. */
  async stop(): Promise<void> {
    const stopped = Promise.allSettled(this.runners.map((runner) => runner.stop()));
    do {
      await Promise.allSettled(this.jobs);
      await Promise.race([stopped, sleep(STOP_WAIT_MS, undefined, { ref: false })]);
    } while (this.jobs.size > 0);
    void this.pool.end();
  }

  private startLane(lane: Lane, events: WorkerEvents): Promise<Runner> {
    const tasks = this.tasks.filter((task) => task.lane === lane);
    return run({
      pgPool: this.pool,
      events,
      concurrency: WORKERS_BY_LANE[lane],
      pollInterval: POLL_INTERVAL_MS,
      noHandleSignals: true,
      // Only the batched way of finishing jobs catches its errors; the other crashes on an outage.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
      logger: this.engineLogger(),
      taskList: this.taskListOf(tasks),
      parsedCronItems: [],
    });
  }

  private taskListOf(tasks: Task[]): TaskList {
    const list: TaskList = {};
    for (const task of tasks) {
      list[task.name] = (payload) => {
        const job = task.run(
          payload as never,
          AbortSignal.timeout(JOB_LEASES * this.settings.leaseMs),
        );
        this.jobs.add(job);
        return job.finally(() => this.jobs.delete(job));
      };
    }
    return list;
  }

  private engineLogger(): EngineLogger {
    return new EngineLogger(() => (level: string, message) => {
      // The pool is smaller than the number of workers on purpose: tasks do not use it.
      const isTrouble = ['error', 'warning'].includes(level) && !message.includes('maxPoolSize');
      this.logger[isTrouble ? 'warn' : 'debug'](message.split('\n')[0]);
    });
  }
}
