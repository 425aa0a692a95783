import type { SavedSearch } from '@fleetfind/contracts';
import type { SWRResponse } from 'swr';
import { useApi } from '../session/api';

export function useSavedSearches(): SWRResponse<{ savedSearches: SavedSearch[] }, unknown> {
  return useApi('/api/saved-searches');
}
