import { Module } from '@nestjs/common';
import { BankAccountsModule } from './accounts/bank-accounts.module.js';
import { ChannelsModule } from './channels/channels.module.js';
import { FilesModule } from './files/files.module.js';
import { InboxModule } from './inbox/inbox.module.js';
import { ReconciliationModule } from './reconciliation/reconciliation.module.js';

@Module({
  imports: [BankAccountsModule, FilesModule, ReconciliationModule, InboxModule, ChannelsModule],
})
export class BankingModule {}
