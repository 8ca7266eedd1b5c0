'use strict';
// Foxx's router. As in ArangoDB, middleware runs only for a request that matches some endpoint,
// and a fixed segment is preferred to a parameter, and that to a wildcard.

const { notImplemented } = require('./errors');
const { Request, Response, httpError } = require('./exchange');

/**
 * @typedef {object} Step one endpoint, middleware or nested router
 * @property {string[]} pattern
 * @property {string[]} [methods] set for an endpoint
 * @property {Function[]} handlers
 * @property {Step[]} [children] set for a router
 * @property {Array<(req: Request) => void>} checks
 */

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const DOCUMENTATION = ['deprecated', 'description', 'error', 'response', 'security', 'summary', 'tag'];

/** @type {WeakMap<object, Step>} */
const routers = new WeakMap();

/** @param {any} schema */
const validator = (schema) => (typeof schema?.validate === 'function' ? schema : schema?.schema);

/** @type {(schema: any, value: unknown, what: string) => unknown} */
function validated(schema, value, what) {
  const result = validator(schema)?.validate(value) ?? { value };
  if (result.error) throw httpError(400, result.error.message.replace(/^"value"/, what));
  return result.value;
}

/** @type {(req: Request, schema: any, types: string[]) => void} */
function parseBody(req, schema, types) {
  const sent = req.get('content-type') ?? '';
  const type = types.find((candidate) => sent.includes(candidate)) ?? types[0];
  if (type.includes('json')) {
    try {
      req.body = req.json();
    } catch (error) {
      throw httpError(400, /** @type {Error} */ (error).message);
    }
  } else if (type.startsWith('text')) {
    req.body = req.rawBody?.toString();
  } else if (type.includes('form')) {
    throw notImplemented(`a route's body of type ${type}`);
  }
  req.body = validated(schema, req.body, 'request body');
}

/**
 * The chainable methods that describe a step and check its input.
 * @param {Step} step
 */
function describable(step) {
  /** @type {Record<string, (...args: any[]) => any>} */
  const chain = {};
  for (const name of DOCUMENTATION) chain[name] = () => chain;
  for (const [name, field, label] of /** @type {const} */ ([
    ['pathParam', 'pathParams', 'path parameter'],
    ['queryParam', 'queryParams', 'query parameter'],
    ['header', 'headers', 'header'],
  ])) {
    chain[name] = (key, schema) => {
      step.checks.push((req) => (req[field][key] = validated(schema, req[field][key], `${label} "${key}"`)));
      return chain;
    };
  }
  chain.body = (...args) => {
    const types = args.find((arg) => Array.isArray(arg) && typeof arg[0] === 'string') ?? ['json'];
    if (args[0] !== null) step.checks.push((req) => parseBody(req, args[0], types));
    return chain;
  };
  return chain;
}

function createRouter() {
  /** @type {Step[]} */
  const children = [];
  /** @type {Step} */
  const self = { pattern: [], handlers: [], children, checks: [] };
  const router = describable(self);
  /** @type {(args: any[], methods?: string[]) => object} */
  const add = (args, methods) => {
    const path = typeof args[0] === 'string' ? args.shift() : '/';
    const nested = routers.get(args[0]);
    const handlers = args.filter((arg) => typeof arg === 'function');
    if (!nested && handlers.length === 0) throw notImplemented('a route or middleware that is not a function');
    /** @type {Step} */
    const step = { pattern: path.split('/').filter(Boolean), methods, handlers, children: nested && [nested], checks: [] };
    children.push(step);
    return describable(step);
  };
  for (const method of METHODS) router[method.toLowerCase()] = (...args) => add(args, [method]);
  router.all = (...args) => add(args, [...METHODS, 'HEAD', 'OPTIONS']);
  router.use = (...args) => add(args);
  routers.set(router, self);
  return router;
}

/**
 * @param {string[]} pattern
 * @param {string[]} segments
 * @returns {{params: object, rest: string[], rank: string} | undefined} a match of the leading segments
 */
function match(pattern, segments) {
  const fixed = pattern.filter((part) => part !== '*');
  const fits = fixed.every((part, i) => i < segments.length && (part.startsWith(':') || part === segments[i]));
  if (!fits) return undefined;
  return {
    params: Object.fromEntries(fixed.flatMap((part, i) => (part.startsWith(':') ? [[part.slice(1), segments[i]]] : []))),
    rest: segments.slice(fixed.length),
    rank: fixed.map((part) => (part.startsWith(':') ? 'b' : 'a')).join(''),
  };
}

/**
 * Every way from `step` to an endpoint, with the middleware passed on the way.
 * @param {Step} step
 * @param {string[]} segments
 * @returns {Array<{steps: Step[], params: object, rest: string[], rank: string}>}
 */
function routesThrough(step, segments) {
  const found = match(step.pattern, segments);
  if (!found) return [];
  if (!step.children) {
    const open = step.pattern.at(-1) === '*';
    const ends = step.methods && (open || found.rest.length === 0);
    return ends ? [{ ...found, steps: [step], rank: found.rank + (open ? 'c' : '') }] : [];
  }
  const middleware = step.children.filter((child) => !child.methods && !child.children && match(child.pattern, found.rest));
  return step.children
    .flatMap((child) => routesThrough(child, found.rest))
    .map((route) => ({
      steps: [step, ...middleware, ...route.steps],
      params: { ...found.params, ...route.params },
      rest: route.rest,
      rank: found.rank + route.rank,
    }));
}

/** @type {(steps: Step[], req: Request, res: Response) => void} */
function run(steps, req, res) {
  /** @type {Function[]} */
  const queue = steps.flatMap((step) => [
    (/** @type {Request} */ request, /** @type {Response} */ _res, /** @type {Function} */ next) => {
      step.checks.forEach((check) => check(request));
      next();
    },
    ...step.handlers,
  ]);
  /** @param {unknown} [error] */
  const next = (error) => {
    if (error) throw error;
    queue.shift()?.(req, res, next);
  };
  next();
}

/**
 * @param {{router: object, context: object}} service
 * @param {import('./exchange').RawRequest} raw
 * @returns {object | null} the response, or null when the service has no such path
 */
function dispatch({ router, context }, raw) {
  const routes = routesThrough(/** @type {Step} */ (routers.get(router)), raw.segments);
  if (routes.length === 0) return null;
  routes.sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank));
  const route = routes.find(({ steps }) => steps.at(-1)?.methods?.includes(raw.method));
  const res = new Response();
  try {
    if (!route) {
      res.set('allow', routes.at(-1)?.steps.at(-1)?.methods?.join(', '));
      throw httpError(405);
    }
    run(route.steps, new Request(raw, context, route.params, route.rest), res);
  } catch (error) {
    Response.fail(res, error);
  }
  return Response.toWire(res);
}

module.exports = { createRouter, dispatch };
