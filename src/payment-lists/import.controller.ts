import { Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import iconv from 'iconv-lite';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Access } from '../platform/http/access.js';
import type { RequestBody } from '../platform/http/body/request-body.js';
import { Operation } from '../platform/http/operation.js';
import { UnparsedBody, ValidQuery } from '../platform/http/parameters.js';
import { SkipIdempotency } from '../platform/http/skip-idempotency.js';
import { encodingOf } from '../platform/text-encoding.js';
import { ThreadPool } from '../platform/threads/thread-pool.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { ImportQuery } from './import.query.js';
import { ImportView, ImportedOrderView } from './import.view.js';
import { plansOf } from './orders/order-plans.js';
import type { Order } from './orders/read-order.js';
import { PayerFinder } from './payer-finder.js';
import { readSteps } from './steps/read-steps.js';
import type { Table } from './table/read-table.js';
import type { Upload } from './table/table.thread.js';

const MAX_FILE_BYTES = 5 * 2 ** 20;
const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
// Browsers on Windows declare CSV as vnd.ms-excel.
const FILE_TYPES =
  /^(text\/(csv|plain|tab-separated-values)|application\/(csv|octet-stream|vnd\.ms-excel|vnd\.openxmlformats-officedocument\.spreadsheetml))\b/i;

const XML_TYPES = /^(text|application)\/xml\b/i;
const XML_START = /^\s*<(\?xml|(\w+:)?Document)\b/;
const THREAD_LIMITS = { heapMib: 512, youngHeapMib: 12, timeoutMs: 20_000 };

@ApiTags('Plans')
@Controller('api/plans/import')
@WithinAccounts()
export class ImportController {
  private readonly tables = new ThreadPool<Upload, Table>(
    new URL('./table/table.thread.js', import.meta.url),
    THREAD_LIMITS,
  );
  private readonly orders = new ThreadPool<Upload, Order>(
    new URL('./orders/order.thread.js', import.meta.url),
    THREAD_LIMITS,
  );

  constructor(private readonly database: Database) {}

  @Post()
  @Access('plans')
  @SkipIdempotency()
  @ApiConsumes('text/csv', XLSX, 'application/xml', 'application/octet-stream')
  @ApiBody({ schema: { type: 'string', format: 'binary' }, description: 'The file, up to 5 MiB.' })
  @Operation({
    summary: 'Read a payment list from a spreadsheet or a pain.001',
    description:
      'Turns CSV or xlsx into `pay` steps, and a pain.001 into plans. It stores nothing. Each fault has its `row` and `column`.',
    answer: { oneOf: [ImportView, ImportedOrderView] },
    errors: ['payload_too_large', 'unsupported_media_type'],
  })
  async read(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ImportQuery) options: ImportQuery,
    @UnparsedBody() { bytes }: RequestBody,
    @Req() { headers }: FastifyRequest,
  ): Promise<ImportView | ImportedOrderView> {
    const type = headers['content-type'] ?? 'text/csv';
    if (!FILE_TYPES.test(type) && !XML_TYPES.test(type)) {
      const detail = `Send the file itself as the body, with "Content-Type: text/csv", "application/xml" or "${XLSX}".`;
      throw new Refusal('unsupported_media_type', detail);
    }
    if (bytes.length > MAX_FILE_BYTES) {
      throw new Refusal('payload_too_large', 'The limit is 5 MiB for a payment list.');
    }
    const { tenantId } = caller;
    const payers = new PayerFinder(this.database.for(tenantId), caller, options.account);
    if (XML_TYPES.test(type) || XML_START.test(startOf(bytes)))
      return plansOf(await this.orders.run(tenantId, { bytes, options }), payers);
    return readSteps(await this.tables.run(tenantId, { bytes, options }), options, payers);
  }
}

function startOf(bytes: Buffer): string {
  const start = bytes.subarray(0, 200);
  return iconv.decode(start, encodingOf(start));
}
