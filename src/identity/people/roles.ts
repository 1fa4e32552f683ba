import { SCOPES, type Scope } from '../../platform/http/access.js';

const SCOPES_BESIDES_READ = {
  viewer: [],
  preparer: ['plans'],
  approver: ['approve', 'execute', 'release'],
  accountant: ['bank', 'reconcile'],
  admin: ['admin'],
  payroll: [],
} satisfies Record<string, Scope[]>;

export type PersonRole = keyof typeof SCOPES_BESIDES_READ;
export const PERSON_ROLES = Object.keys(SCOPES_BESIDES_READ) as PersonRole[];

export function scopesOf(roles: readonly PersonRole[]): Scope[] {
  const granted: Scope[] = roles.flatMap((role) => SCOPES_BESIDES_READ[role]);
  return SCOPES.filter((scope) => scope === 'read' || granted.includes(scope));
}

export function rolesWithAny(scopes: readonly Scope[]): PersonRole[] {
  return PERSON_ROLES.filter((role) => scopesOf([role]).some((scope) => scopes.includes(scope)));
}

/** An approver must see what they approve. */
export function seesPayrolls(roles: readonly PersonRole[]): boolean {
  return roles.includes('approver') || roles.includes('payroll');
}
