import type { Role } from '@fleetfind/contracts';
import { Bookmark, ChartColumn, ScrollText, Server, UsersRound, type LucideIcon } from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import { mount } from './mounts';

export interface ConsolePage {
  name: 'saved' | 'fleet' | 'people' | 'audit' | 'usage';
  icon: LucideIcon;
  requires: Role;
  Component: ComponentType;
}

/** Each is served at `/NAME`, and loaded when first opened. */
export const PAGES: ConsolePage[] = [
  {
    name: 'saved',
    icon: Bookmark,
    requires: 'viewer',
    Component: mount('investigate/saved-searches-page', 'SavedSearchesPage'),
  },
  {
    name: 'fleet',
    icon: Server,
    requires: 'viewer',
    Component: lazy(async () => ({ default: (await import('../fleet/fleet-page')).FleetPage })),
  },
  { name: 'people', icon: UsersRound, requires: 'admin', Component: mount('people/people-page', 'PeoplePage') },
  { name: 'audit', icon: ScrollText, requires: 'admin', Component: mount('audit/audit-page', 'AuditPage') },
  { name: 'usage', icon: ChartColumn, requires: 'admin', Component: mount('audit/usage-page', 'UsagePage') },
];
