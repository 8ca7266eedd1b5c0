package io.arangomcp.operations.worker;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.FailureCode;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a script sees in the worker. */
class ScriptApiTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private AdHocScripts scripts;

  @BeforeEach
  void setUp() {
    sandbox.collection(
        "people", "{_key: 'a', age: 30, home: {city: 'Oslo'}}", "{_key: 'b', age: 40}");
    sandbox.edgeCollection("knows", "{_key: 'ab', _from: 'people/a', _to: 'people/b'}");
    scripts = new AdHocScripts(sandbox, Sandbox.WORKERS);
  }

  @Test
  void readsAsArangoDbDoes() {
    assertThat(
            scripts.run(
                """
                const older = aql`FILTER p.age > ${params.n * 16}`;
                const cursor = db._query('FOR p IN people SORT p._key LIMIT 1 RETURN p._key', {}, {fullCount: true});
                return [
                  db._collection('nothing'), db.people.count(), db._document('people/a').age, db.people.exists('z'),
                  db.people.exists({_key: 'a'})._id, db.people.firstExample({home: {city: 'Oslo'}})._key,
                  db.people.byExample('age', 40).toArray().length, db.people.all().skip(1).limit(5).count(),
                  db.knows.outEdges('people/a').length, db.knows.inEdges('people/a').length,
                  db._query(aql`FOR p IN ${db.people} ${older} ${aql.literal('RETURN')} ${aql.join([aql`p`, aql`_key`], '.')}`).toArray(),
                  cursor.next(), cursor.hasNext(), cursor.getExtra().stats.fullCount,
                  db._query('FOR i IN 1..2500 RETURN i').count(), db.people.document(['a', 'z']).map((d) => d.errorNum || 0),
                ];
                """))
        .isEqualTo(
            json(
                "[null, 2, 30, false, 'people/a', 'a', 1, 1, 1, 0, ['b'], 'a', false, 2, 2500, [0, 1202]]"));
  }

  @Test
  void writesAsArangoDbDoes() {
    JsonNode result =
        scripts.run(
            """
            const saved = db.people.save({_key: 'c', name: 'e\\u0301'}, {returnNew: true});
            const updated = db.people.update('a', {home: null, _rev: 'ignored'}, {keepNull: false, returnOld: true});
            db.people.insert({_key: 'b', age: 41}, {overwrite: true});
            db.knows.insert('people/b', saved, {_key: 'bc'});
            db._remove('knows/ab');
            return [saved.new._key, updated.old.home.city, typeof updated._oldRev,
              db.people.insert([{_key: 'a'}, {_key: 'd'}]).map((d) => d.errorNum || 0),
              db.people.updateByExample({age: 41}, {old: true}), db.people.removeByExample({_key: 'd'})];
            """,
            "people",
            "knows");

    assertThat(result).isEqualTo(json("['c', 'Oslo', 'string', [1210, 0], 1, 1]"));
    assertThat(sandbox.stored("people"))
        .isEqualTo(
            json(
                "[{_key: 'a', age: 30}, {_key: 'b', age: 41, old: true}, {_key: 'c', name: 'e\u0301'}]"));
    assertThat(sandbox.stored("knows"))
        .isEqualTo(json("[{_key: 'bc', _from: 'people/b', _to: 'people/c'}]"));
  }

  @Test
  void whatIsThrownHasArangoDbsNumberAndAborts() {
    Map<String, Integer> numbers =
        Map.ofEntries(
            Map.entry("throw 'no'", 1650),
            Map.entry("throw new RangeError('no')", 1650),
            Map.entry("null.x", 17),
            Map.entry("throw {errorNum: 1234, errorMessage: 'mine'}", 1234),
            Map.entry("db.people.document('z')", 1202),
            Map.entry("db.people.insert({_key: 'a'})", 1210),
            Map.entry("db.people.update({_key: 'a', _rev: '_old'}, {})", 1200),
            Map.entry("db.knows.truncate()", 1652),
            Map.entry("db._query('REMOVE \"ab\" IN knows')", 1652),
            Map.entry("db._create('more')", 1653),
            Map.entry("db._executeTransaction({})", 1651),
            Map.entry("db._query('RETURN')", 1501),
            Map.entry("(function down() { down(); })()", 1650),
            Map.entry("return 'x'.repeat(1e6)", 32));

    numbers.forEach(
        (code, number) ->
            assertThat(scripts.failure("db.people.remove('b'); " + code, "people").errorNumber())
                .as(code)
                .isEqualTo(number));

    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @Test
  void arangoDbsErrorsCanBeCaughtAndRefusalsCannot() {
    assertThat(
            scripts
                .run(
                    "try { db.people.document('z') } catch (e) { return e.errorNum === errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code }")
                .asBoolean())
        .isTrue();
    for (String refused :
        List.of(
            "db._graphs.count()",
            "db._query('FOR g IN _graphs RETURN g')",
            "db._query('RETURN CALL(\"RAND\")')")) {
      assertThat(
              scripts
                  .failure(
                      "try { " + refused + " } finally { db.people.truncate(); return 1 }",
                      "people")
                  .code())
          .isIn(FailureCode.TOOL_ERROR, FailureCode.AQL_POLICY_DENIED);
    }
    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @Test
  void thereIsNothingButJavaScriptAndNothingIsLeftForTheNextScript() {
    JsonNode reached =
        scripts.run(
            """
            globalThis.left = Array.prototype.left = 1;
            Promise.resolve().then(() => db.people.truncate());
            const tries = [() => Java.type('java.lang.System'), () => java.io.File, () => Polyglot, () => Graal, () => load, () => process,
              () => eval('1'), () => (() => {}).constructor('return 1'), () => require('fs'), () => require('./sidecar')];
            return tries.filter((attempt) => { try { attempt(); return true } catch { return false } }).map(String);
            """,
            "people");

    assertThat(reached).isEmpty();
    assertThat(scripts.run("return [typeof left, typeof [].left, db.people.count()]"))
        .isEqualTo(json("['undefined', 'undefined', 2]"));
  }
}
