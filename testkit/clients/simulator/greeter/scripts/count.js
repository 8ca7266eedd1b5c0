'use strict';

module.exports = { visits: module.context.collection('visits').count() };
