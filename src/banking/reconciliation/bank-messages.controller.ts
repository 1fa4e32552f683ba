import { Controller, Get, Post } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import { recordHistory } from '../../history/history-log.js';
import { type Caller, CurrentCaller, TenantId } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { notFound } from '../../platform/errors/refusal.js';
import { Access } from '../../platform/http/access.js';
import { Prepared } from '../../platform/http/before-transaction.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, PageQuery } from '../../platform/http/paging.js';
import { PathParameter, ValidBody, ValidQuery } from '../../platform/http/parameters.js';
import { isUuid, lowerCased } from '../../platform/validation/rules.js';
import { Tx } from '../../platform/writes/write.js';
import { MatchDto } from '../messages/match.dto.js';
import type { ArchiveMember, Message } from '../messages/message-reader.js';
import { ArchiveView, MatchView, MessageView, UnmatchedView } from '../messages/messages.views.js';
import { BankIntake } from './bank-intake.js';
import { MatchByHand } from './match-by-hand.js';
import { PostedArchive, PostedMessage } from './posted-messages.js';
import { listUnmatched } from './unmatched-list.js';

@ApiTags('Bank')
@Controller('api/bank')
export class BankMessagesController {
  constructor(
    private readonly database: Database,
    private readonly intake: BankIntake,
    private readonly byHand: MatchByHand,
  ) {}

  @Post('messages')
  @Access('bank')
  @Operation({
    summary: 'Apply a message from the bank',
    description:
      'Takes pain.002, pacs.002, pacs.004, camt.052, camt.053 and camt.054, in any version or envelope.',
    takesXml: true,
    answer: MessageView,
    errors: ['bank_message_invalid'],
  })
  receive(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @Prepared(PostedMessage) message: Message,
  ): Promise<MessageView> {
    return this.intake.receive(tx, caller, message);
  }

  @Post('archives')
  @Access('bank')
  @ApiConsumes('application/zip')
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  @Operation({
    summary: 'Apply every message in a ZIP file',
    description: 'In order of their names. It may hold 1,000 files, and 50 MiB once unpacked.',
    answer: ArchiveView,
    errors: ['bank_message_invalid'],
  })
  async receiveArchive(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @Prepared(PostedArchive) members: ArchiveMember[],
  ): Promise<ArchiveView> {
    return { messages: await this.intake.apply(tx, caller, members) };
  }

  @Get('unmatched')
  @Operation({
    summary: 'List what the bank said that matched no payment',
    answer: [UnmatchedView],
  })
  unmatched(
    @TenantId() tenantId: string,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<UnmatchedView>> {
    return listUnmatched(this.database.for(tenantId), tenantId, query);
  }

  @Post('unmatched/:id/match')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Apply an unmatched item to a payment',
    answer: MatchView,
    errors: ['already_matched', 'payment_not_submitted', 'item_mismatch'],
  })
  async match(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('id', 'unmatched item') id: string,
    @ValidBody(MatchDto) body: MatchDto,
  ): Promise<MatchView> {
    const paymentId = lowerCased(body.paymentId);
    if (!isUuid(paymentId)) throw notFound('payment');
    const matched = await this.byHand.match(tx, caller.tenantId, id, paymentId);
    recordHistory(tx, caller, {
      action: 'payment.matched',
      subject: paymentId,
      detail: { itemId: id, outcome: matched.outcome },
    });
    return matched;
  }
}
