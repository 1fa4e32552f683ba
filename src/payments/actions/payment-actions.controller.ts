import { Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { MayBeProposed, Proposals, type Submit } from '../../approvals/proposals/proposals.js';
import { ProposedView } from '../../approvals/proposals/proposals.views.js';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Access } from '../../platform/http/access.js';
import { Operation } from '../../platform/http/operation.js';
import { PathParameter, Reply, ValidBody } from '../../platform/http/parameters.js';
import { Tx } from '../../platform/writes/write.js';
import { NeedsPayees, WithinAccounts } from '../../rights/route-rights.js';
import { PaymentView } from '../payments.views.js';
import { CancelDto, CancelPayment } from './cancel-payment.js';
import { ResolveDto, ResolvePayment } from './resolve-payment.js';

@ApiTags('Payments')
@Controller('api/payments')
@WithinAccounts()
export class PaymentActionsController {
  private readonly submitResolution: Submit<ResolveDto & { paymentId: string }, PaymentView>;

  constructor(
    private readonly cancelling: CancelPayment,
    resolving: ResolvePayment,
    proposals: Proposals,
  ) {
    this.submitResolution = proposals.register(resolving.proposable);
  }

  @Post(':paymentId/cancel')
  @NeedsPayees()
  @Access('plans', 'approve')
  @Operation({
    id: 'Payments_cancel',
    summary: 'Cancel a queued payment',
    description: 'Refunds it and takes it out of its file. A file with none left is cancelled.',
    answer: PaymentView,
    errors: ['changed_meanwhile', 'too_late_to_cancel'],
  })
  cancel(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('paymentId', 'payment') id: string,
    @ValidBody(CancelDto, { required: false }) cancellation: CancelDto,
  ): Promise<PaymentView> {
    return this.cancelling.cancel(tx, caller, id, cancellation);
  }

  @Post(':paymentId/resolve')
  @Access('admin', 'reconcile')
  @MayBeProposed()
  @Operation({
    id: 'Payments_resolve',
    summary: 'Record what the bank told an operator',
    description:
      'Clears `needsAttention`. An outcome also stops resends, and settling a refunded payment takes the refund back.',
    answer: PaymentView,
    errors: [
      'changed_meanwhile',
      'send_in_progress',
      'payment_not_submitted',
      'payment_returned',
      'period_closed',
    ],
  })
  resolve(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('paymentId', 'payment') id: string,
    @ValidBody(ResolveDto) resolution: ResolveDto,
    @Reply() reply: FastifyReply,
  ): Promise<PaymentView | ProposedView> {
    return this.submitResolution(tx, caller, reply, { ...resolution, paymentId: id });
  }
}
