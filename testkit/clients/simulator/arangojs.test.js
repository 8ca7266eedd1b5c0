import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Database, aql } from 'arangojs';
import { ROOT_PASSWORD, startSimulator } from '../support/simulator.js';

for (const version of ['3.12', '4']) {
  describe(`arangojs against the simulator as ${version}`, () => {
    /** @type {Awaited<ReturnType<typeof startSimulator>>} */
    let simulator;
    /** @type {Database} */
    let system;
    /** @type {Database} */
    let db;

    before(async () => {
      simulator = await startSimulator('--version', version);
      system = new Database({ url: simulator.url, auth: { username: 'root', password: ROOT_PASSWORD } });
      db = await system.createDatabase('shop');
    });

    after(() => simulator?.stop());

    test('reads the version, and logs in for a token', async () => {
      const session = new Database({ url: simulator.url });
      await assert.rejects(session.version(), { code: 401 });
      await session.login('root', ROOT_PASSWORD);
      assert.ok((await session.version()).version.startsWith(version));
    });

    test('writes and reads documents', async () => {
      const items = await db.createCollection('items');
      const { _rev } = await items.save({ _key: 'pen', price: 2 });
      assert.equal((await items.update('pen', { price: 3 }, { returnNew: true })).new?.price, 3);
      await assert.rejects(items.replace('pen', {}, { ifMatch: _rev }), { errorNum: 1200 });
      const outcomes = await items.saveAll([{ _key: 'pen' }, { _key: 'ink' }]);
      assert.deepEqual(outcomes.map((/** @type {any} */ outcome) => outcome.errorNum), [1210, undefined]);
      await items.remove('pen');
      assert.equal(await items.documentExists('pen'), false);
      assert.equal((await items.count()).count, 1);
    });

    test('enforces a unique index', async () => {
      const people = await db.createCollection('people');
      const index = await people.ensureIndex({ type: 'persistent', fields: ['email'], unique: true });
      await people.save({ email: 'a@example.com' });
      await assert.rejects(people.save({ email: 'a@example.com' }), { errorNum: 1210 });
      await people.dropIndex(index);
      assert.deepEqual((await people.indexes()).map(({ type }) => type), ['primary']);
    });

    test('pages through a cursor', async () => {
      const cursor = await db.query(aql`FOR n IN 1..${5} RETURN n * n`, { batchSize: 2, count: true });
      assert.equal(cursor.count, 5);
      assert.deepEqual(await cursor.all(), [1, 4, 9, 16, 25]);
      await assert.rejects(db.query('RETURN'), { errorNum: 1501 });
    });

    test('keeps a stream transaction to itself until it commits', async () => {
      const orders = await db.createCollection('orders');
      const transaction = await db.beginTransaction({ write: [orders] });
      await transaction.step(() => orders.save({ _key: 'first' }));
      assert.equal((await orders.count()).count, 0);
      assert.equal((await transaction.commit()).status, 'committed');
      assert.equal((await orders.count()).count, 1);
    });

    test('traverses a graph', async () => {
      const graph = await db.createGraph('routes', [{ collection: 'roads', from: ['towns'], to: ['towns'] }]);
      await graph.vertexCollection('towns').save({ _key: 'a' });
      await graph.vertexCollection('towns').save({ _key: 'b' });
      await graph.edgeCollection('roads').save({ _from: 'towns/a', _to: 'towns/b' });
      const cursor = await db.query(aql`FOR town IN OUTBOUND 'towns/a' GRAPH 'routes' RETURN town._key`);
      assert.deepEqual(await cursor.all(), ['b']);
    });

    test('searches a view', async () => {
      const notes = await db.createCollection('notes');
      await notes.saveAll([{ text: 'Foxes jump' }, { text: 'Dogs sleep' }]);
      const links = { notes: { fields: { text: { analyzers: ['text_en'] } } } };
      const view = await db.createView('prose', { type: 'arangosearch', links });
      const cursor = await db.query(aql`
        FOR note IN ${view} SEARCH ANALYZER(note.text == 'fox', 'text_en') OPTIONS {waitForSync: true}
        RETURN note.text`);
      assert.deepEqual(await cursor.all(), ['Foxes jump']);
    });

    test('holds a user to their grants', async () => {
      await system.createUser('reader', 'secret');
      await system.setUserAccessLevel('reader', { database: 'shop' }, 'ro');
      const reader = new Database({ url: simulator.url, databaseName: 'shop', auth: { username: 'reader', password: 'secret' } });
      await assert.rejects(reader.createCollection('refused'), { code: 403 });
    });

    test('runs a request as a job', async () => {
      const job = await db.createJob(() => db.query('RETURN 42'));
      while (!job.isLoaded) await job.load();
      assert.deepEqual(await job.result?.all(), [42]);
    });

    test('has JavaScript transactions and Foxx in 3.12 only', async () => {
      const double = () => db.executeTransaction([], 'function (n) { return n * 2; }', { params: 21 });
      const source = new Blob(["module.context.use('/', require('@arangodb/foxx/router')()); // no routes"]);
      const install = () => db.installService('/empty', source);
      if (version === '4') {
        await assert.rejects(double());
        await assert.rejects(install(), { code: 404 });
      } else {
        assert.equal(await double(), 42);
        assert.equal((await install()).mount, '/empty');
      }
    });
  });
}
