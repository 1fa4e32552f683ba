import { Controller, Get, Post } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Access } from '../../platform/http/access.js';
import { Prepared } from '../../platform/http/before-transaction.js';
import { Operation } from '../../platform/http/operation.js';
import { type Page, toPage } from '../../platform/http/paging.js';
import { EmptyBody, PathParameter, ValidBody, ValidQuery } from '../../platform/http/parameters.js';
import { lowerCased } from '../../platform/validation/rules.js';
import { Tx } from '../../platform/writes/write.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { dismissUnmatched, pageOfUnmatched, reopenUnmatched } from '../matching/unmatched-items.js';
import { BankInbox } from './bank-inbox.js';
import { MatchByHand } from './match-by-hand.js';
import type { ArchiveMember, Message } from './message-reader.js';
import { requireOwnMessages } from './message-rights.js';
import {
  ArchiveView,
  MatchView,
  MessageView,
  UnmatchedView,
  viewUnmatched,
} from './messages.views.js';
import { PostedArchive, PostedMessage } from './posted-messages.js';
import { DismissItemDto, MatchDto, UnmatchedQuery } from './unmatched.dto.js';

@ApiTags('Bank')
@Controller('api/bank')
export class BankMessagesController {
  constructor(
    private readonly database: Database,
    private readonly inbox: BankInbox,
    private readonly byHand: MatchByHand,
  ) {}

  @Post('messages')
  @WithinAccounts()
  @Access('bank')
  @ApiConsumes('text/plain')
  @ApiBody({ schema: { type: 'string' } })
  @Operation({
    summary: 'Apply a message from the bank',
    description:
      'Takes pain.002, pacs.002, pacs.004, camt.052, camt.053 and camt.054, in any version or envelope, and MT940 and BAI2 as `text/plain`.',
    takesXml: true,
    answer: MessageView,
    errors: ['bank_message_invalid'],
  })
  async receive(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @Prepared(PostedMessage) message: Message,
  ): Promise<MessageView> {
    await requireOwnMessages(tx, caller, [message]);
    return this.inbox.receive(tx, caller, message);
  }

  @Post('archives')
  @WithinAccounts()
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
    await requireOwnMessages(
      tx,
      caller,
      members.filter((member) => 'reports' in member),
    );
    return { messages: await this.inbox.receiveArchive(tx, caller, members) };
  }

  @Get('unmatched')
  @Operation({
    summary: 'List what the bank said that matched no payment',
    description: "A statement's entries are lines, and are not listed here.",
    answer: [UnmatchedView],
  })
  async unmatched(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(UnmatchedQuery) query: UnmatchedQuery,
  ): Promise<Page<UnmatchedView>> {
    const items = await pageOfUnmatched(
      this.database.for(tenantId),
      tenantId,
      query,
      query.dismissed === 'true',
    );
    return toPage(items, query, viewUnmatched);
  }

  @Post('unmatched/:id/match')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Apply an unmatched item to a payment',
    answer: MatchView,
    errors: ['already_matched', 'item_dismissed', 'payment_not_submitted', 'item_mismatch'],
  })
  match(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('id', 'unmatched item') id: string,
    @ValidBody(MatchDto) body: MatchDto,
  ): Promise<MatchView> {
    return this.byHand.match(tx, caller, id, lowerCased(body.paymentId));
  }

  @Post('unmatched/:id/unmatch')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Take back the match of an item',
    description:
      'The payment goes back to what it would be without the item, which is listed again.',
    answer: UnmatchedView,
    errors: ['period_closed'],
  })
  unmatch(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('id', 'unmatched item') id: string,
    @EmptyBody() _body: object,
  ): Promise<UnmatchedView> {
    return this.byHand.unmatch(tx, caller, id);
  }

  @Post('unmatched/:id/dismiss')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Put an unmatched item aside',
    description: 'No money moves. It is then listed only with `dismissed=true`.',
    answer: UnmatchedView,
    errors: ['already_matched', 'item_dismissed'],
  })
  async dismiss(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('id', 'unmatched item') id: string,
    @ValidBody(DismissItemDto) { note }: DismissItemDto,
  ): Promise<UnmatchedView> {
    return viewUnmatched(await dismissUnmatched(tx, caller, id, note));
  }

  @Post('unmatched/:id/reopen')
  @Access('admin', 'reconcile')
  @Operation({
    summary: 'Bring back an item that was put aside',
    answer: UnmatchedView,
    errors: ['already_matched'],
  })
  async reopen(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PathParameter('id', 'unmatched item') id: string,
    @EmptyBody() _body: object,
  ): Promise<UnmatchedView> {
    return viewUnmatched(await reopenUnmatched(tx, caller, id));
  }
}
