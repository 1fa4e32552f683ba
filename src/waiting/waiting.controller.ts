import { Controller, Get, Module } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ApprovalQueue } from '../approvals/approving/approval-queue.js';
import { ApprovalsModule } from '../approvals/approving/approvals.module.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import { Operation } from '../platform/http/operation.js';
import { NoQuery, ValidQuery } from '../platform/http/parameters.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { waitingAtBank } from './waiting-at-bank.js';
import { waitingDecisions } from './waiting-decisions.js';
import { waitingPlans } from './waiting-plans.js';
import { WaitingView } from './waiting.views.js';

@ApiTags('Plans')
@Controller('api/waiting')
@WithinAccounts()
export class WaitingController {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly queue: ApprovalQueue,
  ) {}

  @Get()
  @Operation({ summary: 'Count what waits for the caller', answer: WaitingView })
  read(
    @CurrentCaller() caller: Caller,
    @ValidQuery(NoQuery) _query: NoQuery,
  ): Promise<WaitingView> {
    return this.database.for(caller.tenantId).snapshot(async (tx) => {
      const market = new Market(
        await currentRates(tx, caller.tenantId),
        this.settings.rateMaxAgeSeconds,
      );
      const queue = await this.queue.read(tx, caller.tenantId);
      return {
        ...(await waitingPlans(tx, caller, market, queue)),
        ...(await waitingDecisions(tx, caller)),
        ...(await waitingAtBank(tx, caller)),
      };
    });
  }
}

@Module({ imports: [ApprovalsModule], controllers: [WaitingController] })
export class WaitingModule {}
