import { Controller, Get, Module } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import { Operation } from '../platform/http/operation.js';
import { NoQuery, ValidQuery } from '../platform/http/parameters.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import { waitingAtBank } from './waiting-at-bank.js';
import { waitingPlans } from './waiting-plans.js';
import { WaitingView } from './waiting.views.js';

@ApiTags('Plans')
@Controller('api/waiting')
export class WaitingController {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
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
      return { ...(await waitingPlans(tx, caller, market)), ...(await waitingAtBank(tx, caller)) };
    });
  }
}

@Module({ controllers: [WaitingController] })
export class WaitingModule {}
