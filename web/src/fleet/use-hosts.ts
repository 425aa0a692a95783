import type { HostInfo } from '@fleetfind/contracts';
import type { SWRResponse } from 'swr';
import { useApi } from '../session/api';

export function useHosts(refreshInterval = 0): SWRResponse<{ hosts: HostInfo[] }, unknown> {
  return useApi('/api/hosts', { refreshInterval });
}
