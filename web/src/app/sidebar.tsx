import { KeyRound, LogOut, SquarePen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ConversationList } from '../conversation/conversation-list';
import { localMessage } from '../i18n/use-message';
import { signOut, useCan, useMe } from '../session/session';
import { buttonClass, IconButton } from '../ui/button';
import { toast } from '../ui/toast';
import { Contained } from './contained';
import { Logo } from './logo';
import { lazyPart } from './lazy-part';
import { PAGES } from './pages';
import { PreferenceButtons } from './preference-buttons';
import { useStrings } from './strings';

const PasswordDialog = lazyPart('PasswordDialog', () => import('../people/password-dialog'));

const ITEM =
  'flex h-8 items-center gap-2.5 rounded-md px-2.5 text-sm text-muted hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:font-medium aria-[current]:text-ink';

export function Sidebar({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const t = useStrings();
  const me = useMe();
  const can = useCan();
  const [path] = useLocation();
  const [changingPassword, setChangingPassword] = useState(false);
  const linkTo = (name: string): { href: string; onClick?: () => void; 'aria-current'?: 'page' } => ({
    href: `/${name}`,
    onClick: onNavigate,
    'aria-current': path === `/${name}` ? 'page' : undefined,
  });
  return (
    <nav aria-label={t('navigation')} className="flex h-full flex-col gap-3 p-3">
      <div className="flex h-9 shrink-0 items-center pl-1.5">
        <div className="flex-1">
          <Logo />
        </div>
        <PreferenceButtons />
      </div>
      <Link href="/" onClick={onNavigate} className={`${buttonClass()} justify-start gap-2.5 px-2.5!`}>
        <SquarePen />
        {t('newSearch')}
      </Link>
      <div className="flex flex-col gap-px">
        {PAGES.filter(({ requires }) => can(requires)).map(({ name, icon: Icon }) => (
          <Link key={name} {...linkTo(name)} className={ITEM}>
            <Icon />
            {t(name)}
          </Link>
        ))}
      </div>
      <ConversationList onNavigate={onNavigate} />
      <div className="flex items-center gap-1 border-t pt-3">
        <div className="min-w-0 flex-1 pl-2.5">
          <div className="truncate text-sm font-medium">{me.name}</div>
          <div className="text-xs text-muted">{t('role', { role: me.role })}</div>
        </div>
        <IconButton icon={KeyRound} label={t('password')} onClick={() => setChangingPassword(true)} />
        <Contained waiting={null}>
          {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
        </Contained>
        <IconButton
          icon={LogOut}
          label={t('signOut')}
          onClick={() => void signOut().catch((error: unknown) => toast(localMessage(error), 'bad'))}
        />
      </div>
    </nav>
  );
}
