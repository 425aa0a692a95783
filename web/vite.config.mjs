import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react(), tailwindcss()],
  // The gateway's content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0 },
  server: { proxy: { '/api': process.env.FLEETFIND_URL ?? 'http://127.0.0.1:8080' } },
});
