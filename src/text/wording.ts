// The pieces that messages share.
import { distance } from 'fastest-levenshtein';

const SHOWN_ITEMS = 5;
const LONGEST_WORD = 64;

/** A list for a message, cut short. */
export function some(items: readonly string[]): string {
  const shown = items.slice(0, SHOWN_ITEMS).join(', ');
  return items.length > SHOWN_ITEMS ? `${shown} and ${items.length - SHOWN_ITEMS} more` : shown;
}

/** 1048576 as 1,048,576, without loading locale data. */
export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** The choice that the word is probably a slip for: one within `mostEdits` edits, in any letter case. */
export function nearest(word: string, choices: readonly string[], mostEdits: number): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const edits = choices.map((choice) => distance(word.toLowerCase(), choice.toLowerCase()));
  const fewest = Math.min(...edits);
  return fewest <= mostEdits ? choices[edits.indexOf(fewest)] : undefined;
}

export const didYouMean = (choice: string | undefined): string | undefined => choice && `Did you mean "${choice}"?`;

export const several = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
