import { lazyPart } from '../app/lazy-part';

// The host picker makes these too large for the first load.
export const QueryForm = lazyPart('QueryForm', () => import('./query-form'));
export const ChipForm = lazyPart('ChipForm', () => import('./chip-form'));
