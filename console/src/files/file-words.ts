import type { BankFile } from '../api/types';
import type { StatusWords } from '../ui/status';

export const FILE_STATUSES: Record<BankFile['status'], StatusWords> = {
  queued: { label: 'Queued', tone: 'busy' },
  submitted: { label: 'Sent or released' },
  cancelled: { label: 'Cancelled' },
};

export function statusOfFile({ held, status }: BankFile): StatusWords {
  return held ? { label: 'Held', tone: 'warning' } : FILE_STATUSES[status];
}
