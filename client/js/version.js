/** Sent with each call, so that an older daemon gives way. A test keeps it equal to the build's. */
export const VERSION = "0.3.0";
