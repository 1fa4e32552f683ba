import {
  Controller,
  type MessageEvent,
  type OnModuleDestroy,
  Sse,
  UseGuards,
} from '@nestjs/common';
import { ApiParam, ApiTags } from '@nestjs/swagger';
import {
  type Observable,
  ReplaySubject,
  concatMap,
  exhaustMap,
  filter,
  interval,
  map,
  merge,
  startWith,
  takeUntil,
  takeWhile,
} from 'rxjs';
import { Authenticator } from '../../identity/authenticator.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { isFinal } from '../../plans/plan-status.js';
import { Database } from '../../platform/database/database.js';
import { Operation } from '../../platform/http/operation.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { withholdFrom } from '../../rights/withhold.js';
import type { StatusView } from '../execution.views.js';
import type { StatusSnapshot } from '../plan-progress.js';
import { OpeningStatus, OpeningStatusGuard } from './opening-status.js';
import { PlanWatcher } from './plan-watcher.js';

// Well under the minute after which proxies commonly drop a silent connection.
const HEARTBEAT_INTERVAL_MS = 10_000;
const KEY_CHECK_INTERVAL_MS = 1000;

type StatusEvent = MessageEvent & { data?: StatusView };

@ApiTags('Execution')
@Controller('api/plans/:planId/status/stream')
@WithinAccounts()
export class StatusStreamController implements OnModuleDestroy {
  private readonly shutdown = new ReplaySubject<void>();

  constructor(
    private readonly watcher: PlanWatcher,
    private readonly authenticator: Authenticator,
    private readonly database: Database,
  ) {}

  @Sse()
  @UseGuards(OpeningStatusGuard)
  @ApiParam({ name: 'planId', type: String })
  @Operation({
    summary: "Follow a plan's status",
    description:
      'Server-sent events whose data is the status: now, then at each change, until it is final.',
    content: { 'text/event-stream': { schema: { type: 'string' } } },
  })
  stream(
    @CurrentCaller() caller: Caller,
    @OpeningStatus() opening: StatusSnapshot,
  ): Observable<MessageEvent> {
    const key = { tenantId: caller.tenantId, id: opening.view.planId };
    const changes = this.watcher.changesSince(key, opening.version).pipe(
      concatMap(async ({ view }): Promise<StatusEvent> => ({
        data: await withholdFrom(this.database.for(caller.tenantId), caller, view),
      })),
    );
    const heartbeats = interval(HEARTBEAT_INTERVAL_MS).pipe(
      map((): StatusEvent => ({ comment: 'heartbeat' })),
    );
    return merge(changes, heartbeats).pipe(
      takeUntil(merge(this.shutdown, this.revocationOf(caller))),
      startWith<StatusEvent>({ data: opening.view }),
      takeWhile(({ data }) => !data || !isFinal(data.status), true),
    );
  }

  /** Ends the streams, which would otherwise keep the server from closing. Clients reconnect. */
  onModuleDestroy(): void {
    this.shutdown.next();
  }

  /** A key that cannot be checked, as the database is down, has not been revoked. */
  private revocationOf(caller: Caller): Observable<unknown> {
    return interval(KEY_CHECK_INTERVAL_MS).pipe(
      exhaustMap(() => this.authenticator.isStillValid(caller).catch(() => true)),
      filter((isValid) => !isValid),
    );
  }
}
