// One browser and one service for all the flows, which stand in the files beside this one.
import { describe, test } from 'vitest';
import { NO_BROWSER, findChromium } from '../support/browser.ts';
import { administering } from './administering.ts';
import { banksWord } from './banks-word.ts';
import { cash } from './cash.ts';
import { everyPage } from './every-page.ts';
import { exactlyOnce } from './exactly-once.ts';
import { useConsole } from './fixture.ts';
import { holding } from './holding.ts';
import { paying } from './paying.ts';
import { reconciling } from './reconciling.ts';
import { repeats } from './repeats.ts';
import { serving } from './serving.ts';
import { signingIn } from './signing-in.ts';

const it = useConsole();
describe('serving', () => serving(it));

if (findChromium()) {
  describe('every page', () => everyPage(it));
  describe('signing in', () => signingIn(it));
  describe('paying', () => paying(it));
  describe('exactly once', () => exactlyOnce(it));
  describe('repeated invoices', () => repeats(it));
  describe('reconciling', () => reconciling(it));
  describe("the bank's word", () => banksWord(it));
  describe('cash and closing', () => cash(it));
  describe('administering', () => administering(it));
  // Last, since a hold leaves the sample group's files held too.
  describe('the hold', () => holding(it));
} else {
  console.warn(`The console's flows are skipped. ${NO_BROWSER}`);
  test.skip(`the flows in a browser: ${NO_BROWSER}`);
}
