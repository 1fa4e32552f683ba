import { Button, Stack, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode, SyntheticEvent } from 'react';
import { api } from '../api/client';
import { causeOf } from '../api/refusal-words';
import { Notice } from '../ui/notice';

export function MailSignIn({ isMain }: { isMain: boolean }): ReactNode {
  const asking = useMutation({
    networkMode: 'always',
    mutationFn: (email: string) => api.POST('/auth/email', { body: { email } }),
  });

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!asking.isPending) asking.mutate(new FormData(event.currentTarget).get('email') as string);
  }

  return (
    <form onSubmit={submit}>
      <Stack gap="sm">
        <TextInput
          name="email"
          label="Email address"
          inputMode="email"
          autoComplete="email"
          required
          withAsterisk={false}
          error={asking.error && causeOf(asking.error)}
        />
        <Button
          type="submit"
          size="sm"
          variant={isMain ? 'filled' : 'default'}
          loading={asking.isPending}
        >
          Send me a link
        </Button>
        {asking.isSuccess && (
          <Notice tone="good" title="Look in your mail">
            If {asking.variables} has been added here, a link is on its way. At most five are sent
            in an hour.
          </Notice>
        )}
      </Stack>
    </form>
  );
}
