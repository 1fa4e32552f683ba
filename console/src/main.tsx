import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './ui/base.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/client';
import { ignoreSecondClicks } from './forms/second-clicks';
import { router } from './router';
import { readableGreys, theme } from './theme';

ignoreSecondClicks();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={readableGreys} forceColorScheme="light">
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
        {/* Beneath a dialog, whose buttons it would cover on a phone. */}
        <Notifications position="bottom-right" autoClose={5000} limit={3} zIndex={190} />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
