import { downloadPath, exportPath, fileOf } from '@fleetfind/client';
import { FleetfindError, type FileRequest } from '@fleetfind/contracts';
import { useEffect } from 'react';
import { localMessage } from '../i18n/use-message';
import { api } from '../session/api';
import { download } from '../ui/download';
import { toast } from '../ui/toast';
import type { FileTarget } from './search-view';
import { useStrings } from './strings';
import type { Turn, TurnSnapshot } from './turn';

/** A browser does not say why a download failed, so the host is asked first whether it will give the file. */
async function downloadFile(file: FileRequest): Promise<void> {
  const refusal = await api.preview({ ...file, before: 0, after: 0 }).catch((error: unknown) => error);
  if (refusal instanceof FleetfindError && refusal.code !== 'corrupt') toast(localMessage(refusal), 'bad');
  else download(downloadPath(file));
}

/** Does what the request asked to be done with its hits, once the search has ended. The gateway saves searches. */
export function useTurnActions(
  turn: Turn,
  { turnId, state }: TurnSnapshot,
  openFile: (target: FileTarget) => void,
): void {
  const t = useStrings();
  useEffect(() => {
    const outcome = state.done?.outcome;
    if (!turnId || !outcome || !turn.takeActions() || outcome === 'cancelled' || outcome === 'failed') return;
    for (const { action, hits, query } of state.searches) {
      const [hit] = hits;
      if (action?.kind === 'export') download(exportPath(turnId, action.format));
      else if (!action || action.kind === 'save' || !hit) continue;
      else if (hits.length > 1) toast(t('pickOne', { count: hits.length }), 'accent');
      else if (action.kind === 'download') void downloadFile(fileOf(hit));
      else {
        const match = action.line ? { line: action.line } : hit.matches?.[0];
        openFile({ ...hit, match, encoding: query.content?.encoding });
      }
    }
  }, [turn, turnId, state, openFile, t]);
}
