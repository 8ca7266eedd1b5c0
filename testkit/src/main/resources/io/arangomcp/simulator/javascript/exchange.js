'use strict';
// The `req` and `res` of a Foxx route.

const { native } = require('./bridge');
const { Buffer, nativeBytes } = require('./buffer');
const { errors, lacking, notImplemented } = require('./errors');

/**
 * @typedef {object} RawRequest
 * @property {string} method
 * @property {string} database
 * @property {string[]} segments the path below the mount
 * @property {Record<string, any>} parameters
 * @property {Record<string, any>} headers
 * @property {string | null} user
 * @property {boolean} authorized
 * @property {string} [text] a JSON body
 * @property {string} [bytes] any other body, one character a byte
 */

const JSON_TYPE = 'application/json; charset=utf-8';
/** @type {Record<string, string>} */
const TYPES = { json: JSON_TYPE, html: 'text/html; charset=utf-8', text: 'text/plain; charset=utf-8' };
/** @type {Record<number, string>} */
const REASONS = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  204: 'No Content',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  412: 'Precondition Failed',
  422: 'Unprocessable Entity',
  500: 'Internal Server Error',
  501: 'Not Implemented',
  503: 'Service Unavailable',
};

/** Foxx has its own table, which differs from the HTTP API's: any other error number is a 400. */
const ERRORS_BY_STATUS = {
  403: [11, 1230],
  404: [1202, 1203, 1212, 1228, 1591, 1600, 1703],
  408: [21],
  409: [1207, 1702, 1925],
  500: [3, 4, 1221],
};

/** @param {number | undefined} errorNum */
function statusOf(errorNum) {
  if (!errorNum) return 500;
  return Number(Object.entries(ERRORS_BY_STATUS).find(([, numbers]) => numbers.includes(errorNum))?.[0] ?? 400);
}

/** @param {number | string} status a number, or its phrase */
function statusNumber(status) {
  if (typeof status === 'number') return status;
  const known = Object.entries(REASONS).find(([, reason]) => reason.toLowerCase() === status.toLowerCase());
  if (!known) throw notImplemented(`the status "${status}"`);
  return Number(known[0]);
}

/** @type {(statusCode: number, message?: string) => Error} */
function httpError(statusCode, message) {
  return Object.assign(new Error(message || REASONS[statusCode]), { statusCode, status: statusCode });
}

class Request {
  /**
   * @param {RawRequest} raw
   * @param {object} context
   * @param {Record<string, any>} pathParams
   * @param {string[]} suffix
   */
  constructor(raw, context, pathParams, suffix) {
    this.context = context;
    this.method = raw.method;
    this.database = raw.database;
    this.baseUrl = `/_db/${encodeURIComponent(raw.database)}`;
    this.path = `/${raw.segments.join('/')}`;
    this.suffix = suffix.join('/');
    this.pathParams = pathParams;
    this.queryParams = raw.parameters;
    this.headers = raw.headers;
    this.authorized = raw.authorized;
    this.arangoUser = raw.user;
    // The manual promises a Buffer, but JSON arrives as a string.
    this.rawBody = raw.bytes === undefined ? raw.text : new Buffer(raw.bytes, 'latin1');
    /** @type {unknown} */
    this.body = this.rawBody;
  }

  /** @param {string} name */
  get(name) {
    return this.headers[name.toLowerCase()];
  }

  /** @param {string} name */
  header(name) {
    return this.get(name);
  }

  /** @param {string} name */
  param(name) {
    return this.pathParams[name] ?? this.queryParams[name];
  }

  json() {
    return this.rawBody?.length ? JSON.parse(this.rawBody.toString()) : undefined;
  }
}
lacking(Request.prototype, 'req', 'accepts cookie is makeAbsolute range reverse');

class Response {
  /** @type {number | undefined} */
  statusCode;
  /** @type {string | Buffer | undefined} */
  body;
  /** @type {Record<string, string>} */
  headers = {};

  /** @param {number | string} status */
  status(status) {
    this.statusCode = statusNumber(status);
    return this;
  }

  /** @type {(name: string | object, value?: unknown) => this} */
  set(name, value) {
    for (const [key, text] of typeof name === 'string' ? [[name, value]] : Object.entries(name)) {
      this.headers[key.toLowerCase()] = String(text);
    }
    return this;
  }

  /** @type {(name: string, value: unknown) => this} */
  setHeader(name, value) {
    return this.set(name, value);
  }

  /** @param {string} name */
  getHeader(name) {
    return this.headers[name.toLowerCase()];
  }

  /** @param {string} [type] */
  type(type) {
    if (type) this.set('content-type', TYPES[type] ?? type);
    return this.getHeader('content-type');
  }

  /** @param {any} value */
  json(value) {
    this.headers['content-type'] ??= JSON_TYPE;
    this.body = JSON.stringify(value?.isArangoResultSet ? value.toArray() : value);
    return this;
  }

  /** As in ArangoDB, a string sent as JSON is quoted: `write` sends JSON text as it is. @type {(body: any, type?: string) => this} */
  send(body, type = 'auto') {
    if (body instanceof Buffer) {
      if (type !== 'auto') this.type(type);
      this.body = body;
    } else if (type === 'auto' ? body && typeof body === 'object' : type.includes('json')) {
      this.type('json');
      this.json(body);
    } else {
      this.type(type === 'auto' ? 'html' : type);
      this.body = String(body ?? '');
    }
    return this;
  }

  /** @param {any} data */
  write(data) {
    const part = data instanceof Buffer || typeof data !== 'object' ? (data ?? '') : JSON.stringify(data);
    const binary = part instanceof Buffer || this.body instanceof Buffer;
    this.body = binary ? Buffer.concat([new Buffer(this.body ?? ''), new Buffer(part)]) : (this.body ?? '') + String(part);
    return this;
  }

  /** @param {number | string} status */
  sendStatus(status) {
    return this.status(status).send(REASONS[statusNumber(status)] ?? status);
  }

  /** @type {(status: number | string, reason?: any, options?: object) => never} */
  throw(status, reason, options) {
    const code = statusNumber(status);
    if (reason instanceof Error) {
      const { errorNum } = /** @type {any} */ (reason);
      throw Object.assign(httpError(code, reason.message), { cause: reason, errorNum }, options);
    }
    if (reason && typeof reason === 'object') throw Object.assign(httpError(code), reason);
    throw Object.assign(httpError(code, reason && String(reason)), options);
  }

  /**
   * An error that the route did not turn into an HTTP error loses its message and number.
   * @type {(res: Response, thrown: any) => void}
   */
  static fail(res, thrown) {
    let error = thrown;
    if (thrown?.errorNum === errors.ERROR_NOT_IMPLEMENTED.code) {
      error = Object.assign(httpError(501, thrown.message), { errorNum: thrown.errorNum });
    } else if (!thrown?.statusCode) {
      native('log', String(thrown?.stack ?? thrown));
      error = httpError(statusOf(thrown?.errorNum), REASONS[500]);
    }
    const code = error.statusCode;
    res.status(code).type('json');
    res.json({ error: true, errorNum: error.errorNum || code, errorMessage: error.message, code, ...error.extra });
  }

  /** @param {Response} res */
  static toWire({ statusCode, headers, body }) {
    return {
      status: statusCode ?? (body ? 200 : 204),
      headers: { 'content-type': JSON_TYPE, ...headers },
      body: nativeBytes(body ?? ''),
    };
  }
}
lacking(Response.prototype, 'res', 'attachment cookie download redirect removeHeader sendFile vary');

module.exports = { Request, Response, httpError };
