import { type ExecutionContext, createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Author } from '../history/actor.js';
import type { Scope } from '../platform/http/access.js';
import { requestOf } from '../platform/http/parameters.js';
import type { Rights } from '../rights/rights.js';
import type { PersonRole } from './people/roles.js';

/** Who is making a request. */
export interface Caller extends Author, Rights {
  tenantName: string;
  scopes: Scope[];
  /** Only a person has roles. */
  roles?: PersonRole[];
  /** The hash of the secret that the caller presented. */
  credentialHash: string;
}

declare module 'fastify' {
  interface FastifyRequest {
    caller?: Caller;
  }
}

export function callerOf({ caller }: FastifyRequest): Caller {
  if (!caller) throw new Error('A public route has no caller');
  return caller;
}

export const CurrentCaller = createParamDecorator(
  (_data: unknown, context: ExecutionContext): Caller => callerOf(requestOf(context)),
);
