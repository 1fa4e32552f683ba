import type { Registered } from '../api/types';
import type { StatusWords } from '../ui/status';

export const BENEFICIARY_STATUSES: Record<Registered['status'], StatusWords> = {
  unverified: { label: 'Not verified', tone: 'warning' },
  verified: { label: 'Verified', tone: 'good' },
  blocked: { label: 'Blocked', tone: 'bad' },
};
