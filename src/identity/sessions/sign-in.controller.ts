import { Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Settings } from '../../platform/config/settings.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Access } from '../../platform/http/access.js';
import { Operation } from '../../platform/http/operation.js';
import { Reply, ValidBody } from '../../platform/http/parameters.js';
import { SkipIdempotency } from '../../platform/http/skip-idempotency.js';
import { Tx } from '../../platform/writes/write.js';
import { MeView, viewMe } from '../me.view.js';
import { SESSION_SECONDS, endSession, openSession } from './sessions.js';
import { SignInLimiter } from './sign-in-limiter.js';
import { useSignInLink } from './sign-in-links.js';
import { SignInLinkDto, SignInMethodsView, SignedOutView } from './sign-in.dto.js';
import { Site } from './site.js';

/** An Idempotency-Key belongs to a tenant, and these routes have none. Nor may a session be replayed. */
@ApiTags('People')
@Controller('auth')
export class SignInController {
  constructor(
    private readonly settings: Settings,
    private readonly site: Site,
    private readonly limiter: SignInLimiter,
  ) {}

  @Get('methods')
  @Access('public')
  @Operation({ summary: 'Read how people can sign in, besides by link', answer: SignInMethodsView })
  methods(): SignInMethodsView {
    return { oidc: this.settings.oidc !== undefined, email: this.settings.mailSignIn };
  }

  @Post('link')
  @Access('public')
  @SkipIdempotency()
  @Operation({
    summary: 'Sign in with a one-time link',
    description: 'Sets the session cookie.',
    answer: MeView,
    errors: ['validation_failed', 'unauthorized', 'forbidden', 'rate_limited', 'unavailable'],
  })
  async link(
    @Tx() tx: Transaction,
    @ValidBody(SignInLinkDto) { token }: SignInLinkDto,
    @Reply() reply: FastifyReply,
  ): Promise<MeView> {
    const { request } = reply;
    this.site.refuseOtherOrigin(request);
    const person = await this.limiter.attempt(request.ip, () => useSignInLink(tx, token));
    const session = openSession(tx, person, 'link');
    tx.afterCommit(() => this.site.setCookie(reply, 'session', session.token, SESSION_SECONDS));
    return viewMe(tx, session.caller);
  }

  @Post('sign-out')
  @Access('public')
  @SkipIdempotency()
  @Operation({
    summary: 'End the session, if there is one',
    answer: SignedOutView,
    errors: ['forbidden', 'unavailable'],
  })
  async signOut(@Tx() tx: Transaction, @Reply() reply: FastifyReply): Promise<SignedOutView> {
    const token = this.site.readCookie(reply.request.headers, 'session');
    if (token !== undefined) {
      this.site.refuseOtherOrigin(reply.request);
      await endSession(tx, token);
      tx.afterCommit(() => this.site.clearCookie(reply, 'session'));
    }
    return { signedOut: true };
  }
}
