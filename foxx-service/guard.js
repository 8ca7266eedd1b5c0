'use strict';
// By default ArangoDB runs a Foxx route as superuser for a stranger, for a wrong password, and for
// a valid user with no access to the database. The stored grants are what tells these apart.

const { db } = require('@arangodb');
/** @type {{permission(user: string, database: string): string}} */
// @ts-expect-error @types/arangodb does not describe this module's `permission`.
const users = require('@arangodb/users');

/** @param {unknown} user */
function mayUseDatabase(user) {
  try {
    return typeof user === 'string' && user !== '' && ['ro', 'rw'].includes(users.permission(user, db._name()));
  } catch {
    return false;
  }
}

/**
 * @param {Foxx.Request} req
 * @param {Foxx.Response} res
 * @param {() => void} next
 */
function guard(req, res, next) {
  if (!mayUseDatabase(req.arangoUser)) {
    res.throw(403, 'This service needs the login of a user with access to the database.');
  }
  next();
}

module.exports = { guard };
