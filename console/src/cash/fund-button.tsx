import { Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useBankAccounts } from '../api/lookups';
import { useMay } from '../session/session';

export function FundButton({ bankAccountId }: { bankAccountId: string }): ReactNode {
  const hasAnother = useBankAccounts().data?.some((one) => one.bankAccountId !== bankAccountId);
  if (!useMay('prepare') || !hasAnother) return null;
  return (
    <Button
      variant="default"
      renderRoot={(props) => <Link to="/plans/new" search={{ fund: bankAccountId }} {...props} />}
    >
      Fund this account
    </Button>
  );
}
