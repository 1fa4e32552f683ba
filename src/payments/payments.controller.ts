import { Controller, Get, Headers, type StreamableFile } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import { notFound } from '../platform/errors/refusal.js';
import { CSV_CONTENT, wantsCsv } from '../platform/http/csv.js';
import { Operation } from '../platform/http/operation.js';
import { type Page, onlyPage } from '../platform/http/paging.js';
import { PathParameter, ValidQuery } from '../platform/http/parameters.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { hiddenAmong } from '../rights/withhold.js';
import { ListPaymentsQuery, listPayments } from './lookups/list-payments.js';
import { paymentsAsCsv } from './lookups/payments-csv.js';
import { replacementsOf } from './lookups/replacements.js';
import { OutcomeView, outcomesOf } from './outcomes.js';
import { Payment } from './payment.entity.js';
import { PaymentView, viewPayment } from './payments.views.js';

@ApiTags('Payments')
@Controller('api/payments')
@WithinAccounts()
export class PaymentsController {
  constructor(private readonly database: Database) {}

  @Get()
  @ApiHeader({ name: 'accept', required: false })
  @Operation({
    summary: 'List or search payments',
    description: 'With `Accept: text/csv`, every matching payment is streamed as one file.',
    answer: [PaymentView],
    content: CSV_CONTENT,
  })
  list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ListPaymentsQuery) query: ListPaymentsQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<PaymentView> | StreamableFile> {
    if (wantsCsv(accept)) return paymentsAsCsv(this.database.for(caller.tenantId), caller, query);
    return listPayments(this.database.for(caller.tenantId), caller, query);
  }

  @Get(':paymentId')
  @Operation({ summary: 'Read a payment', answer: PaymentView })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @PathParameter('paymentId', 'payment') id: string,
  ): Promise<PaymentView> {
    return viewPayment(await this.find(tenantId, id));
  }

  @Get(':paymentId/outcomes')
  @Operation({
    summary: 'List when a payment was accepted, settled, rejected or returned',
    answer: [OutcomeView],
  })
  async outcomes(
    @CurrentCaller() { tenantId }: Caller,
    @PathParameter('paymentId', 'payment') id: string,
  ): Promise<Page<OutcomeView>> {
    const payment = await this.find(tenantId, id);
    return onlyPage(await outcomesOf(this.database.for(tenantId), payment));
  }

  @Get(':paymentId/replacements')
  @Operation({
    summary: 'List the later payments that seem to pay the same',
    description:
      'They are live, and have its name, its amount and the digits of its text. It gives the first five.',
    answer: [PaymentView],
  })
  async replacements(
    @CurrentCaller() caller: Caller,
    @PathParameter('paymentId', 'payment') id: string,
  ): Promise<Page<PaymentView>> {
    const db = this.database.for(caller.tenantId);
    const later = await replacementsOf(db, await this.find(caller.tenantId, id));
    // That two payments are to one name would tell of the one whose name is withheld.
    const hidden = await hiddenAmong(db, caller, [id, ...later.map((payment) => payment.id)]);
    return onlyPage(
      later.filter((payment) => !hidden.has(id) && !hidden.has(payment.id)).map(viewPayment),
    );
  }

  private async find(tenantId: string, id: string): Promise<Payment> {
    const [payment] = await this.database.for(tenantId).find(Payment, { where: { tenantId, id } });
    if (!payment) throw notFound('payment');
    return payment;
  }
}
