import { Module } from '@nestjs/common';
import { ApprovalsModule } from '../approvals/approving/approvals.module.js';
import { ExecutionModule } from '../execution/execution.module.js';
import { AuthModule } from '../identity/auth.module.js';
import { PaymentsModule } from '../payments/payments.module.js';
import { PlansModule } from '../plans/plans.module.js';
import { JobsModule } from '../platform/jobs/jobs.module.js';
import { ChangeNotices } from './change-notices.js';
import { MailSignInController } from './mail-sign-in.controller.js';
import { Mailer } from './mailer.js';
import { WaitingNotices } from './waiting-notices.js';

@Module({
  imports: [AuthModule, ApprovalsModule, ExecutionModule, JobsModule, PaymentsModule, PlansModule],
  controllers: [MailSignInController],
  providers: [ChangeNotices, WaitingNotices, Mailer],
})
export class NoticesModule {}
