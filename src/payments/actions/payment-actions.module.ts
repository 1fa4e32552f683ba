import { Module } from '@nestjs/common';
import { FilesModule } from '../../banking/files/files.module.js';
import { PaymentActionsController } from './payment-actions.controller.js';

@Module({ imports: [FilesModule], controllers: [PaymentActionsController] })
export class PaymentActionsModule {}
