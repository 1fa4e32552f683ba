import { Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { PlusIcon, UploadIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMay } from '../session/session';

export function NewPlanButtons(): ReactNode {
  if (!useMay('prepare')) return null;
  return (
    <>
      <Button
        component={Link}
        to="/plans/import"
        variant="default"
        leftSection={<UploadIcon size={14} />}
      >
        Import payments
      </Button>
      <Button component={Link} to="/plans/new" leftSection={<PlusIcon size={14} />}>
        New plan
      </Button>
    </>
  );
}
