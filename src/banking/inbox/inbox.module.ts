import { Module } from '@nestjs/common';
import { EventsModule } from '../../events/events.module.js';
import { ReconciliationModule } from '../reconciliation/reconciliation.module.js';
import { BankInbox } from './bank-inbox.js';
import { BankMessagesController } from './bank-messages.controller.js';
import { MatchByHand } from './match-by-hand.js';

@Module({
  imports: [ReconciliationModule, EventsModule],
  controllers: [BankMessagesController],
  providers: [BankInbox, MatchByHand],
  exports: [BankInbox],
})
export class InboxModule {}
