import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react(), tailwindcss()],
  build: {
    // The gateway's content security policy allows no fonts from data: URLs.
    assetsInlineLimit: 0,
    // Before compression. The benchmark holds the first load to its gzipped size.
    chunkSizeWarningLimit: 750,
  },
  server: { proxy: { '/api': process.env.FLEETFIND_URL ?? 'http://127.0.0.1:8080' } },
});
