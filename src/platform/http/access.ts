import { ApiExtension } from '@nestjs/swagger';

/** What an API key can be given. */
export const KEY_SCOPES = [
  'read',
  'plans',
  'execute',
  'bank',
  'admin',
  'release',
  'reconcile',
] as const;
/** Only a person can approve. */
export const SCOPES = [...KEY_SCOPES, 'approve'] as const;
export type Scope = (typeof SCOPES)[number];

/** Any one of the scopes opens the route. */
export type RouteAccess = readonly Scope[] | 'public';
export const SCOPES_EXTENSION = 'x-scopes';

export function isRead(method: string): boolean {
  return method === 'GET' || method === 'HEAD';
}

/** What a route needs when it does not say. */
export function defaultAccess(method: string): RouteAccess {
  return isRead(method) ? ['read'] : ['admin'];
}

const accessByHandler = new WeakMap<object, RouteAccess>();

export function accessOf(handler: object): RouteAccess | undefined {
  return accessByHandler.get(handler);
}

/** Names the scopes of which a route needs one, or opens it to anybody. */
export function Access(...scopes: ['public'] | [Scope, ...Scope[]]): MethodDecorator {
  const access = scopes[0] === 'public' ? 'public' : (scopes as Scope[]);
  return (controller, method, descriptor) => {
    accessByHandler.set(descriptor.value as object, access);
    ApiExtension(SCOPES_EXTENSION, access)(controller, method, descriptor);
  };
}

const forPeople = new WeakSet<object>();

/** The same, for a route that no API key opens, whatever its scopes. */
export function ForPeople(scope: Scope): MethodDecorator {
  return (controller, method, descriptor) => {
    forPeople.add(descriptor.value as object);
    Access(scope)(controller, method, descriptor);
  };
}

export function isForPeople(handler: object): boolean {
  return forPeople.has(handler);
}
