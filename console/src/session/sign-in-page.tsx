import { Button, Center, Paper, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { api, useApi } from '../api/client';
import { problemIn } from '../api/errors';
import { causeOf } from '../api/refusal-words';
import { Brand } from '../shell/brand';
import { Placeholder } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { useSearch } from '../ui/use-search';
import { MailSignIn } from './mail-sign-in';
import { useSession, wasSignedIn } from './session';

export function SignInFrame({ children }: { children: ReactNode }): ReactNode {
  return (
    <Center component="main" mih="100dvh" bg="var(--wash)" p="md">
      <Paper withBorder radius={12} p={28} w={420} maw="100%">
        <Stack gap="md">
          <Brand />
          {children}
        </Stack>
      </Paper>
    </Center>
  );
}

/** `token` is that of the link that was opened, if one was. */
export function SignInPage({ token }: { token: string }): ReactNode {
  useDocumentTitle('Sign in · CurrenciCombo');
  const [pasted, setPasted] = useState('');
  const [{ error: providerError }] = useSearch();
  const me = useSession().data;
  const attempt = useSignIn(pasted || token);
  const { oidc: hasProvider, email: hasMail } = useApi('get', '/auth/methods').data ?? {};

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const link = new FormData(event.currentTarget).get('link') as string;
    const given = link.trim().replace(/^.*#/, '');
    if (given === pasted && given) void attempt.refetch();
    setPasted(given);
  }

  if (token && !attempt.error && !pasted) {
    return (
      <SignInFrame>
        <Placeholder />
      </SignInFrame>
    );
  }
  return (
    <SignInFrame>
      <Title order={1} fz={20}>
        Sign in
      </Title>
      {me === null && wasSignedIn() && !attempt.error && (
        <Notice tone="warning" title="Your session has ended">
          A session ends after 12 hours, on signing out in any tab, and when a person is removed.
          What you typed is kept in this tab until you have signed in again.
        </Notice>
      )}
      {attempt.error && (
        <Notice tone="bad" title="That link did not sign you in">
          {problemIn(attempt.error)?.status === 401
            ? 'A link works once, and for 15 minutes. Ask for a new one.'
            : causeOf(attempt.error)}
        </Notice>
      )}
      {providerError && (
        <Notice tone="bad" title="Your company account did not sign you in">
          {providerError === 'provider_unavailable'
            ? "Your company's sign-in service could not be reached. Try again shortly."
            : 'Only people who have been added here can sign in. Ask whoever runs this service.'}
        </Notice>
      )}
      {me && (
        <Button component="a" href="/" size="sm" variant="light">
          Go on as {me.actor.name}
        </Button>
      )}
      {hasProvider && (
        <Button component="a" href="/auth/oidc" size="sm">
          Sign in with your company account
        </Button>
      )}
      {hasMail && <MailSignIn isMain={!hasProvider} />}
      <form onSubmit={submit}>
        <Stack gap="sm">
          <TextInput
            name="link"
            label="Sign-in link"
            autoComplete="off"
            required
            withAsterisk={false}
          />
          <Button
            type="submit"
            size="sm"
            variant={hasProvider || hasMail ? 'default' : 'filled'}
            loading={attempt.isFetching}
          >
            Continue
          </Button>
        </Stack>
      </form>
      <Text size="xs" c="dimmed">
        There are no passwords. Open or paste a link from{' '}
        {hasMail ? 'your mail' : 'whoever runs this service'}. You will come back to where you were.
      </Text>
    </SignInFrame>
  );
}

/** A query, because a link works once: however often this renders, its token is sent one time. */
function useSignIn(token: string): {
  error: Error | null;
  isFetching: boolean;
  refetch: () => unknown;
} {
  return useQuery({
    queryKey: ['sign-in', token],
    enabled: token !== '',
    staleTime: Infinity,
    retry: false,
    refetchOnWindowFocus: false,
    async queryFn() {
      await api.POST('/auth/link', { body: { token } });
      // A new page load, so that nothing that someone else has read stays in memory.
      location.replace('/');
      return true;
    },
  });
}
