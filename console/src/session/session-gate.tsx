import { Outlet, useLocation, useRouter } from '@tanstack/react-router';
import { type ReactNode, useEffect } from 'react';
import { Shell } from '../shell/shell';
import { Loaded } from '../ui/loaded';
import { rememberPlace, takePlace } from './return-to';
import { MeContext, useSession } from './session';
import { SignInFrame, SignInPage } from './sign-in-page';

/** Shows the page to someone who is signed in, and asks anyone else to, at the same address. */
export function SessionGate(): ReactNode {
  const session = useSession();
  const { pathname, href, hash } = useLocation();
  const { history } = useRouter();
  const isSignInPage = pathname === '/sign-in';
  const isSignedIn = session.data === undefined ? undefined : session.data !== null;

  useEffect(() => {
    if (isSignedIn === false && !isSignInPage && pathname !== '/') rememberPlace(href);
    if (!isSignedIn || isSignInPage) return;
    // Both ways of signing in end at the home page.
    const place = takePlace();
    if (place && pathname === '/') history.replace(place);
  }, [isSignedIn, isSignInPage, pathname, href, history]);

  if (isSignInPage || session.data === null) {
    const token = isSignInPage ? hash : '';
    // Another link starts afresh, whatever became of the last.
    return <SignInPage key={token} token={token} />;
  }
  if (session.data === undefined) {
    return (
      <SignInFrame>
        <Loaded query={session}>{() => null}</Loaded>
      </SignInFrame>
    );
  }
  return (
    <MeContext value={session.data}>
      <Shell key={session.data.actor.id}>
        <Outlet />
      </Shell>
    </MeContext>
  );
}
