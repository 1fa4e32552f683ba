import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { formatUnits } from '../money/amounts.js';
import { ASSETS } from '../money/assets.js';
import { Database } from '../platform/database/database.js';
import { statement } from '../platform/database/statement.js';
import { Operation } from '../platform/http/operation.js';
import { type Page, onlyPage } from '../platform/http/paging.js';
import { NoQuery, ValidQuery } from '../platform/http/parameters.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { AssetView, TrialBalanceView } from './ledger.views.js';

// From the entries themselves: totals that were kept on the side would prove nothing.
const TOTALS = statement<{ asset: string; debits: string; credits: string }>(`
  SELECT asset, sum(greatest(-amount, 0)) AS debits, sum(greatest(amount, 0)) AS credits
  FROM entries WHERE tenant_id = $1 GROUP BY asset ORDER BY asset`);

@ApiTags('Ledger')
@Controller('api')
export class LedgerController {
  constructor(private readonly database: Database) {}

  @Get('assets')
  @WithinAccounts()
  @Operation({ summary: 'List the assets', answer: [AssetView] })
  assets(): Page<AssetView> {
    return onlyPage([...ASSETS]);
  }

  @Get('trial-balance')
  @Operation({ summary: 'Total all debits and credits', answer: TrialBalanceView })
  async trialBalance(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(NoQuery) _query: NoQuery,
  ): Promise<TrialBalanceView> {
    const assets: TrialBalanceView['assets'] = {};
    const totals = await this.database.for(tenantId).query(TOTALS, [tenantId]);
    for (const { asset, debits, credits } of totals) {
      assets[asset] = { debits: formatUnits(debits, asset), credits: formatUnits(credits, asset) };
    }
    return { assets };
  }
}
