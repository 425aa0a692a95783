import type { KeyboardEvent } from 'react';

/** Safari ends a composition before it sends that Enter, and marks it only by this key code. */
const IME_KEY_CODE = 229;

/** Whether the key belongs to an input method, such as pinyin. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
}
