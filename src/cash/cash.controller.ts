import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import { Operation } from '../platform/http/operation.js';
import { ValidQuery } from '../platform/http/parameters.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { CashQuery, CashView, DayFlowsView, FlowsQuery } from './cash.dto.js';
import { viewCash, viewFlows } from './cash.js';

@ApiTags('Cash')
@Controller('api/cash')
@WithinAccounts()
export class CashController {
  constructor(private readonly database: Database) {}

  @Get()
  @Operation({ summary: "See the banks' balances day by day, past and foreseen", answer: CashView })
  cash(
    @CurrentCaller() caller: Caller,
    @ValidQuery(CashQuery) query: CashQuery,
  ): Promise<CashView> {
    return this.database.for(caller.tenantId).snapshot((tx) => viewCash(tx, caller, query));
  }

  @Get('flows')
  @Operation({ summary: 'See what comes and goes on one day', answer: DayFlowsView })
  flows(
    @CurrentCaller() caller: Caller,
    @ValidQuery(FlowsQuery) query: FlowsQuery,
  ): Promise<DayFlowsView> {
    return this.database.for(caller.tenantId).snapshot((tx) => viewFlows(tx, caller, query));
  }
}
