import type { Role } from '@fleetfind/contracts';
import { Bookmark, ChartColumn, ScrollText, Server, UsersRound, type LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { lazyPart } from './lazy-part';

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
    Component: lazyPart('SavedSearchesPage', () => import('../investigate/saved-searches-page')),
  },
  {
    name: 'fleet',
    icon: Server,
    requires: 'viewer',
    Component: lazyPart('FleetPage', () => import('../fleet/fleet-page')),
  },
  {
    name: 'people',
    icon: UsersRound,
    requires: 'admin',
    Component: lazyPart('PeoplePage', () => import('../people/people-page')),
  },
  {
    name: 'audit',
    icon: ScrollText,
    requires: 'admin',
    Component: lazyPart('AuditPage', () => import('../audit/audit-page')),
  },
  {
    name: 'usage',
    icon: ChartColumn,
    requires: 'admin',
    Component: lazyPart('UsagePage', () => import('../audit/usage-page')),
  },
];
