// foxx-cli 2.1.1 prints its errors with util.isError, which Node 23 removed.
const util = require('node:util');

Object.assign(util, { isError: util.types.isNativeError });
