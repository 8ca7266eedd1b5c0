'use strict';
// The action that ArangoDB runs for an ad hoc function. It goes through the same runner as in the
// worker, so that results, errors and limits are alike.

/**
 * @param {typeof import('../../../../../foxx-service/runner')} runner
 * @param {typeof import('../../../../../foxx-service/limits')} limits
 * @param {(require: (name: string) => unknown) => Function} define gives the caller's function
 * @param {string} text the request, as ASCII JSON
 */
module.exports = (runner, limits, define, text) => {
  const request = JSON.parse(text);
  const { db, require, requireTimeLeft } = limits.withLimits(request);
  const action = define(require);

  const answer = runner.execute(
    '',
    { collections: () => ({}), run: (_, params) => action(params === null ? undefined : params) },
    request,
    { db, requireTimeLeft, transact: (_, run) => run() },
  );
  // Only a throw aborts, and ArangoDB keeps nothing of one but its number and message.
  if (answer.startsWith('{"error"')) throw Object.assign(new Error(answer), { errorNum: 1650, errorMessage: answer });
  return answer;
};
