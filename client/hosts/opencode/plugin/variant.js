// What the plugin needs to know of the program that it runs in: OpenCode, or a fork of it.

/**
 * @typedef {object} Variant
 * @property {string} name The host's name in Reprise, and that of its data folder.
 * @property {string} prefix Of its environment variables.
 * @property {RegExp} usualPlace Matches the skills that the daemon finds by the host's profile.
 */

/** @type {Variant} */
export const OPENCODE = {
  name: "opencode",
  prefix: "OPENCODE",
  usualPlace: /\/(\.?opencode|\.claude|\.agents)\/skills\//,
};
