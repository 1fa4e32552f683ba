import type { ReactNode } from 'react';
import { Notice } from '../ui/notice';

export function HeldFilesNotice(): ReactNode {
  return (
    <Notice tone="warning" title="A held file never leaves by itself">
      It was unsent or unconfirmed when payments were put on hold, and the bank may have it all the
      same. Ask the bank.
      <ul>
        <li>If the bank has it, upload its report or statement, or resolve each payment.</li>
        <li>If not, and it should be paid, release it or ask the operator to send it.</li>
        <li>
          If not, and it should not be paid, cancel its payments or, if it was sent, resolve them as
          not paid.
        </li>
      </ul>
    </Notice>
  );
}
