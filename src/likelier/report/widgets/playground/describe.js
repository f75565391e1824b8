// What the playground says of a question: what moved, and what that rests on.
"use strict";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const wholeNumber = (count) => count.toLocaleString("en-GB");
const condition = (name, label) => (/^[<>]/.test(label) ? `${name} ${label}` : `${name} = ${label}`);

/** Name the variables that changed most in total variation, since their cards may be out of sight. */
function describeMoves({ variables }, findings, priors, beliefs) {
  const moves = variables.flatMap(({ name, states }, v) => {
    const gains = [...beliefs[v]].map((belief, state) => belief - priors[v][state]);
    const change = sum(gains.map(Math.abs)) / 2;
    if (findings.has(v) || change < 0.0005) return [];
    // Of two states that move alike, the one that gains is named.
    const sizes = gains.map((gain) => Math.abs(gain) + 1e-9 * gain);
    const state = sizes.indexOf(Math.max(...sizes));
    const shift = `${percent(priors[v][state], 1)} → ${percent(beliefs[v][state], 1)}`;
    return [{ change, words: `${condition(name, states[state])} (${shift})` }];
  });
  const most = moves.sort((a, b) => b.change - a.change).slice(0, 3);
  return most.length ? `Moved most: ${listed(most.map(({ words }) => words))}.` : "No other variable moves visibly.";
}

function describeRows({ fewRows }, findings, { rows, atMost }) {
  const values = [...findings.values()].some(({ number }) => Number.isFinite(number)) ? "values in these ranges" : "these values";
  if (atMost === 0) return [`No row has ${values}, so the bars are the model's guess.`];
  const count = `${wholeNumber(atMost)} ${atMost === 1 ? "row has" : "rows have"} ${values}`;
  if (atMost < fewRows) return [`${rows === null ? "At most" : "Only"} ${count}: too few to check the model.`];
  return rows === null ? [] : [`${count}.`];
}

function describeDoubts({ variables, undirected, unsure, learned }, findings) {
  const isSet = (v) => findings.get(v)?.mode === "intervene";
  if (![...findings.keys()].some(isSet)) return [];
  const named = (pairs, mark) => listed(pairs.map((pair) => pair.map((v) => variables[v].name).join(mark)));
  const open = undirected.filter(([a, b]) => isSet(a) !== isSet(b));
  const isOpen = (pair) => undirected.some((ends) => pair.every((v) => ends.includes(v)));
  const weak = unsure.map(({ from, to }) => [from, to]).filter((pair) => isSet(pair[0]) !== isSet(pair[1]) && !isOpen(pair));
  return [
    open.length && `The data leave the direction of ${named(open, " – ")} open; the reverse could give another answer.`,
    weak.length && `Most resamples lack ${named(weak, " → ")}.`,
    learned && "This takes the arrows for causes. A bar that stays may still be affected: a graph can miss a link, or reverse it.",
  ].filter(Boolean);
}
