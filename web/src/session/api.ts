import { browserTransport, FleetfindClient, type Transport } from '@fleetfind/client';
import useSWR, { type SWRConfiguration, type SWRResponse } from 'swr';
import { listenInWorker } from './listen-in-worker';
import { endSession } from './session-store';

/** Whichever request learns that the sign-in is over, the whole console goes to the sign-in page. */
const transport: Transport = {
  listen: listenInWorker,
  async send(request) {
    const reply = await browserTransport.send(request);
    if (reply.status === 401 && request.url !== '/api/sign-in') endSession();
    return reply;
  },
};

export const api = new FleetfindClient({ transport });

/** The JSON at `path`, cached and kept fresh. Nothing is loaded while `path` is null. */
export function useApi<Reply>(path: string | null, options?: SWRConfiguration<Reply>): SWRResponse<Reply, unknown> {
  return useSWR<Reply, unknown>(path, (url: string) => api.request<Reply>('GET', url), options);
}
