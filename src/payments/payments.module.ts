import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { BankAccountsController } from './bank-accounts.controller.js';
import { BankFilesController } from './bank-files.controller.js';
import { BankInbox } from './bank-inbox.js';
import { BankMessagesController } from './bank-messages.controller.js';
import { Dispatcher } from './dispatcher.js';
import { OverdueWatch } from './overdue-watch.js';
import { PaymentsWriter } from './payments-writer.js';
import { PaymentsController } from './payments.controller.js';
import { PaymentsService } from './payments.service.js';

@Module({
  imports: [JobsModule, EventsModule],
  controllers: [
    PaymentsController,
    BankAccountsController,
    BankFilesController,
    BankMessagesController,
  ],
  providers: [PaymentsService, PaymentsWriter, BankInbox, Dispatcher, OverdueWatch],
  exports: [PaymentsService, PaymentsWriter],
})
export class PaymentsModule {}
