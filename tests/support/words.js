/** "state: text" for each of the user's messages that Reprise has put into a request. */
export const wordsIn = ({ text }) =>
  [...text.matchAll(/<user-said state="(\w+)">\n([^]*?)\n<\/user-said>/g)].map(
    ([, state, words]) => `${state}: ${words}`,
  );

/** All else that is in a request or a replay. */
export const withoutWords = (text) => text.replace(/<user-words>[^]*?<\/user-words>/g, "");
