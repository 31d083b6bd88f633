/** Whether the slow and wide checks of `./dev test-all` run too. */
export const IS_WIDE = Boolean(process.env.REPRISE_WIDE);

/** The options of such a test. */
export const WIDE = { skip: !IS_WIDE && "it is part of ./dev test-all" };
