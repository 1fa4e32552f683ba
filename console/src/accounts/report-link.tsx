import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { BankAccount } from '../api/types';

/** Makes a bank account's row lead to its reconciliation report. */
export function ReportLink({
  to: { bankAccountId },
  children,
}: {
  to: BankAccount;
  children: ReactNode;
}): ReactNode {
  return (
    <Link className="row-link" to="/reconciliation/$bankAccountId" params={{ bankAccountId }}>
      {children}
    </Link>
  );
}
