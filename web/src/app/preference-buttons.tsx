import { Moon, Sun, SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui/button';
import { usePreferences } from './preferences';
import { useStrings } from './strings';

const THEMES = {
  system: { icon: SunMoon, next: 'dark' },
  dark: { icon: Moon, next: 'light' },
  light: { icon: Sun, next: 'system' },
} as const;

export function PreferenceButtons(): ReactNode {
  const t = useStrings();
  const { language, theme } = usePreferences();
  const other = language === 'zh' ? 'en' : 'zh';
  return (
    <>
      <Button variant="ghost" size="sm" lang={other} onClick={() => usePreferences.setState({ language: other })}>
        {other === 'zh' ? '中文' : 'English'}
      </Button>
      <IconButton
        icon={THEMES[theme].icon}
        label={t('theme', { theme })}
        onClick={() => usePreferences.setState({ theme: THEMES[theme].next })}
      />
    </>
  );
}
