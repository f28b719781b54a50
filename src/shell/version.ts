/**
 * The reader decides answers but is in no revision's digest, so each decision records this. It goes up by one in a
 * release that finds other parts in any operation.
 */
export const READER_VERSION = 2;
