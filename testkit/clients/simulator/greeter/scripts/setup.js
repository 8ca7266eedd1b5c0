'use strict';

const { db } = require('@arangodb');

if (!module.context.collection('visits')) db._createDocumentCollection(module.context.collectionName('visits'));
