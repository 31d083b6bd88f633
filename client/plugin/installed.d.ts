/** The daemon's path, which `reprise connect` writes above the bundled plugin. */
declare const REPRISE_DAEMON: string | undefined;
