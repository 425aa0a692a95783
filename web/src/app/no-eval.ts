import { config } from 'zod';

// Before any schema is made: zod would otherwise try eval, which the content security policy forbids.
config({ jitless: true });
