import { Controller, Get, HttpStatus, Param, Query } from '@nestjs/common';
import { ApiProperty, ApiQuery, ApiTags } from '@nestjs/swagger';
import { Any, Raw } from 'typeorm';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Settings } from '../platform/config/settings.js';
import { isRejection } from '../platform/database/database-errors.js';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import { NULLABLE_TEXT, Operation, TIME } from '../platform/http/operation.js';
import { type Page, PageQuery, pageOptions, toPage } from '../platform/http/paging.js';
import { isUuid } from '../platform/validation/rules.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { KEY_HOLDERS } from './failing-open.js';
import { ANYBODY, IdempotencyKey } from './idempotency-key.entity.js';
import { digestOf, keyIdOf, ownerOf, parseKey } from './keyed-request.js';

class IdempotencyRecord {
  @ApiProperty() method!: string;
  @ApiProperty() path!: string;
  @ApiProperty() statusCode!: number;
  @ApiProperty(NULLABLE_TEXT) location!: string | null;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty(TIME) expiresAt!: Date;
}

class KeyLookup implements Page<IdempotencyRecord> {
  @ApiProperty({ type: [IdempotencyRecord] }) data!: IdempotencyRecord[];
  @ApiProperty(NULLABLE_TEXT) nextCursor!: string | null;
  @ApiProperty({
    description: 'How long a record is kept. Of an older request, an empty list says nothing.',
  })
  lifetimeSeconds!: number;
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
@WithinAccounts()
export class IdempotencyKeysController {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  @Get(':key')
  @ApiQuery({ name: 'cursor', type: String, required: false })
  @Operation({
    summary: 'Find out whether a request landed',
    answer: KeyLookup,
    errors: ['idempotency_key_invalid', 'idempotency_store_unavailable'],
  })
  async list(
    @CurrentCaller() caller: Caller,
    @Param('key') given: string,
    @Query('cursor') cursor: unknown,
  ): Promise<KeyLookup> {
    const paging = {
      limit: RECORDS_PER_PAGE,
      cursor: typeof cursor === 'string' && isUuid(cursor) ? cursor : undefined,
    };
    const key = parseKey(given);
    const page = await this.recorded(caller, key, paging);
    if (paging.cursor === undefined)
      page.data.push(...(await this.unrecorded(caller, key, page.data)));
    return { ...page, lifetimeSeconds: this.settings.idempotencyTtlSeconds };
  }

  /** What the key made while the key table was broken has landed too. */
  private async unrecorded(
    caller: Caller,
    key: string,
    recorded: IdempotencyRecord[],
  ): Promise<IdempotencyRecord[]> {
    const found: IdempotencyRecord[] = [];
    for (const holder of KEY_HOLDERS.values()) {
      const [method, path] = ['POST', holder.path];
      if (recorded.some((record) => record.path === path)) continue;
      const made = await holder.find(
        this.database.for(caller.tenantId),
        digestOf(keyIdOf(caller, method, path, key)),
      );
      if (!made) continue;
      const { location, createdAt, expiresAt } = made;
      found.push({ method, path, statusCode: HttpStatus.CREATED, location, createdAt, expiresAt });
    }
    return found;
  }

  private async recorded(
    caller: Caller,
    key: string,
    paging: PageQuery,
  ): Promise<Page<IdempotencyRecord>> {
    const { tenantId } = caller;
    const owner = Any([ownerOf(caller), ANYBODY]);
    const page = pageOptions(paging, { tenantId, owner, key, expiresAt: LIVE });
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
