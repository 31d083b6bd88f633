/** "state: text" for each of the user's messages that Reprise has put into a request. */
export const wordsIn = ({ text }) =>
  [...text.matchAll(/<user-said state="(\w+)">\n([^]*?)\n<\/user-said>/g)].map(
    ([, state, words]) => `${state}: ${words}`,
  );
