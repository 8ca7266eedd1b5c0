'use strict';

const router = require('@arangodb/foxx/router')();
module.context.use(router);

router.get('/greet/:name', (req, res) => {
  module.context.collection('visits').insert({ name: req.pathParams.name });
  res.json(`${module.context.configuration.greeting}, ${req.pathParams.name}`);
});
