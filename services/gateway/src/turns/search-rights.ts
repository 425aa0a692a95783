import { FleetfindError, readsContents, type Grant, type Query } from '@fleetfind/contracts';
import { scopeOf } from '../auth/principal';

/** The part of a caller's rights that needs no host. Hosts check it again, with the paths. */
export function checkRights(caller: Grant, query: Query): void {
  if (readsContents(query) && !scopeOf(caller).contents) {
    throw new FleetfindError(
      403,
      'forbidden',
      'A viewer may search names and metadata, but not contents. Ask an admin for the searcher role.',
    );
  }
}
