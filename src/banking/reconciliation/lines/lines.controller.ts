import { Controller, Get, Headers, Post, type StreamableFile } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../../../identity/caller.js';
import { Database } from '../../../platform/database/database.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Access } from '../../../platform/http/access.js';
import { CSV_CONTENT, wantsCsv } from '../../../platform/http/csv.js';
import { Operation } from '../../../platform/http/operation.js';
import type { Page } from '../../../platform/http/paging.js';
import { PathParameter, ValidBody, ValidQuery } from '../../../platform/http/parameters.js';
import { lowerCased } from '../../../platform/validation/rules.js';
import { Tx } from '../../../platform/writes/write.js';
import { exportCsv } from '../../../rights/csv-export.js';
import { requireReach } from '../../../rights/rights.js';
import { WithinAccounts } from '../../../rights/route-rights.js';
import { listStatements } from '../../statements/statement-list.js';
import { AssignStatementDto, StatementsQuery } from '../../statements/statements.dto.js';
import { StatementView } from '../../statements/statements.views.js';
import { assignStatement } from '../assign-statements.js';
import { Reconciler } from '../reconciler.js';
import { LineActions } from './line-actions.js';
import { listLines } from './line-list.js';
import {
  BookLineDto,
  CodeLineDto,
  DismissLineDto,
  LinesQuery,
  MatchLineDto,
  SeenLineDto,
} from './lines.dto.js';
import { LineDetailsView, LineView } from './lines.views.js';
import { viewLineDetails } from './view-line-details.js';

const LineId = (): ParameterDecorator => PathParameter('lineId', 'line');

const CSV_COLUMNS = [
  'lineId',
  'bankAccountId',
  'kind',
  'bookedOn',
  'asset',
  'amount',
  'open',
  'dismissed',
  'counterparty',
  'text',
  'bankReference',
  'endToEndId',
  'paymentIds',
  'note',
  'valueDate',
  'counterpartyAccount',
  'reason',
] as const;

@ApiTags('Reconciliation')
@Controller('api/bank')
@WithinAccounts()
export class LinesController {
  constructor(
    private readonly database: Database,
    private readonly actions: LineActions,
    private readonly reconciler: Reconciler,
  ) {}

  @Get('statements')
  @Operation({ summary: 'List statements', answer: [StatementView] })
  statements(
    @CurrentCaller() caller: Caller,
    @ValidQuery(StatementsQuery) query: StatementsQuery,
  ): Promise<Page<StatementView>> {
    return listStatements(this.database.for(caller.tenantId), caller, query);
  }

  @Post('statements/:statementId/assign')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Say which bank account a statement belongs to',
    description: 'This holds for every statement with its number, from now on.',
    answer: StatementView,
    errors: ['statement_in_use', 'item_mismatch'],
  })
  assign(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('statementId', 'statement') id: string,
    @ValidBody(AssignStatementDto) body: AssignStatementDto,
  ): Promise<StatementView> {
    requireReach(caller, lowerCased(body.bankAccountId), 'bank account');
    return assignStatement(tx, this.reconciler, caller, id, lowerCased(body.bankAccountId));
  }

  @Get('lines')
  @ApiHeader({ name: 'accept', required: false })
  @Operation({
    summary: "List statements' lines",
    description: 'With `Accept: text/csv`, every matching line is streamed as one file.',
    answer: [LineView],
    content: CSV_CONTENT,
  })
  list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(LinesQuery) query: LinesQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<LineView> | StreamableFile> {
    const db = this.database.for(caller.tenantId);
    if (!wantsCsv(accept)) return listLines(db, caller, query);
    return exportCsv(db, caller, {
      name: 'lines',
      bom: query.bom,
      columns: CSV_COLUMNS,
      amounts: ['amount', 'open'],
      readPage: (paging) => listLines(db, caller, { ...query, ...paging }),
      rowOf: (line) => ({ ...line, paymentIds: line.paymentIds.join(' ') }),
    });
  }

  @Get('lines/:lineId')
  @Operation({ summary: 'Read a line, with what might explain it', answer: LineDetailsView })
  read(@CurrentCaller() caller: Caller, @LineId() id: string): Promise<LineDetailsView> {
    return this.database.for(caller.tenantId).snapshot((tx) => viewLineDetails(tx, caller, id));
  }

  @Post('lines/:lineId/book')
  @Access('admin', 'reconcile')
  @Operation({
    summary: "Book a line's open part",
    description:
      'As a deposit or withdrawal of an account that is, or has been, kept at its bank account.',
    answer: LineView,
    errors: [
      'changed_meanwhile',
      'line_not_open',
      'item_mismatch',
      'period_closed',
      'expected_received',
    ],
  })
  book(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @LineId() id: string,
    @ValidBody(BookLineDto) body: BookLineDto,
  ): Promise<LineView> {
    return this.actions.book(tx, caller, id, body);
  }

  @Post('lines/:lineId/code')
  @Access('admin', 'reconcile')
  @Operation({
    summary: "Change the code of a line's rows in the journal",
    description: 'No money moves.',
    answer: LineView,
    errors: ['changed_meanwhile', 'item_mismatch', 'period_closed'],
  })
  code(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @LineId() id: string,
    @ValidBody(CodeLineDto) body: CodeLineDto,
  ): Promise<LineView> {
    return this.actions.code(tx, caller, id, body);
  }

  @Post('lines/:lineId/match')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Tie payments or bookings to a line',
    description: 'A debit settles the payments, and a credit returns one.',
    answer: LineView,
    errors: [
      'changed_meanwhile',
      'line_not_open',
      'item_mismatch',
      'payment_not_submitted',
      'period_closed',
    ],
  })
  match(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @LineId() id: string,
    @ValidBody(MatchLineDto) body: MatchLineDto,
  ): Promise<LineView> {
    return this.actions.match(tx, caller, id, body);
  }

  @Post('lines/:lineId/dismiss')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Dismiss a line that repeats another',
    description: 'It then counts nowhere. Nothing may be tied to it.',
    answer: LineView,
    errors: ['changed_meanwhile', 'line_not_open', 'item_mismatch', 'period_closed'],
  })
  dismiss(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @LineId() id: string,
    @ValidBody(DismissLineDto) body: DismissLineDto,
  ): Promise<LineView> {
    return this.actions.dismiss(tx, caller, id, body);
  }

  @Post('lines/:lineId/reopen')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Reopen a line',
    description:
      'Undoes a dismissal and every tie, and reverses what was booked for it. Each payment that a person matched to it goes back to what it was.',
    answer: LineView,
    errors: ['changed_meanwhile', 'period_closed'],
  })
  reopen(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @LineId() id: string,
    @ValidBody(SeenLineDto, { required: false }) body: SeenLineDto,
  ): Promise<LineView> {
    return this.actions.reopen(tx, caller, id, body);
  }
}
