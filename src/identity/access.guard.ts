import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import {
  KEY_SCOPES,
  type RouteAccess,
  type Scope,
  accessOf,
  defaultAccess,
  isForPeople,
  isRead,
} from '../platform/http/access.js';
import { BodyReceiver } from '../platform/http/body/body-receiver.js';
import { requestOf } from '../platform/http/parameters.js';
import { seesAll } from '../rights/rights.js';
import { requireRouteRights } from '../rights/route-rights.js';
import { Authenticator } from './authenticator.js';
import type { Caller } from './caller.js';
import { rolesWithAny } from './people/roles.js';
import { RateLimiter } from './rate-limiter.js';
import { Site } from './sessions/site.js';

/** Guards run before interceptors, so nothing is replayed to a caller who may not see it. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly rateLimiter: RateLimiter,
    private readonly site: Site,
    private readonly bodies: BodyReceiver,
    private readonly database: Database,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = requestOf(context);
    await this.admit(request, accessOf(context.getHandler()) ?? defaultAccess(request.method));
    if (request.caller?.actor.type === 'key' && isForPeople(context.getHandler()))
      throw onlyForPeople();
    // Nothing of the tenant's may stay in a proxy, or in a browser that its user has signed out of.
    if (request.caller?.actor.type === 'person') {
      context.switchToHttp().getResponse<FastifyReply>().header('cache-control', 'no-store');
    }
    if (request.caller && !seesAll(request.caller))
      await requireRouteRights(this.database.for(request.caller.tenantId), request.caller, context);
    await this.bodies.receive(request, request.caller?.tenantId);
    return true;
  }

  /** Sets `request.caller`, or refuses. It needs only the request's headers. */
  async admit(request: FastifyRequest, access: RouteAccess): Promise<void> {
    if (access === 'public') return;
    const caller = (request.caller ??= await this.authenticator.authenticate(request.headers));
    if (caller.actor.type === 'person' && !isRead(request.method))
      this.site.requireOwnOrigin(request);
    await this.rateLimiter.admit(caller.actor.id);
    if (!access.some((scope) => caller.scopes.includes(scope))) throw lacking(caller, access);
  }
}

function lacking({ actor }: Caller, scopes: readonly Scope[]): Refusal {
  if (actor.type === 'person') {
    return new Refusal('forbidden', `This needs the role ${eitherOf(rolesWithAny(scopes))}.`);
  }
  const ofKeys = KEY_SCOPES.filter((scope) => scopes.includes(scope));
  if (ofKeys.length === 0) return onlyForPeople();
  return new Refusal(
    'forbidden',
    `This route needs an API key with the ${eitherOf(ofKeys)} scope.`,
  );
}

function onlyForPeople(): Refusal {
  return new Refusal('forbidden', 'Only a person can do this, never an API key.');
}

function eitherOf(names: string[]): string {
  return names.map((name) => `"${name}"`).join(' or ');
}
