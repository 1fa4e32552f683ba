import {
  type RouteComponent,
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
} from '@tanstack/react-router';
import { HomePage } from './home/home-page';
import { SessionGate } from './session/session-gate';
import { CrashedPage, NotFoundPage } from './shell/fallback-pages';
import type { Search } from './ui/use-search';

const root = createRootRoute({
  component: SessionGate,
  validateSearch: (search: Search): Search => search,
});

// The return type is what lets the compiler check every link and its parameters.
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
function page<Path extends string>(path: Path, component: RouteComponent) {
  return createRoute({ getParentRoute: () => root, path, component });
}

/** The router reloads when a page's script cannot be had, which with no network would end on the browser's own error page. */
const lazy: typeof lazyRouteComponent = (load, name) =>
  lazyRouteComponent(
    () =>
      load().catch((cause: unknown) =>
        Promise.reject(new Error('The page could not be loaded', { cause })),
      ),
    name,
  );

// A new first segment also goes into SECTIONS, in the service's serve-console.ts.
// prettier-ignore
const routeTree = root.addChildren([
  page('/', HomePage),
  page('/sign-in', HomePage),
  page('/approvals', lazy(() => import('./approvals/approvals-page'), 'ApprovalsPage')),
  page('/proposals/$proposalId', lazy(() => import('./approvals/proposal-page'), 'ProposalPage')),
  page('/policy', lazy(() => import('./policy/policy-page'), 'PolicyPage')),
  page('/people', lazy(() => import('./people/people-page'), 'PeoplePage')),
  page('/beneficiaries', lazy(() => import('./beneficiaries/beneficiaries-page'), 'BeneficiariesPage')),
  page('/beneficiaries/$beneficiaryId', lazy(() => import('./beneficiaries/beneficiary-page'), 'BeneficiaryPage')),
  page('/plans', lazy(() => import('./plans/plans-page'), 'PlansPage')),
  page('/plans/new', lazy(() => import('./plans/editor/new-plan-page'), 'NewPlanPage')),
  page('/plans/import', lazy(() => import('./plans/import/import-page'), 'ImportPage')),
  page('/plans/$planId', lazy(() => import('./plans/review/plan-page'), 'PlanPage')),
  page('/payments', lazy(() => import('./payments/payments-page'), 'PaymentsPage')),
  page('/payments/$paymentId', lazy(() => import('./payments/payment-page'), 'PaymentPage')),
  page('/files', lazy(() => import('./files/files-page'), 'FilesPage')),
  page('/reconciliation', lazy(() => import('./reconciliation/overview-page'), 'OverviewPage')),
  page('/reconciliation/$bankAccountId', lazy(() => import('./reconciliation/report-page'), 'ReportPage')),
  page('/accounts', lazy(() => import('./accounts/accounts-page'), 'AccountsPage')),
  page('/expected', lazy(() => import('./cash/expected-page'), 'ExpectedPage')),
  page('/closing', lazy(() => import('./journal/closing-page'), 'ClosingPage')),
  page('/accounts/$name', lazy(() => import('./accounts/account-page'), 'AccountPage')),
  page('/bank-accounts', lazy(() => import('./accounts/bank-accounts-page'), 'BankAccountsPage')),
  page('/rates', lazy(() => import('./accounts/rates-page'), 'RatesPage')),
  page('/history', lazy(() => import('./history/history-page'), 'HistoryPage')),
]);

export const router = createRouter({
  routeTree,
  defaultPreload: 'intent',
  scrollRestoration: true,
  defaultNotFoundComponent: NotFoundPage,
  defaultErrorComponent: CrashedPage,
  // The router would read values as JSON, and turn a search for a long number into a float.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch(search: Search) {
    const given = Object.entries(search).filter((entry): entry is [string, string] => !!entry[1]);
    return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
  },
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
  interface HistoryState {
    /** The cursors of the pages of a list that came before this one. */
    earlierCursors?: string[];
  }
}
