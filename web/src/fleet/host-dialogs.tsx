import type { HostInfo } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { api } from '../session/api';
import { FormDialog } from '../ui/dialog';
import { useLabelsField } from './labels-field';
import { useStrings } from './strings';

interface HostDialogProps {
  host: HostInfo;
  reload: () => Promise<unknown>;
  onClose: () => void;
}

export function LabelsDialog({ host, reload, onClose }: HostDialogProps): ReactNode {
  const t = useStrings();
  const labels = useLabelsField(host.labels);
  const save = async (): Promise<unknown> => api.changeHost(host.name, { labels: labels.read() }).then(reload);
  return (
    <FormDialog title={t('editLabels', { host: host.name })} submitLabel={t('save')} onSubmit={save} onClose={onClose}>
      {labels.field}
    </FormDialog>
  );
}

export function RevokeDialog({ host, reload, onClose }: HostDialogProps): ReactNode {
  const t = useStrings();
  const revoke = (): Promise<unknown> => api.revokeHost(host.name).then(reload);
  return (
    <FormDialog
      danger
      title={t('revokeHost', { host: host.name })}
      submitLabel={t('revoke')}
      onSubmit={revoke}
      onClose={onClose}
    >
      <p>{t('revokeWarning')}</p>
    </FormDialog>
  );
}
