import { Module } from '@nestjs/common';
import { FilesModule } from '../../banking/files/files.module.js';
import { ReconciliationModule } from '../../banking/reconciliation/reconciliation.module.js';
import { CancelPayment } from './cancel-payment.js';
import { PaymentActionsController } from './payment-actions.controller.js';
import { ResolvePayment } from './resolve-payment.js';

@Module({
  imports: [FilesModule, ReconciliationModule],
  controllers: [PaymentActionsController],
  providers: [CancelPayment, ResolvePayment],
})
export class PaymentActionsModule {}
