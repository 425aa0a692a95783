import { Dialog as BaseDialog } from '@base-ui/react/dialog';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from './button';
import { ErrorNotice } from './notice';
import { useStrings } from './strings';
import { useAction } from './use-action';

const CENTRED = 'top-1/2 left-1/2 max-h-[calc(100dvh-2rem)] w-[calc(100vw-1.5rem)] -translate-1/2';
const SIZES = {
  sm: `${CENTRED} max-w-md`,
  md: `${CENTRED} max-w-2xl`,
  lg: `${CENTRED} max-w-4xl`,
  /** The window's full height at its right edge. The body has no padding, and scrolls by itself. */
  panel: 'inset-y-0 right-0 w-full max-w-5xl rounded-none',
};

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof SIZES;
  footer?: ReactNode;
  onClose: () => void;
  /** Makes body and footer one form. */
  onSubmit?: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, size = 'sm', footer, onClose, onSubmit, children } = props;
  const t = useStrings();
  const body = (
    <>
      <div className={clsx('flex min-h-0 flex-1 flex-col', size !== 'panel' && 'gap-4 overflow-y-auto p-5 *:shrink-0')}>
        {children}
      </div>
      {footer && <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
    </>
  );
  return (
    // A stray click must not discard what was typed, or a secret that is shown once.
    <BaseDialog.Root open onOpenChange={onClose} disablePointerDismissal={size !== 'panel'}>
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className="fixed inset-0 bg-scrim" />
        <BaseDialog.Popup className={clsx('floating fixed flex flex-col', SIZES[size])}>
          <div className="border-b py-4 pr-14 pl-5 wrap-anywhere">
            <BaseDialog.Title className="font-semibold">{title}</BaseDialog.Title>
            {description && (
              <BaseDialog.Description className="text-sm text-muted">{description}</BaseDialog.Description>
            )}
          </div>
          {onSubmit ? (
            <form
              className="contents"
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                onSubmit();
              }}
            >
              {body}
            </form>
          ) : (
            body
          )}
          {/* Last, so that the first field has the focus when the dialog opens. */}
          <IconButton icon={X} label={t('close')} onClick={onClose} className="absolute top-3 right-3" />
        </BaseDialog.Popup>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}

interface FormDialogProps extends Pick<DialogProps, 'title' | 'description' | 'size' | 'onClose' | 'children'> {
  submitLabel: string;
  danger?: boolean;
  /** The dialog closes when this resolves, and shows the error when it rejects. */
  onSubmit: () => Promise<unknown>;
}

/** A form, or with `danger` and a sentence as its children, a confirmation. */
export function FormDialog({ submitLabel, danger, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const t = useStrings();
  const submit = useAction(() => onSubmit().then(dialog.onClose));
  const footer = (
    <>
      <Button onClick={dialog.onClose}>{t('cancel')}</Button>
      <Button type="submit" variant={danger ? 'danger' : 'primary'} disabled={submit.busy}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} footer={footer} onSubmit={submit.run}>
      {children}
      <ErrorNotice error={submit.error} />
    </Dialog>
  );
}
