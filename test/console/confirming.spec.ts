import { describe, test } from 'vitest';
import { NO_BROWSER, findChromium } from '../support/browser.ts';
import { controls } from './controls.ts';
import { figures } from './figures.ts';
import { useConsole } from './fixture.ts';
import { importing } from './importing.ts';
import { mending } from './mending.ts';
import { rights } from './rights.ts';
import { staleScreens } from './stale-screens.ts';
import { typing } from './typing.ts';
import { warnings } from './warnings.ts';
import { words } from './words.ts';

// What a person confirms is what happens. These have a browser and a service of their own, to run beside the other flows.
if (findChromium()) {
  const it = useConsole();
  describe('warnings', () => warnings(it));
  describe('stale screens', () => staleScreens(it));
  describe('figures', () => figures(it));
  describe('typing', () => typing(it));
  describe('words', () => words(it));
  describe('controls', () => controls(it));
  describe('rights', () => rights(it));
  describe('importing', () => importing(it));
  describe('mending a plan', () => mending(it));
} else test.skip(`the flows in a browser: ${NO_BROWSER}`);
