import type { Language } from '@fleetfind/contracts';
import { createTranslator } from 'use-intl/core';
import { usePreferences } from '../app/preferences';

export type Translate<Messages extends Record<string, string>> = ReturnType<typeof createTranslator<Messages>>;

export function useLanguage(): Language {
  return usePreferences(({ language }) => language);
}

/**
 * Makes a feature's translation hook from its ICU messages. Keys and arguments are typed from the English ones, and
 * the Chinese must have the same keys.
 */
export function defineStrings<const Messages extends Record<string, string>>(
  en: Messages,
  zh: NoInfer<Record<keyof Messages, string>>,
): () => Translate<Messages> {
  const translators = {
    en: createTranslator<Messages>({ locale: 'en', messages: en }),
    zh: createTranslator<Messages>({ locale: 'zh', messages: zh as Messages }),
  };
  return function useStrings() {
    return translators[useLanguage()];
  };
}
