import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Cash } from '../cash/cash';
import { NewPlanButtons } from '../plans/new-plan-buttons';
import { useMe } from '../session/session';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { FirstSteps } from './first-steps';
import { Waiting } from './waiting';

export function HomePage(): ReactNode {
  return (
    <Page title="Home" actions={<NewPlanButtons />}>
      <NoControls />
      <FirstSteps />
      <Cash />
      <Waiting />
    </Page>
  );
}

function NoControls(): ReactNode {
  const { secondPerson, fourEyes } = useMe().controls;
  if (secondPerson || fourEyes) return null;
  return (
    <Notice
      tone="warning"
      title="No control is on"
      action={
        <Link to="/policy" className="inline-link">
          See the policy
        </Link>
      }
    >
      One person, or one API key, can make a plan and pay it with nobody else's approval.
    </Notice>
  );
}
