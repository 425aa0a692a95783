import { downloadPath, fileOf } from '@fleetfind/client';
import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FileTarget } from '../turn/search-view';
import { Button, buttonClass } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { HostName } from '../ui/host-name';
import { visibleText } from '../ui/visible-text';
import { FileLines } from './file-lines';
import { useStrings } from './strings';
import type { Position } from './use-file-window';

export function FilePreview({ target, onClose }: { target: FileTarget; onClose: () => void }): ReactNode {
  const t = useStrings();
  const [{ start, jumps }, setJump] = useState<{ start?: Position; jumps: number }>({
    start: target.match?.line ? target.match : undefined,
    jumps: 0,
  });
  const [typed, setTyped] = useState('');

  const footer = (
    <>
      <label className="flex items-center gap-2 text-xs text-muted">
        {t('goToLine')}
        <input
          type="number"
          min={1}
          required
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          className="control w-24"
        />
      </label>
      <Button type="submit" className="mr-auto">
        {t('go')}
      </Button>
      <a href={downloadPath(fileOf(target))} download className={buttonClass()}>
        <Download />
        {t('download')}
      </a>
    </>
  );
  return (
    <Dialog
      size="panel"
      title={<span className="font-mono text-sm">{visibleText(target.file)}</span>}
      description={<HostName host={target.host} />}
      footer={footer}
      onClose={onClose}
      onSubmit={() => setJump({ start: { line: Number(typed) }, jumps: jumps + 1 })}
    >
      <FileLines key={jumps} target={target} start={start} />
    </Dialog>
  );
}
