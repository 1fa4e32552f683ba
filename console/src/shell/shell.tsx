import { Burger, Button, Stack, Text } from '@mantine/core';
import { Link, useLocation } from '@tanstack/react-router';
import {
  ArrowLeftRightIcon,
  CalendarClockIcon,
  CircleCheckIcon,
  ContactIcon,
  FileTextIcon,
  HistoryIcon,
  HouseIcon,
  LandmarkIcon,
  ListChecksIcon,
  LockIcon,
  ScaleIcon,
  SendIcon,
  ShieldCheckIcon,
  UsersIcon,
  WalletIcon,
} from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { firstFewOf } from '../format/text';
import { ActionError } from '../forms/action-error';
import { useAction } from '../forms/use-action';
import { signOut, useMay, useMe } from '../session/session';
import { Brand } from './brand';
import { HoldBanner } from './hold-banner';
import { UnansweredActions } from './unanswered-actions';
import './shell.css';

const SECTIONS = [
  { to: '/', label: 'Home', Icon: HouseIcon },
  { to: '/approvals', label: 'Approvals', Icon: CircleCheckIcon },
  { to: '/plans', label: 'Plans', Icon: ListChecksIcon, startsGroup: true },
  { to: '/payments', label: 'Payments', Icon: SendIcon },
  { to: '/files', label: 'Bank files', Icon: FileTextIcon },
  { to: '/expected', label: 'Expected money', Icon: CalendarClockIcon, startsGroup: true },
  { to: '/reconciliation', label: 'Reconciliation', Icon: ScaleIcon },
  { to: '/closing', label: 'Closing', Icon: LockIcon },
  { to: '/accounts', label: 'Accounts', Icon: WalletIcon, startsGroup: true },
  { to: '/bank-accounts', label: 'Bank accounts', Icon: LandmarkIcon },
  { to: '/beneficiaries', label: 'Beneficiaries', Icon: ContactIcon },
  { to: '/rates', label: 'Rates', Icon: ArrowLeftRightIcon },
  { to: '/policy', label: 'Policy', Icon: ShieldCheckIcon, startsGroup: true },
  { to: '/people', label: 'People', Icon: UsersIcon },
  { to: '/history', label: 'History', Icon: HistoryIcon },
] as const;

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [isMenuOpen, setMenuOpen] = useState(false);
  const pathname = useLocation({ select: (place) => place.pathname });
  const seesAll = useMay('seeAll');
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(pathname);

  // As after a page load, the keyboard and a screen reader go on from the new page's start.
  useEffect(() => {
    if (shownPath.current !== pathname) main.current?.focus({ preventScroll: true });
    shownPath.current = pathname;
  }, [pathname]);

  return (
    <div className="shell">
      <header className="sidebar">
        <a className="skip-link" href="#content">
          Skip to content
        </a>
        <div className="sidebar-content">
          <div className="sidebar-top">
            <Brand />
            <Burger
              hiddenFrom="md"
              size="sm"
              aria-label="Menu"
              aria-expanded={isMenuOpen}
              opened={isMenuOpen}
              onClick={() => setMenuOpen(!isMenuOpen)}
            />
          </div>
          <div className="menu" data-open={isMenuOpen || undefined}>
            <nav aria-label="Sections" onClick={() => setMenuOpen(false)}>
              {SECTIONS.filter(({ to }) => seesAll || to !== '/people').map(
                ({ to, label, Icon, ...section }) => (
                  <Link key={to} to={to} data-starts-group={'startsGroup' in section || undefined}>
                    <Icon size={16} strokeWidth={1.75} />
                    {label}
                  </Link>
                ),
              )}
            </nav>
            <SignedInAs />
          </div>
        </div>
      </header>
      <main id="content" className="content" tabIndex={-1} ref={main}>
        <HoldBanner />
        <UnansweredActions key={pathname} />
        {children}
      </main>
    </div>
  );
}

function SignedInAs(): ReactNode {
  const { actor, tenant, roles, accounts } = useMe();
  const { run, isRunning, failure } = useAction();
  return (
    <Stack gap={8} p={8}>
      <div>
        <Text size="sm" fw={500} truncate title={actor.name}>
          {actor.name}
        </Text>
        <Text size="xs" c="dimmed">
          {roles.join(', ')} at {tenant}
          {accounts && `, for ${firstFewOf(accounts)}`}
        </Text>
      </div>
      <Button variant="default" loading={isRunning} onClick={() => void run(signOut)}>
        Sign out
      </Button>
      <ActionError failure={failure} />
    </Stack>
  );
}
