import { lazy } from 'react';

// The host picker makes these too large for the first load.
export const QueryForm = lazy(async () => ({ default: (await import('./query-form')).QueryForm }));
export const ChipForm = lazy(async () => ({ default: (await import('./chip-form')).ChipForm }));
