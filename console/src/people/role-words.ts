import type { Person } from '../api/types';
import { capitalised } from '../format/text';

export type Role = Person['roles'][number];

export const ROLES: Record<Role, string> = {
  viewer: 'only reads',
  preparer: 'makes plans',
  approver: 'approves and executes plans, and releases files',
  accountant: "uploads the bank's statements, and reconciles",
  admin: 'manages people, accounts, rates and the policy',
  payroll: 'sees who is paid in every payroll',
};

export function roleInWords(role: Role): string {
  return `${capitalised(role)}: ${ROLES[role]}`;
}
