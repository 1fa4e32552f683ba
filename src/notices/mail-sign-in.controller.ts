import { Controller, Post } from '@nestjs/common';
import { ApiBody, ApiProperty, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { SYSTEM_ACTOR } from '../history/actor.js';
import { addressRule } from '../identity/people/email-address.js';
import { lockAddress } from '../identity/people/people.js';
import { recordLink } from '../identity/sessions/sign-in-links.js';
import { Site } from '../identity/sessions/site.js';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import { newId } from '../platform/database/ids.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Access } from '../platform/http/access.js';
import { RequestBody } from '../platform/http/body/request-body.js';
import { Operation } from '../platform/http/operation.js';
import { Reply, UnparsedBody } from '../platform/http/parameters.js';
import { SkipIdempotency } from '../platform/http/skip-idempotency.js';
import { enqueue } from '../platform/jobs/enqueue.js';
import { TaskRegistry } from '../platform/jobs/task-registry.js';
import { Field } from '../platform/validation/field.js';
import { readDto } from '../platform/validation/read-dto.js';
import { Tx } from '../platform/writes/write.js';
import { queueNotices } from './notice-queue.js';

const TASK = 'mail_sign_in_link';
const LINKS_AN_HOUR = 5;
// For each network address, in this process. Behind a proxy everybody shares one.
const REQUESTS = { points: 100, duration: 10 };

const RECENT = statement<{ subject: string }>(
  "SELECT subject FROM notices WHERE person_id = $1 AND kind = 'sign_in' AND created_at BETWEEN now() - interval '1 hour' AND now() + interval '1 minute'",
);

class AskForLinkDto {
  @Field(addressRule) email!: string;
}

class LinkAskedView {
  @ApiProperty({ description: 'It is the same for any address.' }) accepted!: boolean;
}

@ApiTags('People')
@Controller('auth')
export class MailSignInController {
  private readonly requests = new RateLimiterMemory(REQUESTS);

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly site: Site,
    tasks: TaskRegistry,
  ) {
    tasks.register({
      name: TASK,
      lane: 'main',
      run: (asked: { email: string; id: string }) => this.queueLink(asked),
    });
  }

  /** It only queues a job, and never looks at who exists, so neither its answer nor its time can tell. */
  @Post('email')
  @Access('public')
  @SkipIdempotency()
  @Operation({
    summary: 'Ask for a sign-in link by mail',
    description:
      'A person who has been added gets one, at most five times an hour. It needs `MAIL_SIGN_IN`.',
    status: 202,
    answer: LinkAskedView,
    errors: ['validation_failed', 'forbidden', 'not_found', 'rate_limited', 'unavailable'],
  })
  @ApiBody({ type: AskForLinkDto })
  async ask(
    @Tx() tx: Transaction,
    @UnparsedBody() body: RequestBody,
    @Reply() { request }: FastifyReply,
  ): Promise<LinkAskedView> {
    if (!this.settings.mailSignIn)
      throw new Refusal('not_found', 'Signing in by mail is not turned on.');
    this.site.refuseOtherOrigin(request);
    const { email } = readDto(AskForLinkDto, body.json());
    await this.requests.consume(request.ip).catch(() => {
      throw new Refusal('rate_limited', 'Too many links have been asked for from this address.');
    });
    enqueue(tx, TASK, { email, id: newId() });
    return { accepted: true };
  }

  private queueLink({ email, id }: { email: string; id: string }): Promise<void> {
    return this.database.transaction(async (tx) => {
      const person = await lockAddress(tx, email);
      const recent = person ? await tx.query(RECENT, [person.id]) : [];
      if (!person || recent.length >= LINKS_AN_HOUR || recent.some(({ subject }) => subject === id))
        return;
      recordLink(tx, { tenantId: person.tenantId, actor: SYSTEM_ACTOR }, person);
      queueNotices(tx, [{ personId: person.id, kind: 'sign_in', subject: id }]);
    });
  }
}
