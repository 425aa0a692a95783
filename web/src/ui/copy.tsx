import copy from 'copy-to-clipboard';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button';
import { useStrings } from './strings';
import { toast } from './toast';
import { visibleText } from './visible-text';

/** Copies, also over plain HTTP, and says whether it worked. */
export function useCopy(): (text: string) => void {
  const t = useStrings();
  return (text) => void copy(text).then((done) => (done ? toast(t('copied')) : toast(t('copyFailed'), 'bad')));
}

export function CopyButton({ text, label }: { text: string; label?: string }): ReactNode {
  const t = useStrings();
  const copyText = useCopy();
  return <IconButton size="sm" icon={Copy} label={label ?? t('copy')} onClick={() => copyText(text)} />;
}

/** A command or a secret, with a button that copies it. */
export function CopyBlock({ text, label }: { text: string; label?: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3">
      <code className="min-w-0 flex-1 py-0.5 font-mono text-xs/5 break-all whitespace-pre-wrap">
        {text.split('\n').map(visibleText).join('\n')}
      </code>
      <CopyButton text={text} label={label} />
    </div>
  );
}
