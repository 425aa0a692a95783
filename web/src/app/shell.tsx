import { Dialog } from '@base-ui/react/dialog';
import { Menu, SquarePen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ConversationPage } from '../conversation/conversation-page';
import { useCan } from '../session/session';
import { buttonClass, IconButton } from '../ui/button';
import { Page } from '../ui/page';
import { Contained } from './contained';
import { Logo } from './logo';
import { PAGES } from './pages';
import { Sidebar } from './sidebar';
import { useStrings } from './strings';

export function Shell(): ReactNode {
  const t = useStrings();
  const [path] = useLocation();
  const [drawerOpen, setDrawerOpen] = useState(false);
  return (
    <div className="flex h-dvh bg-canvas max-md:flex-col">
      <a href="#content" className={`${buttonClass()} fixed top-2 left-2 z-10 not-focus:-translate-y-16`}>
        {t('skip')}
      </a>
      <div className="w-60 shrink-0 max-md:hidden">
        <Sidebar />
      </div>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-2 md:hidden">
        <IconButton icon={Menu} label={t('navigation')} onClick={() => setDrawerOpen(true)} />
        <Logo />
        <Link href="/" aria-label={t('newSearch')} className={`${buttonClass({ variant: 'ghost' })} ml-auto`}>
          <SquarePen />
        </Link>
      </header>
      <Dialog.Root open={drawerOpen} onOpenChange={setDrawerOpen}>
        <Dialog.Portal>
          <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
          <Dialog.Popup aria-label={t('navigation')} className="fixed inset-y-0 left-0 w-72 bg-canvas shadow-float">
            <Sidebar onNavigate={() => setDrawerOpen(false)} />
          </Dialog.Popup>
        </Dialog.Portal>
      </Dialog.Root>
      <main
        id="content"
        tabIndex={-1}
        className="flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden bg-surface outline-none md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card"
      >
        <Contained key={path}>
          <CurrentPage path={path} />
        </Contained>
      </main>
    </div>
  );
}

function CurrentPage({ path }: { path: string }): ReactNode {
  const t = useStrings();
  const can = useCan();
  if (path === '/') return <ConversationPage />;
  const page = PAGES.find(({ name, requires }) => [`/${name}`, `/${name}/`].includes(path) && can(requires));
  if (page) return <page.Component />;
  return (
    <Page title={t('notFound')} description={t('notFoundHint')}>
      <Link href="/" className={`${buttonClass()} self-start`}>
        {t('newSearch')}
      </Link>
    </Page>
  );
}
