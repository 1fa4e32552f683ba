import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { BodyReceiver } from '../platform/http/body/body-receiver.js';
import { AccessGuard } from './access.guard.js';
import { Authenticator } from './authenticator.js';
import { MeController } from './me.controller.js';
import { OidcSignIn } from './oidc/oidc-sign-in.js';
import { OidcController } from './oidc/oidc.controller.js';
import { RateLimiter } from './rate-limiter.js';
import { SignInLimiter } from './sessions/sign-in-limiter.js';
import { SignInController } from './sessions/sign-in.controller.js';
import { Site } from './sessions/site.js';

@Module({
  controllers: [MeController, SignInController, OidcController],
  providers: [
    Site,
    SignInLimiter,
    OidcSignIn,
    Authenticator,
    RateLimiter,
    BodyReceiver,
    { provide: APP_GUARD, useClass: AccessGuard },
  ],
  exports: [Authenticator, Site],
})
export class AuthModule {}
