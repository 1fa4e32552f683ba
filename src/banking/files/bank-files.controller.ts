import { Controller, Get, Post, StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type FindOperator, IsNull, Raw } from 'typeorm';
import { recordHistory } from '../../history/history-log.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { toBankId } from '../../payments/bank-ids.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { isOnHold } from '../../platform/hold/hold.js';
import { Access } from '../../platform/http/access.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, PageQuery, pageOptions, toPage } from '../../platform/http/paging.js';
import { PathParameter, ValidBody, ValidQuery } from '../../platform/http/parameters.js';
import { VersionField } from '../../platform/http/version.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf, uuid } from '../../platform/validation/rules.js';
import { Tx } from '../../platform/writes/write.js';
import { NeedsPayees, WithinAccounts } from '../../rights/route-rights.js';
import { BankFile, FILE_STATUSES } from './bank-file.entity.js';
import { FileActions } from './file-actions.js';
import { payersOfFiles } from './file-versions.js';
import { downloadFileXml } from './file-xml.js';
import { FileView, ReleasedFileView, viewFile } from './files.views.js';

class ListFilesQuery extends PageQuery {
  @Field(oneOf(FILE_STATUSES), { optional: true }) status?: BankFile['status'];
  @Field(uuid, { optional: true }) planId?: string;
  @Field(oneOf(['true']), { optional: true, description: 'Only held files.' }) held?: 'true';
}

class ReleaseDto {
  @VersionField('the file') version?: string;
}

const FileId = (): ParameterDecorator => PathParameter('fileId', 'bank file');

@ApiTags('Bank')
@Controller('api/bank/files')
@WithinAccounts()
export class BankFilesController {
  constructor(
    private readonly database: Database,
    private readonly actions: FileActions,
  ) {}

  @Get()
  @Operation({ summary: 'List bank files', answer: [FileView] })
  list(
    @CurrentCaller() { tenantId, accounts }: Caller,
    @ValidQuery(ListFilesQuery) query: ListFilesQuery,
  ): Promise<Page<FileView>> {
    return this.database.for(tenantId).snapshot(async (tx) => {
      const onHold = await isOnHold(tx);
      const held = query.held && { stoppedBy: IsNull(), ...(!onHold && { isHeld: true }) };
      const options = pageOptions(query, {
        tenantId,
        status: query.status,
        planId: planFilter(tenantId, accounts, query.planId),
        ...held,
      });
      const files = await tx.find(BankFile, options);
      const payers = await payersOfFiles(
        tx,
        tenantId,
        files.map(({ id }) => id),
      );
      return toPage(files, query, (file) => viewFile(file, onHold, payers));
    });
  }

  // Whoever holds the file can hand it to the bank, so reading it takes more than `read`.
  @Get(':fileId')
  @NeedsPayees()
  @Access('admin', 'release')
  @Operation({
    summary: 'Download a submitted pain.001',
    content: { 'application/xml': { schema: { type: 'string' } } },
    errors: ['file_not_submitted', 'send_in_progress'],
  })
  async download(
    @CurrentCaller() caller: Caller,
    @FileId() fileId: string,
  ): Promise<StreamableFile> {
    const xml = await this.database
      .for(caller.tenantId)
      .transaction((tx) => downloadFileXml(tx, caller, fileId));
    return new StreamableFile(Buffer.from(xml), {
      type: 'application/xml',
      disposition: `attachment; filename="${toBankId(fileId)}.xml"`,
    });
  }

  @Post(':fileId/release')
  @NeedsPayees()
  @Access('admin', 'release')
  @Operation({
    summary: 'Take a file for upload to a bank portal',
    description: 'Marks it submitted, after which its plan can no longer be aborted.',
    answer: ReleasedFileView,
    errors: ['changed_meanwhile', 'file_not_queued', 'send_in_progress'],
  })
  async release(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @FileId() fileId: string,
    @ValidBody(ReleaseDto, { required: false }) { version }: ReleaseDto,
  ): Promise<ReleasedFileView> {
    const released = await this.actions.release(tx, caller.tenantId, fileId, version);
    recordHistory(tx, caller, { action: 'file.released', subject: fileId });
    return released;
  }
}

function planFilter(
  tenantId: string,
  accounts: string[] | null,
  planId: string | undefined,
): FindOperator<string> | string | undefined {
  if (!accounts) return planId;
  const own = `SELECT id FROM plans WHERE tenant_id = :tenantId AND account = ANY (:accounts) ${planId ? 'AND id = :planId' : ''}`;
  return Raw((column) => `${column} IN (${own})`, { tenantId, accounts, planId });
}
