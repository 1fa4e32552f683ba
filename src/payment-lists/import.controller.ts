import { Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Access } from '../platform/http/access.js';
import type { RequestBody } from '../platform/http/body/request-body.js';
import { Operation } from '../platform/http/operation.js';
import { UnparsedBody, ValidQuery } from '../platform/http/parameters.js';
import { SkipIdempotency } from '../platform/http/skip-idempotency.js';
import { ThreadPool } from '../platform/threads/thread-pool.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { ImportQuery } from './import.query.js';
import { ImportView } from './import.view.js';
import { readSteps } from './steps/read-steps.js';
import type { Table } from './table/read-table.js';
import type { Upload } from './table/table.thread.js';

const MAX_FILE_BYTES = 5 * 2 ** 20;
const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
// Browsers on Windows declare CSV as vnd.ms-excel.
const FILE_TYPES =
  /^(text\/(csv|plain|tab-separated-values)|application\/(csv|octet-stream|vnd\.ms-excel|vnd\.openxmlformats-officedocument\.spreadsheetml))\b/i;

@ApiTags('Plans')
@Controller('api/plans/import')
@WithinAccounts()
export class ImportController {
  private readonly threads = new ThreadPool<Upload, Table>(
    new URL('./table/table.thread.js', import.meta.url),
    { heapMib: 512, youngHeapMib: 12, timeoutMs: 20_000 },
  );

  @Post()
  @Access('plans')
  @SkipIdempotency()
  @ApiConsumes('text/csv', XLSX, 'application/octet-stream')
  @ApiBody({ schema: { type: 'string', format: 'binary' }, description: 'The file, up to 5 MiB.' })
  @Operation({
    summary: 'Read a payment list from a spreadsheet',
    description:
      'Turns CSV or xlsx into `pay` steps, and stores nothing. Each fault has its `row` and `column`.',
    answer: ImportView,
    errors: ['payload_too_large', 'unsupported_media_type'],
  })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(ImportQuery) options: ImportQuery,
    @UnparsedBody() { bytes }: RequestBody,
    @Req() { headers }: FastifyRequest,
  ): Promise<ImportView> {
    if (!FILE_TYPES.test(headers['content-type'] ?? 'text/csv')) {
      const detail = `Send the file itself as the body, with "Content-Type: text/csv" or "${XLSX}".`;
      throw new Refusal('unsupported_media_type', detail);
    }
    if (bytes.length > MAX_FILE_BYTES) {
      throw new Refusal('payload_too_large', 'The limit is 5 MiB for a spreadsheet.');
    }
    return readSteps(await this.threads.run(tenantId, { bytes, options }), options);
  }
}
