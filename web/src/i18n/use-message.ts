import { messageOf, translateMessage } from '@fleetfind/contracts';
import { usePreferences } from '../app/preferences';
import { useLanguage } from './define-strings';

/** For event handlers: what an error says, in the reader's language. */
export const localMessage = (error: unknown): string =>
  translateMessage(messageOf(error), usePreferences.getState().language);

/** The same for what stays on the page, and must follow a change of language. */
export function useMessage(): (errorOrReason: unknown) => string {
  const language = useLanguage();
  return (errorOrReason) => translateMessage(messageOf(errorOrReason), language);
}
