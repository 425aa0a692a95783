import type { Language } from '@fleetfind/contracts';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Theme = 'system' | 'light' | 'dark';

interface Preferences {
  language: Language;
  theme: Theme;
  /** Absent: the gateway's default. */
  model?: string;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ language: navigator.language.startsWith('zh') ? 'zh' : 'en', theme: 'system' }), {
    name: 'fleetfind-preferences',
    version: 1,
  }),
);

export function applyPreferencesToDocument(): void {
  const apply = ({ language, theme }: Preferences): void => {
    document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
    document.documentElement.dataset.theme = theme;
  };
  apply(usePreferences.getState());
  usePreferences.subscribe(apply);
}
