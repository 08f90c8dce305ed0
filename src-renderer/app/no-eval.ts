import { z } from 'zod';

// Zod would compile its parsers with eval, which the content security policy forbids.
z.config({ jitless: true });
