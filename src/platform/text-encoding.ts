import { isAscii, isUtf8 } from 'node:buffer';

/** What a text file that declares nothing is in. Whatever is no Unicode is taken for Windows-1252, which holds Latin-1. */
export function encodingOf(bytes: Buffer): 'utf-8' | 'utf-16' | 'windows-1252' {
  const opening = bytes.toString('latin1', 0, 256);
  // A byte order mark, or the zero bytes that UTF-16 puts between Latin letters.
  if (/^\xff\xfe|^\xfe\xff|(\0[ -~]){3}/.test(opening)) return 'utf-16';
  // UTF-8 that is cut short inside its last letter is still UTF-8.
  const whole = bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1);
  const isUnicode = opening.startsWith('\xef\xbb\xbf') || isUtf8(isAscii(whole) ? bytes : whole);
  return isUnicode ? 'utf-8' : 'windows-1252';
}
