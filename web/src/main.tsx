import './app/no-eval';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/app';
import { applyPreferencesToDocument } from './app/preferences';
import { watchSession } from './session/session';
import './theme.css';

applyPreferencesToDocument();
watchSession();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
