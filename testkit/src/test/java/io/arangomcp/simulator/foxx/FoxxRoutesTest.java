package io.arangomcp.simulator.foxx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.arangomcp.simulator.Conditions;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.ArangoHttp.Reply;
import io.arangomcp.testkit.Backend;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs on any backend that has Foxx, so that a real server can judge these expectations. */
class FoxxRoutesTest {
  private static final String DATABASE = "routes_" + UUID.randomUUID();
  private static final String READER = DATABASE + "_reader";
  private static final String OUTSIDER = DATABASE + "_outsider";
  private static final String DECOMPOSED = "e\u0301";

  private static ArangoHttp root;
  private static ArangoHttp anonymous;

  @BeforeAll
  static void installService() {
    Backend backend = Backend.shared();
    assumeTrue(backend.hasFoxx());
    root = backend.http().database(DATABASE);
    anonymous = ArangoHttp.anonymous(URI.create(backend.url())).database(DATABASE);
    backend.http().post("/_api/database", Map.of("name", DATABASE)).ok();
    root.post("/_api/collection", Map.of("name", "items")).ok();
    for (String user : List.of(READER, OUTSIDER)) {
      backend.http().post("/_api/user", Map.of("user", user, "passwd", "secret")).ok();
    }
    backend
        .http()
        .put("/_api/user/" + READER + "/database/" + DATABASE, Map.of("grant", "ro"))
        .ok();
    Uploads.installRoutes(
        root,
        "/service",
        """
        const { db } = require('@arangodb');
        const crypto = require('@arangodb/crypto');
        router.use((req, res, next) => {
          if (req.get('x-refuse')) res.throw(403, 'refused', { extra: { reason: 'asked' } });
          res.set('x-seen', 'yes');
          next();
        });
        router.post('/write', (req, res) => {
          const level = req.arangoUser && require('@arangodb/users').permission(req.arangoUser, db._name());
          try {
            db.items.insert({});
            res.json([req.arangoUser, level, 'written']);
          } catch (error) {
            res.json([req.arangoUser, level, error.errorNum]);
          }
        });
        router.get('/items/:key', (req, res) => res.json(db.items.document(req.pathParams.key)));
        router.get('/items/query', (req, res) => res.json(req.queryParams));
        router.post('/echo', (req, res) => res.json(req.body)).body(['json']);
        router.post('/sign', (req, res) => res.json(crypto.hmac('key', req.rawBody)));
        router.get('/buffer', (req, res) => res.send(new Buffer('e\\u0301')));
        router.post('/endless', () => {
          db.items.insert({ _key: 'started' });
          for (;;);
        });
        router.get('/crash', () => { throw new Error('private detail'); });
        router.post('/transaction', (req, res) => res.json(db._executeTransaction({
          collections: { write: ['items'] },
          action: () => db._query('INSERT {_key: "made"} INTO items RETURN NEW._key').toArray(),
        })));
        """);
  }

  @AfterAll
  static void dropEverything() {
    if (root != null) {
      Backend.shared().http().delete("/_api/database/" + DATABASE).ok();
      List.of(READER, OUTSIDER)
          .forEach(user -> Backend.shared().http().delete("/_api/user/" + user).ok());
    }
  }

  @Test
  void strangersRunAsSuperuser() {
    assertThat(anonymous.post("/service/write", null).text()).isEqualTo("[null,null,\"written\"]");
    assertThat(anonymous.as("root", "wrong").post("/service/write", null).text())
        .isEqualTo("[null,null,\"written\"]");
  }

  @Test
  void aUserWithoutAccessIsRaisedAndKeepsTheirName() {
    assertThat(root.as(OUTSIDER, "secret").post("/service/write", null).text())
        .isEqualTo("[\"" + OUTSIDER + "\",\"none\",\"written\"]");
  }

  @Test
  void aReaderKeepsTheirOwnRights() {
    ArangoHttp reader = root.as(READER, "secret");

    assertThat(reader.post("/service/write", null).text())
        .isEqualTo("[\"" + READER + "\",\"ro\",1004]");
    assertThat(reader.delete("/_api/foxx/service?mount=/service").errorNum()).isEqualTo(1004);
  }

  @Test
  void roundsLargeIntegers() {
    root.post("/_api/document/items", "{\"_key\": \"big\", \"n\": 9007199254740993}").ok();

    assertThat(root.get("/service/items/big").ok().path("n").asLong()).isEqualTo(9007199254740992L);
  }

  @Test
  void normalisesStringsButNotBuffers() {
    assertThat(root.post("/service/echo", List.of(DECOMPOSED)).text()).isEqualTo("[\"\u00e9\"]");
    assertThat(root.post("/service/sign", List.of(DECOMPOSED)).text())
        .isEqualTo(root.post("/service/sign", List.of("\u00e9")).text());
    assertThat(root.get("/service/buffer").text()).isEqualTo(DECOMPOSED);
  }

  @Test
  void signsWithHmacSha256() {
    assertThat(
            root.post("/service/sign", "The quick brown fox jumps over the lazy dog").ok().asText())
        .isEqualTo("f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8");
  }

  @Test
  void middlewareRunsFirstAndMayRefuse() {
    Reply passed = root.get("/service/items/query?a=1%202");
    Reply refused = root.header("x-refuse", "1").get("/service/items/query");

    assertThat(passed.text()).isEqualTo("{\"a\":\"1 2\"}");
    assertThat(passed.headers().firstValue("x-seen")).contains("yes");
    assertThat(refused.status()).isEqualTo(403);
    assertThat(refused.json().path("reason").asText()).isEqualTo("asked");
  }

  @Test
  void answersForWhatNoRouteHandles() {
    assertThat(root.get("/service/nothing").errorNum()).isEqualTo(404);
    assertThat(root.get("/service/echo").status()).isEqualTo(405);
    assertThat(root.post("/service/echo", "{").status()).isEqualTo(400);
    assertThat(root.get("/service/crash").status()).isEqualTo(500);
    assertThat(root.get("/service/crash").text()).doesNotContain("private detail");
  }

  @Test
  void cancellingItsJobStopsAHandlerAndKeepsWhatItWrote() {
    Reply accepted = root.header("x-arango-async", "store").post("/service/endless", null);
    String job = "/_api/job/" + accepted.headers().firstValue("x-arango-async-id").orElseThrow();
    Conditions.await(() -> root.get("/_api/document/items/started").status() == 200);

    root.put(job + "/cancel", null).ok();

    Conditions.await(() -> root.get(job).status() != 204);
    assertThat(root.put(job, null).errorNum()).isEqualTo(21);
    assertThat(root.get("/_api/document/items/started").status()).isEqualTo(200);
  }

  @Test
  void aRouteRunsATransaction() {
    assertThat(root.post("/service/transaction", null).text()).isEqualTo("[\"made\"]");
    assertThat(root.get("/_api/document/items/made").status()).isEqualTo(200);
  }
}
