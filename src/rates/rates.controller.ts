import { Controller, Get, Put } from '@nestjs/common';
import { ApiBody, ApiProperty, ApiTags } from '@nestjs/swagger';
import { oldAndNew, recordHistory } from '../history/history-log.js';
import { NeedsKeyRecord } from '../idempotency/failing-open.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Prepared } from '../platform/http/before-transaction.js';
import { RequestBody } from '../platform/http/body/request-body.js';
import { NULLABLE_TIME, Operation } from '../platform/http/operation.js';
import { NoQuery, UnparsedBody, ValidQuery } from '../platform/http/parameters.js';
import { changedMeanwhile, isStale, versionOf } from '../platform/http/version.js';
import { readDto } from '../platform/validation/read-dto.js';
import { Tx } from '../platform/writes/write.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { type EcbRates, PostedEcbFile } from './ecb-file.js';
import { Market, usableUntil } from './market.js';
import { QuoteQuery, QuoteView, priceSwap } from './price-swap.js';
import { Rates, currentRates, lockRates, replaceRates } from './rate-tables.js';
import { SetRatesDto } from './rates.dto.js';

class RatesView extends Rates {
  @ApiProperty({ ...NULLABLE_TIME, description: 'After this, they are too old to use.' })
  usableUntil!: Date | null;
  @ApiProperty({ description: 'Covers the base, the rates and the spread.' }) version!: string;
}

@ApiTags('Rates')
@Controller('api/rates')
export class RatesController {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  @Put()
  @NeedsKeyRecord()
  @ApiBody({ type: SetRatesDto })
  @Operation({
    summary: 'Replace the exchange rates',
    description: "Send JSON, or the ECB's daily XML file as it is, which keeps the current spread.",
    takesXml: true,
    answer: Rates,
    errors: ['changed_meanwhile'],
  })
  async replace(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @UnparsedBody() body: RequestBody,
    @Prepared(PostedEcbFile) ecbFile: EcbRates | undefined,
  ): Promise<Rates> {
    const previous = await lockRates(tx, caller.tenantId);
    const rates = ecbFile ? fromEcb(ecbFile, previous) : fromJson(body, previous);
    await replaceRates(tx, caller.tenantId, rates);
    const detail = oldAndNew(previous ?? {}, rates);
    if (detail) recordHistory(tx, caller, { action: 'rates.changed', subject: 'rates', detail });
    return rates;
  }

  @Get()
  @WithinAccounts()
  @Operation({ summary: 'Read the exchange rates', answer: RatesView, errors: ['not_found'] })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(NoQuery) _query: NoQuery,
  ): Promise<RatesView> {
    const rates = await currentRates(this.database.for(tenantId), tenantId);
    if (!rates) throw new Refusal('not_found', 'No rates are loaded. PUT /api/rates loads them.');
    return {
      ...rates,
      usableUntil: usableUntil(rates, this.settings.rateMaxAgeSeconds),
      version: versionOfRates(rates),
    };
  }

  @Get('quote')
  @WithinAccounts()
  @Operation({
    summary: 'Price a swap at the loaded rates',
    answer: QuoteView,
    errors: ['rate_unavailable', 'rate_stale'],
  })
  async quote(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(QuoteQuery) query: QuoteQuery,
  ): Promise<QuoteView> {
    const rates = await currentRates(this.database.for(tenantId), tenantId);
    return priceSwap(new Market(rates, this.settings.rateMaxAgeSeconds), query);
  }
}

function versionOfRates({ base, rates, spreadBps }: Rates): string {
  return versionOf([base, rates, spreadBps]);
}

function fromJson(body: RequestBody, previous: Rates | undefined): Rates {
  const { base, rates, spreadBps, asOf = new Date(), version } = readDto(SetRatesDto, body.json());
  const next: Rates = { base, rates, asOf, spreadBps, source: 'api' };
  const current = previous && versionOfRates(previous);
  if (current && current !== versionOfRates(next) && isStale(version, current))
    throw changedMeanwhile('The table of rates');
  return next;
}

function fromEcb(file: EcbRates, previous: Rates | undefined): Rates {
  return { ...file, spreadBps: previous?.spreadBps ?? 0, source: 'ecb' };
}
