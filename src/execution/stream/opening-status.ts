import {
  type CanActivate,
  type ExecutionContext,
  Injectable,
  createParamDecorator,
} from '@nestjs/common';
import { callerOf } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import { notFound } from '../../platform/errors/refusal.js';
import { requestOf } from '../../platform/http/parameters.js';
import { isUuid, lowerCased } from '../../platform/validation/rules.js';
import { withholdFrom } from '../../rights/withhold.js';
import { PlanProgress, type StatusSnapshot } from '../plan-progress.js';

const snapshots = new WeakMap<object, StatusSnapshot>();

/** Nest has sent a 200 by the time a stream's handler could fail, so the first read is done here. */
@Injectable()
export class OpeningStatusGuard implements CanActivate {
  constructor(
    private readonly progress: PlanProgress,
    private readonly database: Database,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = requestOf(context);
    const id = lowerCased((request.params as { planId: string }).planId);
    if (!isUuid(id)) throw notFound('plan');
    const caller = callerOf(request);
    const snapshot = await this.progress.read({ tenantId: caller.tenantId, id });
    snapshots.set(
      request,
      await withholdFrom(this.database.for(caller.tenantId), caller, snapshot),
    );
    return true;
  }
}

export const OpeningStatus = createParamDecorator((_data: unknown, context: ExecutionContext) =>
  snapshots.get(requestOf(context)),
);
