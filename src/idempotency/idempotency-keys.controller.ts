import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiProperty, ApiQuery, ApiTags } from '@nestjs/swagger';
import { Raw } from 'typeorm';
import { TenantId } from '../identity/caller.js';
import { isRejection } from '../platform/database/database-errors.js';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import { NULLABLE_TEXT, Operation, TIME } from '../platform/http/operation.js';
import { type Page, toPage, pageOptions } from '../platform/http/paging.js';
import { isUuid } from '../platform/validation/rules.js';
import { IdempotencyKey } from './idempotency-key.entity.js';
import { parseKey } from './keyed-request.js';

class IdempotencyRecord {
  @ApiProperty() method!: string;
  @ApiProperty() path!: string;
  @ApiProperty() statusCode!: number;
  @ApiProperty(NULLABLE_TEXT) location!: string | null;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty(TIME) expiresAt!: Date;
}

// A key has a record for each path, so only one that is used for every plan comes near this.
const RECORDS_PER_PAGE = 10_000;

// Never the body: it may hold a secret that the `read` scope must not see.
const SHOWN = {
  id: true,
  method: true,
  path: true,
  statusCode: true,
  responseHeaders: true,
  createdAt: true,
  expiresAt: true,
};
const LIVE = Raw((column) => `${column} > now()`);

@ApiTags('Idempotency')
@Controller('api/idempotency-keys')
export class IdempotencyKeysController {
  constructor(private readonly database: Database) {}

  @Get(':key')
  @ApiQuery({ name: 'cursor', type: String, required: false })
  @Operation({
    summary: 'Find out whether a request landed',
    answer: [IdempotencyRecord],
    errors: ['idempotency_key_invalid', 'idempotency_store_unavailable'],
  })
  async list(
    @TenantId() tenantId: string,
    @Param('key') key: string,
    @Query('cursor') cursor: unknown,
  ): Promise<Page<IdempotencyRecord>> {
    const limit = RECORDS_PER_PAGE;
    const paging = {
      limit,
      cursor: typeof cursor === 'string' && isUuid(cursor) ? cursor : undefined,
    };
    const page = pageOptions(paging, { tenantId, key: parseKey(key), expiresAt: LIVE });
    try {
      const records = await this.database
        .for(tenantId)
        .find(IdempotencyKey, { ...page, select: SHOWN });
      return toPage(records, paging, viewRecord);
    } catch (error) {
      if (!isRejection(error)) throw error;
      // An empty list would say that the request did not land, which is not known.
      throw new Refusal('idempotency_store_unavailable', 'The keys cannot be read.', {}, error);
    }
  }
}

function viewRecord(record: IdempotencyKey): IdempotencyRecord {
  const { method, path, statusCode, responseHeaders, createdAt, expiresAt } = record;
  return {
    method,
    path,
    statusCode,
    location: responseHeaders.location ?? null,
    createdAt,
    expiresAt,
  };
}
